-- The number and size of each collection's buildings, by use.
SELECT collection,
       CASE residential WHEN true THEN 'residential' WHEN false THEN 'other' ELSE 'unknown' END AS use,
       count(*) AS buildings, sum(area) AS total_area_m2,
       percentile_cont(0.5) WITHIN GROUP (ORDER BY area) AS median_area_m2, synthetic
FROM report.buildings
GROUP BY collection, residential, synthetic
ORDER BY collection, residential DESC NULLS LAST
