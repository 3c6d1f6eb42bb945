-- Out-of-bag ranks are averaged over forests, as Cerri et al. do. Other methods rank the means.
CREATE OR REPLACE VIEW floodloss.ranks AS
SELECT *,
       row_number() OVER (
           part ORDER BY CASE WHEN method = 'oob' THEN mean_rank END, importance DESC, feature
       ) AS rank,
       CASE WHEN method <> 'alone' THEN greatest(importance, 0) / nullif(
           sum(greatest(importance, 0)) OVER (
               part ORDER BY feature ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING
           ), 0)
       END AS share
FROM (
    SELECT job_id, experiment, model, trained_on, feature, method,
           avg(importance ORDER BY repeat) AS importance, stddev_samp(importance ORDER BY repeat) AS sd,
           avg(rank)::float8 AS mean_rank, count(*) AS repeats
    FROM (
        SELECT *, rank() OVER (PARTITION BY job_id, experiment, model, trained_on, repeat ORDER BY importance DESC)
        FROM floodloss.importance
    ) AS each_repeat
    GROUP BY job_id, experiment, model, trained_on, feature, method
) AS means
WINDOW part AS (PARTITION BY job_id, experiment, model, trained_on);

CREATE OR REPLACE VIEW report.importance AS
SELECT study, model, trained_on, feature, importance, rank, experiment, method, sd, mean_rank, share, repeats,
       dataset, dataset_hash, seed, version, synthetic, quick
FROM floodloss.finished JOIN floodloss.ranks USING (job_id);
COMMENT ON VIEW report.importance IS 'How much each variable matters to a model. Higher is more.';

CREATE OR REPLACE VIEW floodloss.tuning_cells AS
SELECT job_id, experiment, model, trained_on, trees, mtry,
       avg(oob_mse ORDER BY cell, repeat) AS oob_mse, stddev_samp(oob_mse ORDER BY cell, repeat) AS sd,
       count(*) AS repeats,
       1 = row_number() OVER (
           PARTITION BY job_id, experiment, trained_on ORDER BY avg(oob_mse ORDER BY cell, repeat), trees, mtry
       ) AS is_best
FROM floodloss.tuning
GROUP BY job_id, experiment, model, trained_on, trees, mtry;

CREATE OR REPLACE VIEW report.tuning AS
SELECT study, experiment, model, trained_on, trees, mtry, oob_mse, sd, repeats, is_best,
       dataset, dataset_hash, seed, version, synthetic, quick
FROM floodloss.finished JOIN floodloss.tuning_cells USING (job_id);
COMMENT ON VIEW report.tuning IS 'The out-of-bag error of each cell of a forest''s grid.';

CREATE OR REPLACE VIEW report.correlations AS
SELECT study, experiment, part, feature, other, spearman, rows, position,
       dataset, dataset_hash, seed, version, synthetic, quick
FROM floodloss.finished JOIN floodloss.correlations USING (job_id);
COMMENT ON VIEW report.correlations IS 'Spearman''s correlation of each pair of variables, over the rows that have both.';

CREATE OR REPLACE VIEW report.distributions AS
SELECT study, experiment, part, feature, rows, mean, min, p05, p25, p50, p75, p95, max, position,
       dataset, dataset_hash, seed, version, synthetic, quick
FROM floodloss.finished JOIN floodloss.distributions USING (job_id);
COMMENT ON VIEW report.distributions IS 'The quantiles of each variable in each group.';
