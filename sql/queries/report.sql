-- name: snapshot
-- A study that is replaced meanwhile must not give half of each run.
SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY;

-- name: dataset
-- Not its query, which may name records or places.
SELECT rows, columns FROM report.datasets WHERE dataset = %(dataset)s;

-- name: scores
SELECT experiment, model, trained_on, tested_on, metric, bool_or(optimistic) AS optimistic,
       avg(value ORDER BY repeat) AS mean, count(*) AS repeats, min(test_rows) AS test_rows,
       percentile_cont(ARRAY[0, 0.25, 0.5, 0.75, 1]) WITHIN GROUP (ORDER BY value) AS box
FROM report.repeat_scores WHERE study = %(study)s AND value IS NOT NULL
GROUP BY 1, 2, 3, 4, 5 ORDER BY 1, 2, 3, 4, 5;

-- name: comparisons
SELECT experiment, model, baseline, difference, low, high, baseline_mean
FROM report.comparisons WHERE (study, trained_on, tested_on, metric) = (%(study)s, 'all', 'all', 'mae');

-- name: selections
-- The variables of each model that a selection tried.
SELECT DISTINCT experiment, model, features, cardinality(features) AS size
FROM finished JOIN scores USING (job_id) WHERE study = %(study)s AND features IS NOT NULL
ORDER BY experiment, size;

-- name: correlations
SELECT experiment, part, feature, other, spearman
FROM report.correlations WHERE study = %(study)s ORDER BY experiment, part, position, other;

-- name: distributions
-- Not the least and greatest values, which are those of single households.
SELECT experiment, part, feature, mean, ARRAY[p05, p25, p50, p75, p95] AS box
FROM report.distributions WHERE study = %(study)s ORDER BY experiment, position, part;

-- name: predictions
-- A sample, the same rows for each model. The more groups there are, the fewer rows each gets.
SELECT experiment, model, trained_on, observed, ratio_mean, ratio_p50
FROM (
    SELECT *, row_number() OVER (
        PARTITION BY experiment, model, trained_on ORDER BY md5(dataset_row::text), repeat
    ) AS place
    FROM report.predictions WHERE study = %(study)s AND experiment = %(experiment)s
) AS numbered
WHERE place <= CASE WHEN trained_on = 'all' THEN %(of_pool)s ELSE %(of_group)s END
ORDER BY model, trained_on, observed, place;

-- name: curve
-- One split only: each split has a curve of its own.
SELECT predictions.trained_on, records.{column} AS x, predictions.observed, predictions.ratio_mean AS fitted
FROM report.predictions JOIN datasets.{table} AS records ON records._row = predictions.dataset_row
WHERE (predictions.study, predictions.experiment, predictions.model, predictions.repeat)
    = ({study}, {experiment}, {model}, 0)
  AND records.{column} IS NOT NULL
ORDER BY 1, 2, 3;

-- name: nested
-- The pairs of groups that some row is in together.
SELECT DISTINCT one.name AS one, other.name AS other
FROM datasets.{table} AS records, unnest(records.{column}) AS one (name), unnest(records.{column}) AS other (name);

-- name: same_records
-- A model's MAE in each transfer, and in a comparison on all rows, over the records that both kept.
WITH errors AS (
    SELECT experiment, trained_on, tested_on, dataset_row,
           abs(CASE WHEN %(point)s = 'mean' THEN ratio_mean ELSE ratio_p50 END - observed) AS error
    FROM report.predictions
    WHERE study = %(study)s AND model = %(model)s AND experiment IN (%(transfer)s, %(compare)s)
)
SELECT moved.trained_on, moved.tested_on,
       avg(moved.error ORDER BY dataset_row) AS moved, avg(home.error ORDER BY dataset_row) AS home
FROM errors AS moved JOIN errors AS home USING (dataset_row)
WHERE moved.experiment = %(transfer)s AND home.experiment = %(compare)s AND home.trained_on = 'all'
GROUP BY 1, 2 ORDER BY 1, 2;

-- name: importance
SELECT experiment, model, trained_on, feature, importance, sd, share, rank, repeats
FROM report.importance WHERE study = %(study)s ORDER BY experiment, model, trained_on, rank;

-- name: coverage
-- Hit rates on all rows, in each level of a column or, if it is a depth, each third of it.
WITH held AS (
    SELECT predictions.model, records.{column} AS value,
           predictions.observed BETWEEN predictions.ratio_p05 AND predictions.ratio_p95 AS hit,
           ceil(3 * cume_dist() OVER (ORDER BY records.{column})) AS third
    FROM report.predictions JOIN datasets.{table} AS records ON records._row = predictions.dataset_row
    WHERE (predictions.study, predictions.experiment, predictions.trained_on) = ({study}, {experiment}, 'all')
      AND records.{column} IS NOT NULL
)
SELECT model, min(value) AS low, max(value) AS high, avg(hit::integer)::float8 AS hit_rate, count(*) AS rows
FROM held GROUP BY model, CASE WHEN {in_thirds} THEN third::text ELSE value::text END ORDER BY low;
