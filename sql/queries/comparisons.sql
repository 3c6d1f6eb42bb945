-- name: by_building
-- Two collections may number their buildings alike, so a building is its id and its footprint.
SELECT hazard_before, hazard_after, source_id, before, after, after - before AS change,
       depth_before_m, depth_after_m, geom
FROM (
    SELECT position, hazard_before, hazard_after, source_id, geom,
           min(loss) FILTER (WHERE is_before) AS before, min(loss) FILTER (WHERE NOT is_before) AS after,
           min(depth_m) FILTER (WHERE is_before) AS depth_before_m,
           min(depth_m) FILTER (WHERE NOT is_before) AS depth_after_m
    FROM unnest(%(hazards_before)s::text[], %(hazards_after)s::text[])
         WITH ORDINALITY AS pairs (hazard_before, hazard_after, position)
    CROSS JOIN LATERAL (VALUES (true, %(before)s, hazard_before), (false, %(after)s, hazard_after))
         AS sides (is_before, assessment, hazard)
    JOIN report.losses USING (assessment, hazard)
    GROUP BY position, hazard_before, hazard_after, source_id, geom
) AS paired
ORDER BY position, source_id

-- name: annual_by_building
SELECT source_id, before, after, after - before AS change, geom
FROM (
    SELECT source_id, geom,
           min(ead) FILTER (WHERE assessment = %(before)s) AS before,
           min(ead) FILTER (WHERE assessment = %(after)s) AS after
    FROM report.annual_losses WHERE assessment IN (%(before)s, %(after)s)
    GROUP BY source_id, geom
) AS paired
ORDER BY source_id

-- name: sums
-- Of either query above.
SELECT count(change) AS compared, count(*) FILTER (WHERE (before IS NULL) <> (after IS NULL)) AS not_compared,
       count(*) FILTER (WHERE before IS NULL AND after IS NULL) AS unknown,
       sum(before) FILTER (WHERE change IS NOT NULL) AS before,
       sum(after) FILTER (WHERE change IS NOT NULL) AS after, sum(change) AS change,
       count(*) FILTER (WHERE change < -1e-9 * before) AS better,
       count(*) FILTER (WHERE change > 1e-9 * before) AS worse
FROM ({changes}) AS changes;
