-- The held-out scores of the stored models. Only those of one dataset and scheme are comparable.
SELECT coalesce(card -> 'recalibrations' -> -1 ->> 'dataset', dataset) AS dataset,  -- The one it was scored on.
       scheme, model, learner, scores.rows, mae, hit_rate, interval_score, crps, bias, models.synthetic
FROM report.model_scores AS scores
JOIN report.models USING (model)
WHERE split_by IS NULL
ORDER BY 1, scheme, crps, model
