-- name: list
SELECT model AS name, status, learner, dataset, rows, synthetic, created_at FROM report.models ORDER BY 1;

-- name: lock
SELECT models.id, models.name, hash, job_id, status, card
FROM models LEFT JOIN jobs ON jobs.id = job_id
WHERE models.name = %(name)s FOR KEY SHARE OF models;

-- name: hash
SELECT hash FROM models WHERE name = %(name)s AND hash IS NOT NULL;

-- name: create
INSERT INTO models (name, job_id, dataset_id, request)
VALUES (%(name)s, %(job_id)s, %(dataset_id)s, %(request)s)
ON CONFLICT DO NOTHING
RETURNING id;

-- name: fill
UPDATE models SET card = %(card)s::json, content = %(content)b, hash = %(hash)s
WHERE id = %(id)s AND hash IS NULL;

-- name: content
SELECT content FROM models WHERE hash = %(hash)s LIMIT 1;

-- name: assessments
SELECT name FROM assessments WHERE model = %(name)s ORDER BY 1;

-- name: delete
-- The job first, which is the order in which its units lock the two.
DELETE FROM jobs WHERE id = %(job_id)s;
DELETE FROM models WHERE id = %(id)s;

-- name: of_job
SELECT models.id AS model_id, request, datasets.name, datasets.hash, columns, synthetic
FROM models JOIN datasets ON datasets.id = dataset_id
WHERE job_id = %(id)s;

-- name: datasets
SELECT * FROM datasets WHERE hash = ANY(%(hashes)s::text[]) ORDER BY id;

-- name: store_held_out
INSERT INTO held_out SELECT * FROM json_populate_recordset(NULL::held_out, %(rows)s);

-- name: held_out
SELECT * FROM held_out WHERE model_id = %(id)s ORDER BY scheme, dataset_row;
