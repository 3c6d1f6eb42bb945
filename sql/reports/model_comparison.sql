-- The held-out scores of the stored models. Only those of one dataset and scheme are comparable.
SELECT dataset, scheme, model, learner, scores.rows, mae, hit_rate, interval_score, crps, bias, models.synthetic
FROM report.model_scores AS scores
JOIN report.models USING (model)
WHERE split_by IS NULL
ORDER BY dataset, scheme, crps, model
