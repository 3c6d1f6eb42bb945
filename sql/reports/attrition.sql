-- Where each survey's records were lost, from the file to the match.
SELECT survey, step, reason, dropped, kept, kept::float8 / max(kept) OVER (PARTITION BY survey) AS kept_share
FROM report.attrition
ORDER BY survey, position
