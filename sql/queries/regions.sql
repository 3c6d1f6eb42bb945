-- name: list
SELECT region AS name, round(area_km2::numeric, 2)::float8 AS area_km2, coalesce(members.count, 0) AS observations
FROM report.regions
LEFT JOIN (SELECT unnest(regions) AS region, count(*) FROM report.observations GROUP BY 1) AS members USING (region)
ORDER BY 1;

-- name: lock
SELECT id, geom FROM regions WHERE name = %(name)s FOR KEY SHARE;

-- name: create
WITH region AS (
    INSERT INTO regions (name, source, area_km2, geom)
    SELECT %(name)s, %(source)s, abs(ST_Area(shape::geography)) / 1e6, shape
    FROM ST_SetSRID(%(geom)s::geometry, 4326) AS shape
    ON CONFLICT DO NOTHING
    RETURNING id, geom
)
INSERT INTO region_pieces (region_id, geom) SELECT id, ST_Subdivide(geom) FROM region;

-- name: delete
DELETE FROM regions WHERE name = %(name)s;
