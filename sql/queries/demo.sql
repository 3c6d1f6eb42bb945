-- name: dwellings
-- The same scattered choice every time.
SELECT area, bound_ratio, ST_X(inside) AS lon, ST_Y(inside) AS lat,
       metres_east(ST_Y(inside)), metres_north(ST_Y(inside))
FROM (
    SELECT * FROM report.buildings
    WHERE collection = %(collection)s AND residential IS NOT false
    ORDER BY md5(source_id) LIMIT %(limit)s
) AS chosen, ST_PointOnSurface(geom) AS inside
ORDER BY md5(source_id);

-- name: real_namesakes
-- The demo replaces what has its name, so none of that may be real work.
SELECT 'survey' AS what FROM surveys WHERE name = %(name)s AND NOT synthetic
UNION ALL
SELECT 'dataset' FROM datasets WHERE name = %(name)s AND NOT synthetic
UNION ALL
SELECT 'study' FROM report.studies WHERE study = %(name)s AND NOT synthetic
UNION ALL
SELECT 'building collection' FROM collections WHERE name = %(name)s AND is_current AND NOT synthetic;
