-- name: list
SELECT survey AS name, observations, set_aside, matched_to, synthetic, created_at
FROM report.surveys ORDER BY 1;

-- name: lock
-- Loads and matches of one survey take turns.
SELECT surveys.*,
       (SELECT count(*) FROM observations WHERE survey_id = surveys.id) AS observations,
       (SELECT count(*) FROM set_aside WHERE survey_id = surveys.id) AS set_aside
FROM surveys WHERE name = %(name)s FOR NO KEY UPDATE;

-- name: create
INSERT INTO surveys (name, files, synthetic, columns) VALUES (%(name)s, '[]', false, '[]')
ON CONFLICT DO NOTHING
RETURNING id;

-- name: empty
DELETE FROM observations WHERE survey_id = %(id)s;
DELETE FROM set_aside WHERE survey_id = %(id)s;
UPDATE surveys SET files = '[]', columns = '[]', synthetic = false, collection_id = NULL, buffer_m = NULL
WHERE id = %(id)s;

-- name: describe
UPDATE surveys SET files = %(files)s, columns = %(columns)s, synthetic = synthetic OR %(synthetic)s
WHERE id = %(id)s;
ANALYZE (SKIP_LOCKED) observations (survey_id, id);

-- name: copy_observations
COPY observations (
    record_id, event, region, flood_type, street, house_number, postcode, city, address,
    depth_m, depth_above_floor_m, floor_height_m, loss_ratio, loss, value, derived, geom, attributes, private,
    survey_id
) FROM STDIN (FORMAT csv);

-- name: copy_set_aside
COPY set_aside (survey_id, record_id, source, source_row, reason, cells) FROM STDIN;

-- name: known_ids
SELECT record_id FROM observations WHERE survey_id = %(id)s AND record_id = ANY(%(ids)s)
UNION ALL
SELECT record_id FROM set_aside WHERE survey_id = %(id)s AND record_id = ANY(%(ids)s);

-- name: take_set_aside
DELETE FROM set_aside WHERE survey_id = %(id)s AND record_id = ANY(%(ids)s) RETURNING record_id, cells;

-- name: take
DELETE FROM observations WHERE survey_id = %(id)s AND record_id = ANY(%(ids)s)
RETURNING *, ST_X(geom) AS lon, ST_Y(geom) AS lat;

-- name: funnel
SELECT step, kept, dropped, reason FROM report.attrition WHERE survey = %(name)s ORDER BY position;

-- name: set_aside
SELECT source AS file, source_row AS row, record_id, reason, cells FROM set_aside
WHERE survey_id = %(id)s ORDER BY source, source_row;

-- name: delete
DELETE FROM surveys WHERE id = %(id)s;
