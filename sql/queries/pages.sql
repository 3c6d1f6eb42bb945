-- name: narrowed
SELECT * FROM (
{rows}
) AS rows
WHERE {where}

-- name: views
SELECT relname AS name, obj_description(pg_class.oid, 'pg_class') AS meaning,
       json_agg(json_build_object(
           'name', attname, 'type', format_type(atttypid, NULL), 'meaning', col_description(attrelid, attnum)
       ) ORDER BY attnum) AS columns
FROM pg_class
JOIN pg_attribute ON attrelid = pg_class.oid AND attnum > 0
WHERE relnamespace = 'report'::regnamespace AND relname = ANY(%(names)s)
GROUP BY pg_class.oid ORDER BY 1;

-- name: of_view
SELECT * FROM report.{view} WHERE {where} ORDER BY {order} LIMIT {limit} OFFSET {offset}

-- name: of_buildings
-- The planner cannot know that a name means one partition, and would sort all of it for each page.
SELECT page.*
FROM (
    SELECT name, source_id
    FROM (SELECT id, name FROM collections WHERE is_current ORDER BY name OFFSET 0) AS named,
         LATERAL (
             SELECT source_id
             FROM (
                 SELECT named.name AS collection, source_id, residential FROM buildings
                 WHERE collection_id = named.id
             ) AS candidates
             WHERE {where} ORDER BY source_id OFFSET 0
         ) AS in_order
    LIMIT {limit} OFFSET {offset}
) AS wanted,
LATERAL (
    SELECT * FROM report.buildings WHERE (collection, source_id) = (wanted.name, wanted.source_id) OFFSET 0
) AS page
ORDER BY collection, source_id

-- name: of_losses
SELECT page.*
FROM (
    SELECT id
    FROM (SELECT * FROM assessed ORDER BY assessment, hazard OFFSET 0) AS assessed,
         LATERAL (
             SELECT id FROM losses WHERE assessed_id = assessed.assessed_id AND {where}
             ORDER BY source_id OFFSET 0
         ) AS in_order
    LIMIT {limit} OFFSET {offset}
) AS wanted,
LATERAL (SELECT * FROM report.losses WHERE id = wanted.id OFFSET 0) AS page
ORDER BY assessment, hazard, source_id

-- name: of_annual_losses
SELECT page.*
FROM (
    SELECT assessment, source_id
    FROM (
        SELECT assessment, min(assessed_id) AS first_id FROM assessed WHERE ead_weight IS NOT NULL
        GROUP BY 1 ORDER BY 1 OFFSET 0
    ) AS assessed,
    LATERAL (SELECT source_id FROM losses WHERE assessed_id = first_id AND {where} ORDER BY 1 OFFSET 0) AS in_order
    LIMIT {limit} OFFSET {offset}
) AS wanted,
LATERAL (
    SELECT * FROM report.annual_losses
    WHERE (assessment, source_id) = (wanted.assessment, wanted.source_id) OFFSET 0
) AS page
ORDER BY page.assessment, page.source_id

-- name: of_observations
SELECT page.*
FROM (
    SELECT survey, record_id
    FROM (SELECT id, name AS survey FROM surveys ORDER BY name OFFSET 0) AS named,
         LATERAL (SELECT record_id FROM observations WHERE survey_id = named.id AND {where} ORDER BY 1 OFFSET 0) AS in_order
    LIMIT {limit} OFFSET {offset}
) AS wanted,
LATERAL (
    SELECT * FROM report.observations WHERE (survey, record_id) = (wanted.survey, wanted.record_id) OFFSET 0
) AS page
ORDER BY page.survey, page.record_id

-- name: of_repeat_scores
SELECT page.*
FROM (
    SELECT * FROM report.scores WHERE {where}
    ORDER BY study, experiment, model, trained_on, tested_on, metric LIMIT {limit}::bigint + {offset}
) AS series,
LATERAL (
    SELECT * FROM report.repeat_scores
    WHERE (study, experiment, model, trained_on, tested_on, metric)
        = (series.study, series.experiment, series.model, series.trained_on, series.tested_on, series.metric)
    ORDER BY repeat OFFSET 0
) AS page
LIMIT {limit} OFFSET {offset}

-- name: as_json
SELECT to_json(page)::text AS item FROM (
{rows}
) AS page

-- name: of_dataset
SELECT * FROM datasets.{table} ORDER BY _row LIMIT {limit} OFFSET {offset}
