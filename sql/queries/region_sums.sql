-- name: hold_regions
-- An assessment that ends and a load of regions take turns, so the later one sees the other's rows.
LOCK TABLE regions IN SHARE MODE;

-- name: begin_load
LOCK TABLE regions IN ROW EXCLUSIVE MODE;

-- name: hold_assessments
-- Keeps them from being deleted while their sums are written.
SELECT job_id, collection_id, sampling
FROM assessments JOIN jobs ON jobs.id = job_id AND status = 'succeeded'
ORDER BY job_id FOR KEY SHARE OF assessments;

-- name: add_up
-- One assessment in the regions of these names, or in all.
-- A building counts, whole, for each region that holds a point inside its footprint.
WITH inside AS MATERIALIZED (
    SELECT DISTINCT source_id, region_id
    FROM regions JOIN region_pieces AS piece ON region_id = regions.id
    -- A footprint on the antimeridian runs on past 180°, and a region is cut there.
    CROSS JOIN LATERAL (
        SELECT piece.geom UNION ALL SELECT ST_Translate(piece.geom, 360, 0) WHERE ST_XMin(piece.geom) < -179.9
    ) AS part
    -- Piece by piece, so that PostGIS prepares each only once.
    CROSS JOIN LATERAL (
        SELECT source_id FROM buildings
        WHERE collection_id = %(collection_id)s AND buildings.geom && part.geom
          AND ST_Intersects(part.geom, ST_PointOnSurface(buildings.geom))
        OFFSET 0
    ) AS found
    WHERE %(names)s::text[] IS NULL OR name = ANY(%(names)s::text[])
)
INSERT INTO region_sums (
    assessed_id, region_id, buildings, wet, dry, no_data, loss_unknown, value_exposed,
    loss, loss_not_applicable, variance, ceiling
)
SELECT assessed.id, sums.*
FROM assessed_hazards AS assessed
CROSS JOIN LATERAL (
    SELECT region_id, count(*),
           count(*) FILTER (WHERE exposure = 'wet'),
           count(*) FILTER (WHERE exposure = 'dry'),
           count(*) FILTER (WHERE exposure = 'no_data'),
           count(*) - count(loss),
           coalesce(sum(value) FILTER (WHERE exposure = 'wet'), 0),
           sum(loss),
           sum(loss * (NOT applicable)::integer),
           coalesce(sum(value * ratio_sd * value * ratio_sd), 0),
           sum(value * CASE WHEN %(sampling)s = 'mean' THEN wet_fraction ELSE 1 END) FILTER (WHERE ratio_mean > 0)
    FROM inside
    -- Looked up one by one: new losses have no statistics, and a join might read them again and again.
    CROSS JOIN LATERAL (
        SELECT * FROM losses WHERE (assessed_id, losses.source_id) = (assessed.id, inside.source_id) OFFSET 0
    ) AS losses
    GROUP BY region_id
) AS sums
WHERE job_id = %(job_id)s;
