-- The models of each comparison, from the least mean absolute error to the most.
SELECT study, experiment, trained_on AS part,
       rank() OVER (PARTITION BY study, experiment, trained_on ORDER BY max(mean) FILTER (WHERE metric = 'mae')) AS rank,
       model,
       max(mean) FILTER (WHERE metric = 'mae') AS mae,
       max(mean) FILTER (WHERE metric = 'mbe') AS mbe,
       max(mean) FILTER (WHERE metric = 'hit_rate') AS hit_rate,
       max(mean) FILTER (WHERE metric = 'interval_score') AS interval_score,
       max(mean) FILTER (WHERE metric = 'crps') AS crps,
       max(repeats) AS repeats, optimistic, scores.quick, scores.synthetic
FROM report.scores
JOIN report.studies USING (study)
WHERE settings -> 'experiments' -> experiment ->> 'kind' = 'compare'
GROUP BY study, experiment, trained_on, model, optimistic, scores.quick, scores.synthetic
ORDER BY study, experiment, trained_on <> 'all', trained_on, rank, model
