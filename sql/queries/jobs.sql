-- name: create
INSERT INTO jobs (kind, name, seed, version, work_total_s)
VALUES (%(kind)s, %(name)s, %(seed)s, %(version)s, %(seconds)s)
RETURNING id;

-- name: add_stage
INSERT INTO units (job_id, stage, position, task)
SELECT %(id)s, %(stage)s, position - 1, task
FROM jsonb_array_elements(%(tasks)s) WITH ORDINALITY AS planned (task, position);
UPDATE jobs SET stage = %(stage)s, units_total = units_total + %(count)s WHERE id = %(id)s;

-- name: lock
-- Not FOR UPDATE, which would deadlock with the foreign keys of other units' results.
SELECT finished_at FROM jobs WHERE id = %(id)s FOR NO KEY UPDATE;

-- name: end
UPDATE jobs SET status = %(status)s, error = %(error)s, finished_at = clock_timestamp()
WHERE id = %(id)s AND finished_at IS NULL;

-- name: retry
WITH job AS (
    UPDATE jobs SET status = 'queued', error = NULL, finished_at = NULL
    WHERE id = %(id)s AND status IN ('failed', 'cancelled')
    RETURNING id
), forgiven AS (
    UPDATE units SET lost_leases = 0, interruptions = 0
    FROM job WHERE job_id = job.id AND lost_leases + interruptions > 0
)
SELECT count(*) > 0 AS retried FROM job;

-- name: find
SELECT * FROM report.jobs WHERE id = %(id)s OR %(id)s IS NULL ORDER BY id DESC LIMIT 1;

-- name: list
SELECT * FROM report.jobs
WHERE status = %(status)s OR %(status)s IS NULL
ORDER BY id DESC LIMIT %(limit)s OFFSET %(offset)s;

-- name: delete
DELETE FROM jobs WHERE id = %(id)s;
