-- Lease the next unit. Jobs take turns, so a short one never waits for a long one to end.
-- Like every other writer, this locks the job before the unit.
CREATE OR REPLACE FUNCTION floodloss.claim_unit(lease interval)
RETURNS TABLE (
    job_id bigint, kind text, seed bigint, stage integer, "position" integer, attempt integer, task jsonb
)
LANGUAGE plpgsql AS $$
#variable_conflict use_column
DECLARE
    job floodloss.jobs;
BEGIN
    FOR job IN
        SELECT * FROM floodloss.jobs
        WHERE finished_at IS NULL
          AND EXISTS (SELECT FROM floodloss.units WHERE job_id = jobs.id AND status = 'queued')
        ORDER BY claimed_at NULLS FIRST, id
    LOOP
        UPDATE floodloss.jobs
        SET status = 'running', claimed_at = clock_timestamp(), started_at = coalesce(started_at, now())
        WHERE id = job.id AND finished_at IS NULL;
        CONTINUE WHEN NOT FOUND;

        RETURN QUERY
        UPDATE floodloss.units
        SET status = 'running', attempt = attempt + 1, leased_until = clock_timestamp() + lease
        WHERE (job_id, stage, position) = (
            SELECT job_id, stage, position FROM floodloss.units
            WHERE job_id = job.id AND status = 'queued'
            ORDER BY position LIMIT 1
        )
        RETURNING job_id, job.kind, job.seed, stage, position, attempt, task;
        EXIT WHEN FOUND;
    END LOOP;
END $$;
