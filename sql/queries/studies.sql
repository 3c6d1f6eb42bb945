-- name: list
SELECT study AS name, dataset, status, job_id, seed, synthetic, created_at FROM report.studies ORDER BY job_id;

-- name: lock
SELECT report.studies.* FROM studies AS stored JOIN report.studies USING (job_id)
WHERE stored.name = %(name)s;

-- name: create
INSERT INTO studies (job_id, name, dataset_id, settings)
VALUES (%(job_id)s, %(name)s, %(dataset_id)s, %(settings)s)
ON CONFLICT DO NOTHING
RETURNING job_id;

-- name: of_job
SELECT settings, datasets.name, hash, columns
FROM studies JOIN datasets ON datasets.id = dataset_id
WHERE job_id = %(id)s;

-- name: store_scores
INSERT INTO scores SELECT * FROM jsonb_populate_recordset(NULL::scores, %(rows)s);

-- name: scores
SELECT * FROM report.scores
WHERE (study = %(study)s OR %(study)s IS NULL)
  AND (model = %(model)s OR %(model)s IS NULL)
  AND (metric = %(metric)s OR %(metric)s IS NULL)
ORDER BY study, experiment, model, trained_on, tested_on, metric
LIMIT %(limit)s OFFSET %(offset)s;
