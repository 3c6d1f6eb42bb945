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

CREATE OR REPLACE VIEW report.predictions AS
SELECT study, experiment, model, trained_on, tested_on, repeat, dataset_row,
       observed, ratio_mean, ratio_p05, ratio_p50, ratio_p95,
       dataset, dataset_hash, seed, version, synthetic, quick
FROM floodloss.finished JOIN floodloss.predictions USING (job_id);
COMMENT ON VIEW report.predictions IS 'Held-out predictions for plots. dataset_row is _row in the dataset''s table.';
