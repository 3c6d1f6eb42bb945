-- Means are summed in order, so that the last digit does not depend on which unit finished first.
--
-- Splits share rows, so more of them do not shrink the error of a difference to nothing. Nadeau and
-- Bengio (2003) allow for that: the variance of the mean is s² (1/J + test rows / training rows).
CREATE OR REPLACE FUNCTION floodloss.sum_up_study() RETURNS trigger
LANGUAGE plpgsql AS $$
BEGIN
    WITH series AS (
        SELECT experiment, model, trained_on, tested_on, metric,
               avg(value ORDER BY repeat) AS mean, stddev_samp(value ORDER BY repeat) AS sd,
               count(value) AS known, bool_or(optimistic) AS optimistic,
               array_agg(repeat ORDER BY repeat) AS repeats, array_agg(value ORDER BY repeat) AS scores,
               array_agg(test_rows ORDER BY repeat) AS tested, array_agg(train_rows ORDER BY repeat) AS trained
        FROM report.repeat_scores
        WHERE study = (SELECT name FROM floodloss.studies WHERE job_id = NEW.id)
        GROUP BY 1, 2, 3, 4, 5
    ), means AS (
        INSERT INTO floodloss.score_means
        SELECT NEW.id, experiment, model, trained_on, tested_on, metric, mean, sd, known, optimistic FROM series
    )
    INSERT INTO floodloss.score_differences
    SELECT NEW.id, experiment, a.model, b.model, trained_on, tested_on, metric,
           difference, difference - margin, difference + margin, baseline_mean, shared, a.optimistic OR b.optimistic
    FROM series AS a
    JOIN series AS b USING (experiment, trained_on, tested_on, metric)
    CROSS JOIN LATERAL (
        SELECT avg(own - other) AS difference, avg(other) AS baseline_mean, count(*) AS shared,
               floodloss.t_975(count(*) - 1) * stddev_samp(own - other)
                   * sqrt(1.0 / count(*) + sum(test_rows)::float8 / sum(train_rows)) AS margin
        FROM (
            SELECT * FROM unnest(a.repeats, a.scores, a.tested, a.trained) AS one (repeat, own, test_rows, train_rows)
            JOIN unnest(b.repeats, b.scores) AS another (repeat, other) USING (repeat)
            WHERE own IS NOT NULL AND other IS NOT NULL
            ORDER BY repeat
        ) AS splits
        HAVING count(*) > 0
    ) AS paired
    WHERE a.model <> b.model;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER sum_up_study AFTER UPDATE OF status ON floodloss.jobs FOR EACH ROW
WHEN (NEW.kind = 'study' AND NEW.status = 'succeeded' AND OLD.status <> 'succeeded')
EXECUTE FUNCTION floodloss.sum_up_study();

CREATE OR REPLACE VIEW report.scores AS
SELECT study, experiment, model, trained_on, tested_on, metric, mean, sd, repeats,
       optimistic, dataset, dataset_hash, seed, version, synthetic, quick
FROM floodloss.finished JOIN floodloss.score_means USING (job_id);
COMMENT ON VIEW report.scores IS 'The mean and standard deviation of each score over the splits.';

CREATE OR REPLACE VIEW report.comparisons AS
SELECT study, experiment, trained_on, tested_on, model, baseline, metric, difference, low, high,
       baseline_mean, repeats, optimistic, dataset, dataset_hash, seed, version, synthetic, quick
FROM floodloss.finished JOIN floodloss.score_differences USING (job_id);
COMMENT ON VIEW report.comparisons IS 'The difference in each score between each two models, on the same splits, with a 95% interval.';
