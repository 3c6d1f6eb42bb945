-- The polygons that a set of outlines encloses, or NULL if they cross or do not close.
-- A place is inside when it lies within an odd number of outlines, as in OpenStreetMap.
CREATE OR REPLACE FUNCTION floodloss.enclosed(outlines geometry) RETURNS geometry
LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE AS $$
    WITH edges AS (
        -- An edge drawn twice has the same on both sides, so it bounds nothing.
        SELECT ST_Collect(edge) AS lines
        FROM (
            SELECT ST_MakeLine(least(a, b), greatest(a, b)) AS edge
            FROM ST_DumpSegments(outlines) AS segment,
                 ST_StartPoint(segment.geom) AS a,
                 ST_EndPoint(segment.geom) AS b
            WHERE a <> b
            GROUP BY 1 HAVING count(*) % 2 = 1
        ) AS once
    )
    SELECT ST_Union(face.geom)
    FROM edges,
         ST_Dump(ST_Polygonize(ARRAY[lines])) AS face,
         ST_PointOnSurface(face.geom) AS inside
    WHERE ST_IsSimple(lines) AND ST_IsEmpty(ST_Boundary(lines))
      AND 1 = (
          -- The edges that a ray from the face to the east crosses.
          SELECT count(*) % 2
          FROM ST_Dump(lines) AS edge, ST_StartPoint(edge.geom) AS a, ST_EndPoint(edge.geom) AS b
          WHERE CASE WHEN (ST_Y(a) > ST_Y(inside)) <> (ST_Y(b) > ST_Y(inside)) THEN
              ST_X(inside) < ST_X(a)
                  + (ST_X(b) - ST_X(a)) * (ST_Y(inside) - ST_Y(a)) / (ST_Y(b) - ST_Y(a))
          END
      )
$$;

-- A valid lon/lat polygon from a file's polygon, OSM way or OSM relation; NULL if there is none.
CREATE OR REPLACE FUNCTION floodloss.as_polygon(drawn geometry) RETURNS geometry
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE AS $$
DECLARE
    shape geometry := ST_SetSRID(drawn, 4326);
BEGIN
    -- A shape on the antimeridian stays in one piece, by running on past 180° east.
    IF ST_XMax(shape) - ST_XMin(shape) > 180 THEN
        shape := ST_ShiftLongitude(shape);
    END IF;
    IF GeometryType(shape) = 'LINESTRING' AND ST_IsClosed(shape) AND ST_NPoints(shape) > 3 THEN
        shape := ST_MakePolygon(shape);
    END IF;
    IF ST_Dimension(shape) = 2 AND ST_IsValid(shape, 0) THEN
        RETURN shape;
    END IF;
    RETURN floodloss.enclosed(shape);
END $$;

-- The UTM zone in which a lon/lat shape lies.
CREATE OR REPLACE FUNCTION floodloss.utm_srid(shape geometry) RETURNS integer
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT CASE WHEN ST_YMin(shape) < 0 THEN 32701 ELSE 32601 END
        + floor((ST_XMin(shape) + 180) / 6)::integer % 60
$$;
