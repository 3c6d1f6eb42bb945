-- The nine footprint measures of Cerri et al. (2021), in metres in the footprint's own UTM zone.
-- All parts and rings count: a courtyard takes from the area and adds to the perimeter.
-- It runs no query, not even for the vertices: starting one costs more than a house's loop.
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
    rectangle geometry;
    side_a float8;
    side_b float8;
    centre point;
    rings geometry;
    ring geometry;
    distances float8 := 0;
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
    centre := ST_Centroid(shape)::point;
    rings := ST_Boundary(shape);
    FOR r IN 1..ST_NumGeometries(rings) LOOP
        ring := ST_GeometryN(rings, r);
        FOR vertex IN 2..ST_NPoints(ring) LOOP
            distances := distances + (ST_PointN(ring, vertex)::point <-> centre);
        END LOOP;
    END LOOP;
    rad_gyras := distances / (ST_NPoints(shape) - ST_NRings(shape));
END $$;
