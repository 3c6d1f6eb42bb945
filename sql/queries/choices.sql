-- name: store
INSERT INTO choices (job_id, name, value) VALUES (%(id)s, %(name)s, %(value)s);

-- name: ranks
SELECT model, trained_on, feature, share FROM ranks
WHERE job_id = %(id)s AND experiment = %(experiment)s
ORDER BY model, trained_on, rank;

-- name: selection
SELECT features, avg(mae ORDER BY repeat) AS mae, avg(interval_score ORDER BY repeat) AS interval_score,
       avg(interval_score_relative ORDER BY repeat) AS interval_score_relative
FROM scores
WHERE job_id = %(id)s AND experiment = %(experiment)s
GROUP BY features ORDER BY cardinality(features);

-- name: tuning
SELECT trained_on, trees, mtry FROM tuning_cells
WHERE job_id = %(id)s AND experiment = %(experiment)s AND is_best
ORDER BY trained_on;
