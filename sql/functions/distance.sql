-- The metres in one degree of longitude and of latitude on the WGS 84 ellipsoid. Over the few
-- metres of a buffer, scaling by these is as exact as geography and many times faster.
CREATE OR REPLACE FUNCTION floodloss.metres_east(lat float8) RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT 111319.4908 * greatest(cosd(lat), 1e-9) / sqrt(1 - 0.00669438 * sind(lat) ^ 2)
$$;

CREATE OR REPLACE FUNCTION floodloss.metres_north(lat float8) RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT 110574.2758 / (1 - 0.00669438 * sind(lat) ^ 2) ^ 1.5
$$;

-- The column or row of a coordinate in a grid whose cells are about 500 m high.
CREATE OR REPLACE FUNCTION floodloss.grid_cell(degrees float8) RETURNS int
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT floor(degrees * 200)::int
$$;

-- A box around these cells of that grid, with room for rounding.
CREATE OR REPLACE FUNCTION floodloss.grid_box(west int, south int, east int, north int) RETURNS geometry
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT ST_Expand(ST_MakeEnvelope(west / 200.0, south / 200.0, (east + 1) / 200.0, (north + 1) / 200.0, 4326), 1e-6)
$$;

-- The buildings of a collection within `buffer_m` of a point, found through the spatial index.
CREATE OR REPLACE FUNCTION floodloss.buildings_near(collection bigint, point geometry, buffer_m float8)
RETURNS TABLE (source_id text, residential boolean, has_number boolean, distance_m float8)
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT source_id, residential, house_number IS NOT NULL, distance_m
    FROM (
        SELECT lon, ST_Y(point) AS lat,
               floodloss.metres_east(ST_Y(point)) AS east, floodloss.metres_north(ST_Y(point)) AS north
        -- Beside the antimeridian, look from the other side too.
        FROM unnest(ARRAY[
            ST_X(point), CASE WHEN abs(ST_X(point)) > 179 THEN ST_X(point) - 360 * sign(ST_X(point)) END
        ]) AS lon
        WHERE lon IS NOT NULL
        OFFSET 0
    ) AS here
    JOIN floodloss.buildings
      ON collection_id = collection
     AND geom && ST_Expand(ST_Point(lon, lat, 4326), buffer_m / east, buffer_m / north)
    CROSS JOIN ST_Distance(ST_TransScale(geom, -lon, -lat, east, north), ST_Point(0, 0, 4326)) AS distance_m
    WHERE distance_m <= buffer_m
$$;
