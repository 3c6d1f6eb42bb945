-- name: list
SELECT name, rows, left(hash, 12) AS hash, synthetic, created_at FROM datasets ORDER BY name;

-- name: lock
SELECT * FROM datasets WHERE name = %(name)s FOR KEY SHARE;

-- name: create
INSERT INTO datasets (name, hash, query, columns, rows, synthetic)
VALUES (%(name)s, %(hash)s, %(query)s, %(columns)s, %(rows)s, %(synthetic)s)
ON CONFLICT DO NOTHING
RETURNING id;

-- name: dependants
SELECT dependant
FROM (
    SELECT 'study ' || name AS dependant, dataset_id FROM studies
    UNION ALL SELECT 'model ' || name, dataset_id FROM models
) AS each JOIN datasets ON datasets.id = dataset_id
WHERE datasets.name = %(name)s ORDER BY 1;

-- name: delete
DELETE FROM datasets WHERE name = %(name)s;

-- name: surveys
SELECT survey AS name, columns, synthetic, matched_to FROM report.surveys ORDER BY 1;

-- name: named
SELECT name, columns, synthetic FROM datasets WHERE name = ANY(%(names)s::text[]) ORDER BY 1;

-- name: awaiting_match
SELECT survey FROM report.observations
WHERE survey = ANY(%(surveys)s) AND collection IS NOT NULL AND match_candidates IS NULL LIMIT 1;

-- name: of_surveys
SELECT survey, record_id, source_id, event, region, regions, flood_type, lon, lat, loss_ratio,
       depth_m, depth_above_floor_m, floor_height_m, value,
       area, perimeter, degr_comp, pa_ratio, shape_index, frac_dim_ind, rad_gyras, lin_seg_ind, bound_ratio,
       attributes
FROM report.observations
WHERE survey = ANY(%(surveys)s) AND (unmatched_reason IS NULL OR %(keep_unmatched)s);

-- name: create_table
CREATE TABLE datasets.{table} (_row integer PRIMARY KEY, {columns});

-- name: copy
COPY datasets.{table} FROM STDIN (FORMAT binary);

-- name: rows
SELECT {columns} FROM datasets.{table} ORDER BY _row;

-- name: drop_table
DROP TABLE datasets.{table};
