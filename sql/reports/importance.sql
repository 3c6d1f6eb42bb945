-- The variables of each ranking, from the most important to the least.
SELECT study, experiment, model, trained_on AS part, rank, feature, importance, share, method, quick, synthetic
FROM report.importance
ORDER BY study, experiment, model, trained_on <> 'all', trained_on, rank
