CREATE OR REPLACE VIEW report.datasets AS
SELECT name AS dataset, rows, hash, query, columns, synthetic, created_at FROM floodloss.datasets;
COMMENT ON VIEW report.datasets IS 'Each frozen dataset. Its rows are the table of its name in the schema datasets.';

CREATE OR REPLACE VIEW report.studies AS
SELECT studies.name AS study, job_id, status, datasets.name AS dataset, hash AS dataset_hash,
       settings, seed, version, synthetic, jobs.created_at
FROM floodloss.studies
JOIN floodloss.jobs ON jobs.id = job_id
JOIN floodloss.datasets ON datasets.id = dataset_id;
COMMENT ON VIEW report.studies IS 'Each study, with all that is needed to repeat it.';

-- Only studies that succeeded: a mean over half the repeats must not pass for the result.
CREATE OR REPLACE VIEW report.repeat_scores AS
SELECT study, experiment, model, trained_on, tested_on, repeat, metric, value,
       train_rows, test_rows, zero_medians, dataset, dataset_hash, seed, version, synthetic
FROM report.studies
JOIN floodloss.scores USING (job_id)
CROSS JOIN LATERAL (
    VALUES ('mae', mae), ('mbe', mbe), ('mse', mse), ('qr', qr), ('qr_relative', qr_relative),
           ('hit_rate', hit_rate), ('interval_score', interval_score),
           ('interval_score_relative', interval_score_relative), ('crps', crps)
) AS metrics (metric, value)
WHERE status = 'succeeded';
COMMENT ON VIEW report.repeat_scores IS 'Each score of each model on each split.';

-- Summed in order, so that the last digit does not depend on which unit finished first.
CREATE OR REPLACE VIEW report.scores AS
SELECT study, experiment, model, trained_on, tested_on, metric,
       avg(value ORDER BY repeat) AS mean, stddev_samp(value ORDER BY repeat) AS sd, count(value) AS repeats,
       dataset, dataset_hash, seed, version, synthetic
FROM report.repeat_scores
GROUP BY study, experiment, model, trained_on, tested_on, metric, dataset, dataset_hash, seed, version, synthetic;
COMMENT ON VIEW report.scores IS 'The mean and standard deviation of each score over the splits.';
