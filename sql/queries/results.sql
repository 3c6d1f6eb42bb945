-- name: importance
SELECT experiment, method, model, trained_on, feature, importance, sd, share, rank
FROM report.importance WHERE study = %(study)s
ORDER BY experiment, model, trained_on, rank;

-- name: tuning
SELECT experiment, model, trained_on, trees, mtry, oob_mse, is_best
FROM report.tuning WHERE study = %(study)s
ORDER BY experiment, trained_on, trees, mtry;

-- name: choices
SELECT choice, value FROM report.choices WHERE study = %(study)s ORDER BY choice;

-- name: headlines
-- The difference in MAE, on all rows together, of each pair that the study file names as a headline.
SELECT compared.*
FROM report.studies,
     json_each(settings -> 'experiments') WITH ORDINALITY AS listed (experiment, details, place),
     json_array_elements(details -> 'headline') WITH ORDINALITY AS headline (pair, position),
     LATERAL (
         SELECT experiment, model, baseline, difference, low, high, baseline_mean, optimistic
         FROM report.comparisons
         WHERE (study, experiment, trained_on, model, baseline, metric)
             = (studies.study, listed.experiment, 'all', pair ->> 0, pair ->> 1, 'mae')
         OFFSET 0
     ) AS compared
WHERE study = %(study)s
ORDER BY place, position;

-- name: shifts
SELECT experiment, trained_on, tested_on, feature, distance, outside
FROM report.shifts WHERE study = %(study)s ORDER BY experiment, trained_on, tested_on, feature;

-- name: learning_curves
SELECT experiment, part, source, buildings, mae, mbe, hit_rate, interval_score, crps, repeats
FROM report.learning_curves WHERE study = %(study)s ORDER BY experiment, part, source, buildings;
