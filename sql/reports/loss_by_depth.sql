-- Observed loss ratios in classes of half a metre of water above ground.
SELECT survey,
       CASE WHEN class IS NULL THEN 'unknown'
            WHEN class < 0 THEN 'below ground'
            WHEN class = 3 THEN '3.0 m and more'
            ELSE format('%s to %s m', class, class + 0.5)
       END AS depth,
       count(*) AS observations, avg(loss_ratio) AS mean,
       percentile_cont(0.05) WITHIN GROUP (ORDER BY loss_ratio) AS p05,
       percentile_cont(0.5) WITHIN GROUP (ORDER BY loss_ratio) AS p50,
       percentile_cont(0.95) WITHIN GROUP (ORDER BY loss_ratio) AS p95,
       synthetic
FROM report.observations,
     LATERAL (
         SELECT CASE WHEN depth_m < 0 THEN -1
                     WHEN depth_m >= 3 THEN 3
                     ELSE round(floor(depth_m * 2)::numeric / 2, 1)
                END AS class
     ) AS classed
GROUP BY survey, class, synthetic
ORDER BY survey, class
