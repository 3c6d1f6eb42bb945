-- For each matched survey: how many records found a building, and how surely.
SELECT survey, collection AS buildings, count(*) AS observations, count(source_id) AS matched,
       count(source_id)::float8 / count(*) AS matched_share,
       count(*) FILTER (WHERE match_distance_m = 0) AS inside_footprint,
       count(*) FILTER (WHERE source_id IS NOT NULL AND match_candidates > 1) AS with_several_candidates,
       count(source_id) - count(DISTINCT source_id) AS sharing_a_building,
       count(match_doubt) AS doubtful,
       max(match_distance_m) AS greatest_distance_m, synthetic
FROM report.observations
WHERE collection IS NOT NULL
GROUP BY survey, collection, synthetic
ORDER BY survey
