-- Each model's scores when it learns from one group and is tested on another.
SELECT study, experiment, model, trained_on, tested_on,
       max(mean) FILTER (WHERE metric = 'mae') AS mae,
       max(mean) FILTER (WHERE metric = 'mbe') AS mbe,
       max(mean) FILTER (WHERE metric = 'hit_rate') AS hit_rate,
       optimistic, scores.quick, scores.synthetic
FROM report.scores
JOIN report.studies USING (study)
WHERE settings -> 'experiments' -> experiment ->> 'kind' = 'transfer'
GROUP BY study, experiment, model, trained_on, tested_on, optimistic, scores.quick, scores.synthetic
ORDER BY study, experiment, model, trained_on, tested_on
