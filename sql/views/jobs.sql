CREATE OR REPLACE VIEW report.jobs AS
SELECT id, kind, name, status, units_done, units_total, error, created_at, started_at, finished_at
FROM floodloss.jobs;
COMMENT ON VIEW report.jobs IS 'Each queued, running or ended job.';
