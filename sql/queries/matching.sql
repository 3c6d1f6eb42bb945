-- name: begin
DELETE FROM matches USING observations
WHERE observations.id = observation_id AND survey_id = %(survey)s;
UPDATE surveys SET collection_id = %(collection)s, buffer_m = %(buffer_m)s WHERE id = %(survey)s;

-- name: locatable
-- How many observations can be placed, and how many lie among the buildings as given or swapped.
SELECT count(geom) AS positions, count(*) FILTER (WHERE is_rounded(geom)) AS rounded,
       count(*) FILTER (WHERE geom IS NULL AND coalesce(street, address) IS NOT NULL) AS addresses,
       (SELECT count(*) FROM corrections WHERE survey_id = %(survey)s) AS corrections,
       count(*) FILTER (WHERE geom && extent) AS inside,
       count(*) FILTER (WHERE ST_FlipCoordinates(geom) && extent) AS inside_if_swapped
FROM observations, collections
WHERE survey_id = %(survey)s AND collections.id = %(collection)s;

-- name: by_correction
-- A named building must still be where it was: in other footprints, its id may be another's.
-- A point inside a building means that building, whatever its use.
INSERT INTO matches (observation_id, collection_id, source_id, method, distance_m, candidates, reason, geom)
SELECT observations.id,
       CASE WHEN best.source_id IS NOT NULL THEN %(collection)s END,
       best.source_id,
       CASE WHEN best.source_id IS NOT NULL THEN 'correction' END,
       distance_m, coalesce(candidates, 0),
       CASE WHEN best.source_id IS NOT NULL THEN NULL
            WHEN is_stale THEN 'its address or position changed after its correction'
            WHEN corrections.geom IS NULL THEN 'a correction excludes it'
            WHEN corrections.source_id IS NULL THEN 'no building is at its corrected position'
            ELSE 'its corrected building is not in this collection'
       END,
       CASE WHEN NOT is_stale THEN corrections.geom END
FROM observations JOIN corrections USING (survey_id, record_id)
CROSS JOIN coalesce(corrections.whereabouts <> whereabouts(observations), false) AS is_stale
LEFT JOIN LATERAL (
    SELECT source_id, distance_m, count(*) OVER () AS candidates
    FROM buildings_near(%(collection)s, corrections.geom, %(buffer_m)s) AS near
    WHERE NOT is_stale
      AND coalesce(near.source_id = corrections.source_id,
                   distance_m = 0 OR residential IS NOT false OR %(all_buildings)s)
    ORDER BY distance_m, source_id
    LIMIT 1
) AS best ON true
WHERE survey_id = %(survey)s;

-- name: by_position
-- The building that contains the point wins, then the nearest to the millimetre, then the lowest id.
INSERT INTO matches (observation_id, collection_id, source_id, method, distance_m, candidates, doubt, reason)
SELECT observations.id,
       CASE WHEN eligible THEN %(collection)s END,
       CASE WHEN eligible THEN source_id END,
       CASE WHEN eligible THEN 'position' END,
       CASE WHEN eligible THEN distance_m END,
       coalesce(candidates, 0),
       CASE WHEN eligible AND is_rounded(geom) THEN 'its position is rounded to about 100 m'
            WHEN eligible AND distance_m > 0 AND containing > 0 THEN 'it lies in a non-residential neighbour'
            WHEN candidates > 1 AND distance_m > 0 THEN 'it lies between several buildings'
            WHEN eligible AND containing_eligible > 1 THEN 'it lies in several buildings'
       END,
       CASE WHEN geom IS NULL THEN 'it has neither a position nor a street'
            WHEN eligible IS NULL THEN 'no building is within the buffer'
            WHEN NOT eligible THEN 'only non-residential buildings are within the buffer'
       END
FROM (
    SELECT id, geom FROM observations
    WHERE survey_id = %(survey)s
      AND (geom IS NOT NULL OR coalesce(street, address) IS NULL)
      AND record_id NOT IN (SELECT record_id FROM corrections WHERE survey_id = %(survey)s)
    ORDER BY geom  -- Neighbours in turn, so that they find the same pages of the index in the cache.
) AS observations
LEFT JOIN LATERAL (
    SELECT *, count(*) FILTER (WHERE eligible) OVER () AS candidates,
           count(*) FILTER (WHERE distance_m = 0) OVER () AS containing,
           count(*) FILTER (WHERE distance_m = 0 AND eligible) OVER () AS containing_eligible
    FROM (
        SELECT source_id, distance_m, residential IS NOT false OR %(all_buildings)s AS eligible
        FROM buildings_near(%(collection)s, geom, %(buffer_m)s)
    ) AS near
    ORDER BY eligible DESC, distance_m > 0, round(distance_m * 1000),
             substring(source_id FROM '[0-9]+$')::numeric, source_id
    LIMIT 1
) AS best ON true;

-- name: rounded_inside
SELECT count(*) AS inside FROM observations JOIN matches ON observation_id = id
WHERE survey_id = %(survey)s AND is_rounded(observations.geom) AND distance_m = 0;

-- name: begin_flood
CREATE TEMP TABLE flood_polygons (geom geometry) ON COMMIT DROP;

-- name: copy_flood
COPY flood_polygons FROM STDIN;

-- name: set_aside_far
-- Small pieces with short edges: quick to search, and the same shape on the globe as on the map.
CREATE TEMP TABLE flood ON COMMIT DROP AS
SELECT ST_Segmentize(piece, 0.01)::geography AS piece
FROM flood_polygons,
     ST_Subdivide(ST_MakeValid(
         CASE WHEN ST_XMax(geom) - ST_XMin(geom) > 180 THEN ST_ShiftLongitude(geom) ELSE geom END
     ), 32) AS piece;
CREATE INDEX ON flood USING gist (piece);
ANALYZE flood;
UPDATE matches
SET collection_id = NULL, source_id = NULL, method = NULL, distance_m = NULL, approximate = false, doubt = NULL,
    far_from_flood = true, reason = 'its building is far from the flood', geom = ST_PointOnSurface(buildings.geom)
FROM observations, buildings
WHERE observations.id = observation_id AND survey_id = %(survey)s AND buildings.collection_id = %(collection)s
  AND (buildings.collection_id, buildings.source_id) = (matches.collection_id, matches.source_id)
  AND NOT EXISTS (SELECT FROM flood WHERE ST_DWithin(piece, buildings.geom::geography, %(distance_m)s));

-- name: analyse
ANALYZE (SKIP_LOCKED) matches (observation_id, collection_id, source_id);

-- name: quality
SELECT count(source_id) AS matched,
       count(*) - count(source_id) AS unmatched,
       count(*) FILTER (WHERE far_from_flood) AS far_from_flood,
       count(*) FILTER (WHERE approximate) AS approximate,
       count(doubt) AS doubtful,
       count(*) FILTER (WHERE distance_m = 0) AS inside,
       count(*) FILTER (WHERE source_id IS NOT NULL AND candidates > 1) AS with_several_candidates,
       count(source_id) - count(DISTINCT source_id) AS sharing_a_building
FROM matches JOIN observations ON observations.id = observation_id
WHERE survey_id = %(survey)s;

-- name: methods
SELECT method, doubt, count(*) AS records
FROM matches JOIN observations ON observations.id = observation_id
WHERE survey_id = %(survey)s AND source_id IS NOT NULL
GROUP BY 1, 2 ORDER BY 1, doubt IS NOT NULL, 3 DESC, 2;
