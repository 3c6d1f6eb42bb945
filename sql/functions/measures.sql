-- The nine footprint measures of Cerri et al. (2021), in metres in the footprint's own UTM zone.
-- All parts and rings count: a courtyard takes from the area and adds to the perimeter.
-- There is no row for a footprint without area.
--
-- The planner copies this query into its caller's. Each OFFSET 0 stops it from also copying an
-- expression into every place that uses its result.
CREATE OR REPLACE FUNCTION floodloss.measures(footprint geometry)
RETURNS TABLE (
    area float8, perimeter float8, degr_comp float8, pa_ratio float8, shape_index float8,
    frac_dim_ind float8, rad_gyras float8, lin_seg_ind float8, bound_ratio float8
)
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    WITH projected AS (
        SELECT ST_Transform(footprint, floodloss.utm_srid(footprint)) AS shape OFFSET 0
    ), moved AS (
        -- GEOS loses the rectangle's last digits on coordinates in the millions.
        SELECT ST_Translate(shape, -ST_XMin(shape), -ST_YMin(shape)) AS shape FROM projected OFFSET 0
    ), boxed AS (
        SELECT shape, ST_Centroid(shape) AS centre, ST_ExteriorRing(ST_OrientedEnvelope(shape)) AS rectangle
        FROM moved OFFSET 0
    ), sized AS (
        SELECT ST_Area(shape) AS a, ST_Perimeter(shape) AS p,
               ST_Distance(ST_PointN(rectangle, 1), ST_PointN(rectangle, 2)) AS one_side,
               ST_Distance(ST_PointN(rectangle, 2), ST_PointN(rectangle, 3)) AS other_side,
               -- Each ring's first vertex is left out, because its last one repeats it.
               (SELECT avg(ST_Distance((vertex).geom, centre))
                FROM (SELECT ST_DumpPoints(shape) AS vertex) AS vertices
                WHERE (vertex).path[cardinality((vertex).path)] > 1) AS radius
        FROM boxed OFFSET 0
    )
    SELECT a, p, 4 * pi() * a / p ^ 2, p / a, p / (4 * sqrt(a)),
           CASE WHEN abs(a - 1) > 1e-6 THEN 2 * ln(p / 4) / ln(a) END,
           radius, greatest(one_side, other_side) / least(one_side, other_side), one_side * other_side / a
    FROM sized WHERE a > 1e-6 AND one_side > 0 AND other_side > 0
$$;
