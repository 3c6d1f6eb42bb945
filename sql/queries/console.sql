-- name: survey
-- Without the lock that a load or a match holds.
SELECT stored.id, survey AS name, shown.* FROM report.surveys AS shown JOIN surveys AS stored ON name = survey
WHERE survey = %(name)s;

-- name: set_aside
SELECT source_row, reason, cells FROM set_aside WHERE survey_id = %(id)s ORDER BY source, source_row LIMIT %(limit)s;

-- name: studies
SELECT study AS name, settings ->> 'description' AS description, dataset, jobs.status, progress,
       quick, synthetic, jobs.created_at
FROM report.studies JOIN report.jobs ON id = job_id
ORDER BY id DESC;

-- name: models
-- With the dataset that gave the scores, which for a recalibrated model is the local one.
SELECT models.model AS name, learner, coalesce(card -> 'recalibrations' -> -1 ->> 'dataset', dataset) AS dataset,
       models.status, progress, mae, hit_rate, models.synthetic
FROM report.models
LEFT JOIN report.jobs ON id = job_id
LEFT JOIN report.model_scores AS scores
       ON scores.model = models.model AND split_by IS NULL AND scheme IN ('buildings', 'recalibrated')
ORDER BY models.created_at DESC;

-- name: assessments
SELECT assessment AS name, collection, model, jobs.status, progress, ead, ead_incomplete, currency, synthetic,
       given_damage, largest, has_gaps
FROM report.assessments
JOIN report.jobs ON id = job_id
LEFT JOIN LATERAL (
    SELECT max(loss) AS largest, max(no_data + no_value) > 0 AS has_gaps
    FROM report.loss_totals WHERE assessment = assessments.assessment
) AS totals ON true
ORDER BY id DESC;

-- name: mapped_assessments
SELECT assessment AS name, currency, synthetic, given_damage, ead_convention IS NOT NULL AS annual,
       array_agg(hazard ORDER BY assessed_id DESC) AS hazards
FROM assessed GROUP BY 1, 2, 3, 4, 5 ORDER BY 1;

-- name: has_regions
SELECT EXISTS (SELECT FROM regions) AS found;

-- name: jobs
SELECT * FROM report.jobs WHERE status = ANY(%(statuses)s) ORDER BY id DESC LIMIT %(limit)s;

-- name: hazards
SELECT hazard AS name, return_period, max_depth_m, synthetic FROM report.hazards ORDER BY return_period, hazard;
