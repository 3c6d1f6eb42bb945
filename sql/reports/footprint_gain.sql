-- The share of the error that footprints remove, against shuffled footprints and against depth alone.
WITH models AS (
    SELECT study, name AS model, details -> 'shuffle' AS shuffled, details - 'shuffle' AS recipe
    FROM report.studies, jsonb_each(settings::jsonb -> 'models') AS listed (name, details)
), pairs AS (
    -- A footprint model is one that has a twin whose measures are shuffled.
    SELECT DISTINCT study, whole.model, other.model AS baseline,
           CASE WHEN other.shuffled = '[]' THEN 'depth alone' ELSE 'shuffled footprints' END AS against
    FROM models AS whole
    JOIN models AS twin USING (study, recipe)
    JOIN models AS other USING (study)
    WHERE whole.shuffled = '[]' AND twin.shuffled = '["@measures"]'
      AND (other.model = twin.model OR (other.recipe -> 'features' = '["depth_m"]' AND other.shuffled = '[]'))
)
SELECT study, experiment, trained_on AS part, model, baseline, against,
       -difference / nullif(baseline_mean, 0) AS gain,
       -high / nullif(baseline_mean, 0) AS gain_low,
       -low / nullif(baseline_mean, 0) AS gain_high,
       optimistic, quick, synthetic
FROM pairs
JOIN report.comparisons USING (study, model, baseline)
WHERE metric = 'mae' AND trained_on = tested_on
ORDER BY study, experiment, trained_on <> 'all', trained_on, model, against DESC, baseline
