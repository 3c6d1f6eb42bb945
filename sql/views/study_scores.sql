-- Means are summed in order, so that the last digit does not depend on which unit finished first.

CREATE OR REPLACE VIEW report.repeat_scores AS
SELECT study, experiment, model, trained_on, tested_on, repeat, metric, value,
       train_rows, test_rows, zero_medians, held_out, optimistic,
       dataset, dataset_hash, seed, version, synthetic, quick
FROM floodloss.finished
JOIN floodloss.scores USING (job_id)
CROSS JOIN LATERAL (
    VALUES ('mae', mae), ('mbe', mbe), ('mse', mse), ('qr', qr), ('qr_relative', qr_relative),
           ('hit_rate', hit_rate), ('interval_score', interval_score),
           ('interval_score_relative', interval_score_relative), ('crps', crps)
) AS metrics (metric, value);
COMMENT ON VIEW report.repeat_scores IS 'Each score of each model on each split.';

CREATE OR REPLACE VIEW floodloss.mean_scores AS
SELECT study, experiment, model, trained_on, tested_on, metric,
       avg(value ORDER BY repeat) AS mean, stddev_samp(value ORDER BY repeat) AS sd, count(value) AS repeats,
       optimistic, dataset, dataset_hash, seed, version, synthetic, quick
FROM report.repeat_scores
GROUP BY study, experiment, model, trained_on, tested_on, metric,
         optimistic, dataset, dataset_hash, seed, version, synthetic, quick;

-- Splits share rows, so more of them do not shrink the error to nothing. Nadeau and Bengio (2003)
-- allow for that: the variance of the mean is s² (1/J + test rows / training rows).
CREATE OR REPLACE VIEW floodloss.paired_scores AS
SELECT study, experiment, trained_on, tested_on, model, baseline, metric, difference,
       difference - margin AS low, difference + margin AS high, baseline_mean, repeats,
       optimistic, dataset, dataset_hash, seed, version, synthetic, quick
FROM (
    SELECT study, experiment, trained_on, tested_on, a.model, b.model AS baseline, metric,
           avg(a.value - b.value ORDER BY repeat) AS difference,
           floodloss.t_975(count(*) - 1) * stddev_samp(a.value - b.value ORDER BY repeat)
               * sqrt(1.0 / count(*) + sum(a.test_rows)::float8 / sum(a.train_rows)) AS margin,
           avg(b.value ORDER BY repeat) AS baseline_mean, count(*) AS repeats,
           bool_or(a.optimistic OR b.optimistic) AS optimistic,
           a.dataset, a.dataset_hash, a.seed, a.version, a.synthetic, a.quick
    FROM report.repeat_scores AS a
    JOIN report.repeat_scores AS b USING (study, experiment, trained_on, tested_on, repeat, metric)
    WHERE a.model <> b.model AND a.value IS NOT NULL AND b.value IS NOT NULL
    GROUP BY study, experiment, trained_on, tested_on, a.model, b.model, metric,
             a.dataset, a.dataset_hash, a.seed, a.version, a.synthetic, a.quick
) AS paired;

CREATE OR REPLACE VIEW report.predictions AS
SELECT study, experiment, model, trained_on, tested_on, repeat, dataset_row,
       observed, ratio_mean, ratio_p05, ratio_p50, ratio_p95,
       dataset, dataset_hash, seed, version, synthetic, quick
FROM floodloss.finished JOIN floodloss.predictions USING (job_id);
COMMENT ON VIEW report.predictions IS 'Held-out predictions for plots. dataset_row is _row in the dataset''s table.';
