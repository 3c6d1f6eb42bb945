CREATE OR REPLACE FUNCTION floodloss.sum_up_study() RETURNS trigger
LANGUAGE plpgsql AS $$
DECLARE
    wanted text := (SELECT name FROM floodloss.studies WHERE job_id = NEW.id);
BEGIN
    INSERT INTO floodloss.score_means
    SELECT NEW.id, experiment, model, trained_on, tested_on, metric, mean, sd, repeats, optimistic
    FROM floodloss.mean_scores WHERE study = wanted;
    INSERT INTO floodloss.score_differences
    SELECT NEW.id, experiment, model, baseline, trained_on, tested_on, metric,
           difference, low, high, baseline_mean, repeats, optimistic
    FROM floodloss.paired_scores WHERE study = wanted;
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
COMMENT ON VIEW report.comparisons IS 'Each model less each other on the same splits, with a 95% interval.';
