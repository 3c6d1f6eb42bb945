-- name: begin
DELETE FROM matches USING observations
WHERE observations.id = observation_id AND survey_id = %(survey)s;
UPDATE surveys SET collection_id = %(collection)s, buffer_m = %(buffer_m)s WHERE id = %(survey)s;

-- name: locatable
-- How many observations have a position, and how many lie among the buildings as given or swapped.
SELECT count(geom) AS positions,
       count(*) FILTER (WHERE geom && extent) AS inside,
       count(*) FILTER (WHERE ST_FlipCoordinates(geom) && extent) AS inside_if_swapped
FROM observations, collections
WHERE survey_id = %(survey)s AND collections.id = %(collection)s;

-- name: by_position
-- The building that contains the point wins, then the nearest to the millimetre, then the lowest id.
INSERT INTO matches (observation_id, collection_id, source_id, method, distance_m, candidates, reason)
SELECT observations.id,
       CASE WHEN eligible THEN %(collection)s END,
       CASE WHEN eligible THEN source_id END,
       CASE WHEN eligible THEN 'position' END,
       CASE WHEN eligible THEN distance_m END,
       coalesce(candidates, 0),
       CASE WHEN geom IS NULL THEN 'it has no position'
            WHEN eligible IS NULL THEN 'no building is within the buffer'
            WHEN NOT eligible THEN 'only non-residential buildings are within the buffer'
       END
FROM observations
LEFT JOIN LATERAL (
    SELECT *, count(*) FILTER (WHERE eligible) OVER () AS candidates
    FROM (
        SELECT source_id, distance_m, residential IS NOT false OR %(all_buildings)s AS eligible
        FROM buildings_near(%(collection)s, geom, %(buffer_m)s)
    ) AS near
    ORDER BY eligible DESC, distance_m > 0, round(distance_m * 1000),
             substring(source_id FROM '[0-9]+$')::numeric, source_id
    LIMIT 1
) AS best ON true
WHERE survey_id = %(survey)s;

-- name: quality
SELECT count(source_id) AS matched,
       count(*) - count(source_id) AS unmatched,
       count(*) FILTER (WHERE distance_m = 0) AS inside,
       count(*) FILTER (WHERE source_id IS NOT NULL AND candidates > 1) AS with_several_candidates,
       count(source_id) - count(DISTINCT source_id) AS sharing_a_building
FROM matches JOIN observations ON observations.id = observation_id
WHERE survey_id = %(survey)s;
