-- A killed worker's connection closes at once. One that is cut off misses its beats.
CREATE OR REPLACE VIEW floodloss.live_workers AS
SELECT host, pid, slots, version, seen_at FROM floodloss.workers
WHERE backend_pid IN (SELECT pid FROM pg_stat_activity) AND expires_at > now();

CREATE OR REPLACE VIEW report.jobs AS
SELECT id, kind, name, status, units_done, units_total, error, created_at, started_at, finished_at,
       CASE WHEN status = 'succeeded' THEN 1 ELSE least(work_done_s / nullif(work_total_s, 0), 1) END AS progress,
       finished_at IS NULL AND NOT EXISTS (SELECT FROM floodloss.live_workers) AS lacks_worker
FROM floodloss.jobs;
COMMENT ON VIEW report.jobs IS 'Each queued, running or ended job.';
