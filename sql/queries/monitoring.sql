-- name: queue
SELECT (SELECT count(*) FROM live_workers) AS workers,
       (SELECT coalesce(sum(slots), 0) FROM live_workers) AS worker_slots,
       (SELECT count(*) FROM jobs WHERE finished_at IS NULL) AS active_jobs,
       (SELECT count(*) FROM jobs JOIN units ON job_id = id
        WHERE finished_at IS NULL AND units.status = 'queued') AS queued_units,
       (SELECT count(*) FROM units WHERE status = 'running') AS running_units,
       (SELECT count(*) FROM jobs JOIN units ON job_id = id
        WHERE finished_at IS NULL AND units.status <> 'done' AND lost_leases + interruptions > 0) AS retried_units,
       (SELECT coalesce(extract(epoch FROM max(now() - greatest(claimed_at, created_at))), 0)::float8 FROM jobs
        WHERE finished_at IS NULL
          AND EXISTS (SELECT FROM units WHERE job_id = id AND status = 'queued')) AS longest_wait_seconds;

-- name: jobs
SELECT kind, status, count(id) AS jobs
FROM (SELECT DISTINCT kind FROM jobs) AS kinds
CROSS JOIN unnest(ARRAY['queued', 'running', 'succeeded', 'failed', 'cancelled']) AS status
LEFT JOIN jobs USING (kind, status)
GROUP BY 1, 2 ORDER BY 1, 2;

-- name: size
SELECT pg_database_size(current_database()) AS database_bytes;
