-- name: claim
SELECT * FROM claim_unit(make_interval(secs => %(lease_s)s));

-- name: renew
-- Touches no row once the unit has been queued again or claimed by another.
UPDATE units SET leased_until = clock_timestamp() + make_interval(secs => %(lease_s)s)
WHERE (job_id, stage, position, attempt, status)
    = (%(job_id)s, %(stage)s, %(position)s, %(attempt)s, 'running');

-- name: release
UPDATE units SET status = 'queued', leased_until = NULL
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
UPDATE units SET status = 'queued', leased_until = NULL, lost_leases = lost_leases + 1
WHERE (job_id, stage, position) IN (
    SELECT job_id, stage, position FROM units
    WHERE status = 'running' AND leased_until < now()
    FOR NO KEY UPDATE SKIP LOCKED
)
RETURNING job_id, stage, position, lost_leases;

-- name: count_queued
SELECT count(*) AS units
FROM jobs JOIN units ON units.job_id = jobs.id
WHERE jobs.finished_at IS NULL AND units.status = 'queued';
