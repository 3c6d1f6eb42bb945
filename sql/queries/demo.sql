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

-- name: is_taken
-- The demo replaces what has its name, so none of that may be real, or have other work resting on it.
SELECT EXISTS (
    SELECT FROM report.surveys
    WHERE CASE WHEN survey = %(name)s THEN NOT synthetic ELSE matched_to = %(name)s END
    UNION ALL
    SELECT FROM report.studies
    WHERE CASE WHEN study = %(name)s THEN NOT synthetic ELSE dataset = %(name)s END
    UNION ALL
    SELECT FROM datasets WHERE name = %(name)s AND NOT synthetic
    UNION ALL
    SELECT FROM collections WHERE name = %(name)s AND is_current AND NOT synthetic
) AS taken;
