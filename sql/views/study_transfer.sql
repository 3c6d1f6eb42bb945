CREATE OR REPLACE VIEW report.shifts AS
SELECT study, experiment, trained_on, tested_on, feature, distance, outside,
       dataset, dataset_hash, seed, version, synthetic, quick
FROM floodloss.finished JOIN floodloss.shifts USING (job_id);
COMMENT ON VIEW report.shifts IS 'How far each variable''s distribution differs between two groups.';

CREATE OR REPLACE VIEW report.learning_curves AS
SELECT study, experiment, model, part, source, buildings,
       avg(mae ORDER BY repeat) AS mae, avg(mbe ORDER BY repeat) AS mbe,
       avg(hit_rate ORDER BY repeat) AS hit_rate, avg(interval_score ORDER BY repeat) AS interval_score,
       avg(crps ORDER BY repeat) AS crps, stddev_samp(crps ORDER BY repeat) AS crps_sd, count(*) AS repeats,
       dataset, dataset_hash, seed, version, synthetic, quick
FROM floodloss.finished JOIN floodloss.learning_curves USING (job_id)
GROUP BY study, experiment, model, part, source, buildings, dataset, dataset_hash, seed, version, synthetic, quick;
COMMENT ON VIEW report.learning_curves IS 'Mean scores by the number of buildings surveyed in a place.';
