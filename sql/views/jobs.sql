CREATE OR REPLACE VIEW report.jobs AS
SELECT id, kind, name, status, units_done, units_total, error, created_at, started_at, finished_at,
       CASE WHEN status = 'succeeded' THEN 1 ELSE least(work_done_s / nullif(work_total_s, 0), 1) END AS progress
FROM floodloss.jobs;
COMMENT ON VIEW report.jobs IS 'Each queued, running or ended job.';
