-- name: next_job
-- Jobs take turns, so a short one never waits for a long one to end. Another version gets none.
SELECT id FROM jobs, LATERAL (SELECT FROM ready_units(id, %(most)s) ORDER BY position LIMIT 1) AS unit
WHERE finished_at IS NULL AND (SELECT fingerprint FROM installation) = %(fingerprint)s
ORDER BY claimed_at NULLS FIRST, id LIMIT 1;

-- name: claim
SELECT * FROM claim_unit(%(id)s, make_interval(secs => %(lease_s)s), %(most)s);

-- name: wanted
SELECT attempt FROM units JOIN jobs ON jobs.id = job_id
WHERE (job_id, units.stage, position, attempt) = (%(job_id)s, %(stage)s, %(position)s, %(attempt)s)
  AND (units.status = 'done' OR units.status = 'running' AND finished_at IS NULL);

-- name: renew
-- Touches no row once the unit has been queued again or claimed by another.
UPDATE units SET leased_until = clock_timestamp() + make_interval(secs => %(lease_s)s)
WHERE (job_id, stage, position, attempt, status)
    = (%(job_id)s, %(stage)s, %(position)s, %(attempt)s, 'running');

-- name: release
UPDATE units SET status = 'queued', leased_until = NULL
WHERE (job_id, stage, position, attempt, status)
    = (%(job_id)s, %(stage)s, %(position)s, %(attempt)s, 'running');

-- name: interrupt
UPDATE units SET status = 'queued', leased_until = NULL, interruptions = interruptions + 1
WHERE (job_id, stage, position, attempt, status)
    = (%(job_id)s, %(stage)s, %(position)s, %(attempt)s, 'running');

-- name: finish
WITH unit AS (
    UPDATE units SET status = 'done', leased_until = NULL
    WHERE (job_id, stage, position) = (%(job_id)s, %(stage)s, %(position)s)
    RETURNING coalesce((task ->> 'seconds')::float8, 0) AS seconds
)
UPDATE jobs SET units_done = units_done + 1, work_done_s = work_done_s + seconds
FROM unit WHERE id = %(job_id)s
RETURNING units_done = units_total AS was_last;

-- name: expire
-- A lease that was last renewed before the server started was lost to that restart.
UPDATE units
SET status = 'queued', leased_until = NULL,
    lost_leases = lost_leases + (NOT to_restart)::integer, interruptions = interruptions + to_restart::integer
FROM (
    SELECT job_id, stage, position,
           leased_until - make_interval(secs => %(lease_s)s) < pg_postmaster_start_time() AS to_restart
    FROM units WHERE status = 'running' AND leased_until < now()
    FOR NO KEY UPDATE SKIP LOCKED
) AS lost
WHERE (units.job_id, units.stage, units.position) = (lost.job_id, lost.stage, lost.position)
RETURNING units.job_id, units.stage, units.position AS unit, attempt;

-- name: hopeless
SELECT job_id, units.stage, position, lost_leases FROM jobs JOIN units ON job_id = jobs.id
WHERE finished_at IS NULL AND units.status <> 'done' AND lost_leases + interruptions > 0
  AND (lost_leases >= %(lost_leases)s OR interruptions >= %(interruptions)s);

-- name: count_up_to
SELECT count(*) AS units FROM (
    SELECT FROM jobs JOIN units ON units.job_id = jobs.id
    WHERE jobs.finished_at IS NULL AND units.status = 'queued' LIMIT %(most)s
) AS queued;

-- name: count_queued
SELECT count(*) AS units
FROM jobs JOIN units ON units.job_id = jobs.id
WHERE jobs.finished_at IS NULL AND units.status = 'queued';
