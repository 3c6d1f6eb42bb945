CREATE OR REPLACE VIEW report.datasets AS
SELECT name AS dataset, rows, hash, query, columns, synthetic, created_at FROM floodloss.datasets;
COMMENT ON VIEW report.datasets IS 'Each frozen dataset. Its rows are the table of its name in the schema datasets.';

CREATE OR REPLACE VIEW report.studies AS
SELECT studies.name AS study, job_id, status, datasets.name AS dataset, hash AS dataset_hash,
       settings, seed, version, synthetic, quick, skipped, jobs.created_at
FROM floodloss.studies
JOIN floodloss.jobs ON jobs.id = job_id
JOIN floodloss.datasets ON datasets.id = dataset_id;
COMMENT ON VIEW report.studies IS 'Each study, with all that is needed to repeat it.';

-- Results show only once their study has succeeded: half the repeats must not pass for the whole.
CREATE OR REPLACE VIEW floodloss.finished AS
SELECT job_id, study, dataset, dataset_hash, seed, version, synthetic, quick
FROM report.studies WHERE status = 'succeeded';

CREATE OR REPLACE VIEW report.choices AS
SELECT study, name AS choice, value, dataset, dataset_hash, seed, version, synthetic, quick
FROM floodloss.finished JOIN floodloss.choices USING (job_id);
COMMENT ON VIEW report.choices IS 'The features and settings that a study chose from its data.';
