-- name: list
SELECT study AS name, dataset, status, job_id, seed, quick, synthetic, created_at FROM report.studies ORDER BY job_id;

-- name: lock
SELECT report.studies.* FROM studies AS stored JOIN report.studies USING (job_id)
WHERE stored.name = %(name)s;

-- name: create
INSERT INTO studies (job_id, name, dataset_id, settings, quick, skipped)
VALUES (%(job_id)s, %(name)s, %(dataset_id)s, %(settings)s, %(quick)s, %(skipped)s)
ON CONFLICT DO NOTHING
RETURNING job_id;

-- name: of_job
SELECT settings, datasets.name, hash, columns,
       (SELECT json_object_agg(name, value) FROM choices WHERE job_id = %(id)s) AS choices
FROM studies JOIN datasets ON datasets.id = dataset_id
WHERE job_id = %(id)s;

-- name: store_scores
INSERT INTO scores SELECT * FROM json_populate_recordset(NULL::scores, %(rows)s);

-- name: store_predictions
INSERT INTO predictions SELECT * FROM json_populate_recordset(NULL::predictions, %(rows)s);

-- name: store_importance
INSERT INTO importance SELECT * FROM json_populate_recordset(NULL::importance, %(rows)s);

-- name: store_tuning
INSERT INTO tuning SELECT * FROM json_populate_recordset(NULL::tuning, %(rows)s);

-- name: store_correlations
INSERT INTO correlations SELECT * FROM json_populate_recordset(NULL::correlations, %(rows)s);

-- name: store_distributions
INSERT INTO distributions SELECT * FROM json_populate_recordset(NULL::distributions, %(rows)s);

-- name: store_shifts
INSERT INTO shifts SELECT * FROM json_populate_recordset(NULL::shifts, %(rows)s);

-- name: store_learning_curves
INSERT INTO learning_curves SELECT * FROM json_populate_recordset(NULL::learning_curves, %(rows)s);

-- name: scores
SELECT * FROM report.scores
WHERE (study = %(study)s OR %(study)s IS NULL)
  AND (model = %(model)s OR %(model)s IS NULL)
  AND (metric = %(metric)s OR %(metric)s IS NULL)
ORDER BY study, experiment, model, trained_on, tested_on, metric
LIMIT %(limit)s OFFSET %(offset)s;
