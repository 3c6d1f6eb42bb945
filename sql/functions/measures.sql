-- The nine footprint measures of Cerri et al. (2021), in metres in the footprint's own UTM zone.
-- All parts and rings count: a courtyard takes from the area and adds to the perimeter.
-- As plain SQL it takes less processor time, but its subqueries would forbid a parallel plan.
CREATE OR REPLACE FUNCTION floodloss.measures(
    footprint geometry,
    OUT area float8,
    OUT perimeter float8,
    OUT degr_comp float8,
    OUT pa_ratio float8,
    OUT shape_index float8,
    OUT frac_dim_ind float8,
    OUT rad_gyras float8,
    OUT lin_seg_ind float8,
    OUT bound_ratio float8
)
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE COST 5000 AS $$
DECLARE
    shape geometry := ST_Transform(footprint, floodloss.utm_srid(footprint));
    centre geometry;
    rectangle geometry;
    side_a float8;
    side_b float8;
BEGIN
    -- GEOS loses the rectangle's last digits on coordinates in the millions.
    shape := ST_Translate(shape, -ST_XMin(shape), -ST_YMin(shape));
    area := ST_Area(shape);
    rectangle := ST_ExteriorRing(ST_OrientedEnvelope(shape));
    side_a := ST_Distance(ST_PointN(rectangle, 1), ST_PointN(rectangle, 2));
    side_b := ST_Distance(ST_PointN(rectangle, 2), ST_PointN(rectangle, 3));
    IF NOT coalesce(area > 1e-6 AND side_a > 0 AND side_b > 0, false) THEN
        area := NULL;
        RETURN;
    END IF;

    perimeter := ST_Perimeter(shape);
    degr_comp := 4 * pi() * area / perimeter ^ 2;
    pa_ratio := perimeter / area;
    shape_index := perimeter / (4 * sqrt(area));
    frac_dim_ind := CASE WHEN abs(area - 1) > 1e-6 THEN 2 * ln(perimeter / 4) / ln(area) END;
    lin_seg_ind := greatest(side_a, side_b) / least(side_a, side_b);
    bound_ratio := side_a * side_b / area;

    -- Each ring's first vertex is left out, because its last one repeats it.
    centre := ST_Centroid(shape);
    SELECT avg(ST_Distance((vertex).geom, centre)) INTO rad_gyras
    FROM (SELECT ST_DumpPoints(shape) AS vertex) AS vertices
    WHERE (vertex).path[cardinality((vertex).path)] > 1;
END $$;
