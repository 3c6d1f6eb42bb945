CREATE OR REPLACE VIEW report.models AS
SELECT models.name AS model, coalesce(status, 'succeeded') AS status,
       coalesce(card ->> 'learner', request ->> 'learner') AS learner,
       coalesce(card ->> 'dataset', datasets.name) AS dataset, card ->> 'dataset_hash' AS dataset_hash,
       (card ->> 'rows')::integer AS rows, (card ->> 'given_damage')::boolean AS given_damage,
       coalesce((card ->> 'synthetic')::boolean, synthetic) AS synthetic,
       card, models.hash, job_id, models.created_at
FROM floodloss.models
LEFT JOIN floodloss.jobs ON jobs.id = job_id
LEFT JOIN floodloss.datasets ON datasets.id = dataset_id;
COMMENT ON VIEW report.models IS 'Each stored model. Its card holds its predictors, settings and scores.';

CREATE OR REPLACE VIEW report.model_scores AS
SELECT model, scheme, scores.by AS split_by, level, scores.rows, mae, hit_rate, interval_score, crps, bias, synthetic
FROM report.models, json_to_recordset(card -> 'scores') AS scores (
    scheme text, by text, level text, rows integer,
    mae float8, hit_rate float8, interval_score float8, crps float8, bias float8
);
COMMENT ON VIEW report.model_scores IS 'The held-out scores of each model: in all, and by depth, flood type and event.';

CREATE OR REPLACE VIEW report.model_predictions AS
SELECT model, scheme, dataset, dataset_row, observed,
       mean AS ratio_mean, p05 AS ratio_p05, p50 AS ratio_p50, p95 AS ratio_p95, synthetic
FROM report.models
JOIN floodloss.models AS stored ON stored.name = model AND stored.hash IS NOT NULL
JOIN floodloss.held_out ON model_id = stored.id;
COMMENT ON VIEW report.model_predictions IS 'The held-out predictions behind a trained model''s scores.';
