-- The queued units of a job that may start now. When a whole worker dies, all its units lose their
-- leases together. So a unit on its last attempt never runs beside another that has lost one, and
-- only the unit at fault uses up its attempts.
CREATE OR REPLACE FUNCTION floodloss.ready_units(job bigint, most_lost integer)
RETURNS SETOF floodloss.units
LANGUAGE sql STABLE AS $$
    SELECT * FROM floodloss.units
    WHERE job_id = job AND status = 'queued'
      AND (lost_leases = 0 OR lost_leases < most_lost - (
          SELECT coalesce(max(lost_leases), 0) FROM floodloss.units WHERE status = 'running'
      ))
$$;

-- Lease a job's next unit. Like every other writer, this locks the job before the unit.
CREATE OR REPLACE FUNCTION floodloss.claim_unit(wanted bigint, lease interval, most_lost integer)
RETURNS TABLE (
    job_id bigint, kind text, seed bigint, stage integer, "position" integer, attempt integer, task jsonb
)
LANGUAGE plpgsql AS $$
#variable_conflict use_column
DECLARE
    job floodloss.jobs;
BEGIN
    UPDATE floodloss.jobs
    SET status = 'running', claimed_at = clock_timestamp(), started_at = coalesce(started_at, now())
    WHERE id = wanted AND finished_at IS NULL
    RETURNING * INTO job;

    -- Claims of units that have lost a lease take turns across jobs, or two would not see each other.
    PERFORM FROM floodloss.installation
    WHERE (SELECT lost_leases FROM floodloss.ready_units(job.id, most_lost) ORDER BY position LIMIT 1) > 0
    FOR NO KEY UPDATE;

    RETURN QUERY
    UPDATE floodloss.units
    SET status = 'running', attempt = attempt + 1, leased_until = clock_timestamp() + lease
    WHERE (job_id, stage, position) = (
        SELECT job_id, stage, position FROM floodloss.ready_units(job.id, most_lost) ORDER BY position LIMIT 1
    )
    RETURNING job_id, job.kind, job.seed, stage, position, attempt, task;
END $$;
