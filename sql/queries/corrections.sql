-- name: to_review
-- The reviewer fills source_id or exclude, or moves the point away from exported_lon and exported_lat.
SELECT %(name)s AS survey, record_id, NULL AS source_id, NULL AS exclude,
       CASE WHEN reason IS NULL THEN 'doubtful' ELSE 'unmatched' END AS status,
       coalesce(reason, doubt) AS reason, matches.source_id AS found_building, method, candidates,
       street, house_number, postcode, city, address,
       ST_X(place) AS exported_lon, ST_Y(place) AS exported_lat
FROM observations JOIN matches ON observation_id = id, coalesce(matches.geom, observations.geom) AS place
WHERE survey_id = %(id)s AND coalesce(reason, doubt) <> 'a correction excludes it'
ORDER BY id;

-- name: awaiting_match
SELECT FROM observations
WHERE survey_id = %(id)s AND NOT EXISTS (SELECT FROM matches WHERE observation_id = id) LIMIT 1;

-- name: known_buildings
SELECT source_id FROM buildings WHERE collection_id = %(collection)s AND source_id = ANY(%(ids)s);

-- name: extent
SELECT ST_XMin(extent) AS west, ST_YMin(extent) AS south, ST_XMax(extent) AS east, ST_YMax(extent) AS north
FROM collections WHERE id = %(collection)s;

-- name: store
INSERT INTO corrections (survey_id, record_id, source_id, geom, whereabouts)
SELECT %(survey)s, record_id, given.source_id, coalesce(ST_PointOnSurface(geom), ST_Point(lon, lat, 4326)),
       (SELECT whereabouts(observations) FROM observations WHERE (survey_id, record_id) = (%(survey)s, given.record_id))
FROM jsonb_to_recordset(%(rows)s) AS given (record_id text, source_id text, lon float8, lat float8)
LEFT JOIN buildings ON collection_id = %(collection)s AND buildings.source_id = given.source_id
ON CONFLICT (survey_id, record_id) DO UPDATE
SET source_id = excluded.source_id, geom = excluded.geom, whereabouts = excluded.whereabouts, created_at = now();

-- name: unmatch
-- No dataset can be made from the survey until it is matched again.
DELETE FROM matches USING observations
WHERE observations.id = observation_id AND survey_id = %(survey)s AND record_id = ANY(%(ids)s);

-- name: list
SELECT record_id, source_id, CASE WHEN source_id IS NULL THEN ST_X(geom) END AS lon,
       CASE WHEN source_id IS NULL THEN ST_Y(geom) END AS lat, geom IS NULL AS exclude, created_at
FROM corrections WHERE survey_id = %(survey)s ORDER BY record_id;

-- name: delete
DELETE FROM corrections
WHERE survey_id = %(survey)s AND (%(ids)s::text[] IS NULL OR record_id = ANY(%(ids)s::text[]))
RETURNING record_id;
