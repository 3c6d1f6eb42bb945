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

-- name: extent
SELECT ST_XMin(box) AS west, ST_YMin(box) AS south, ST_XMax(box) AS east, ST_YMax(box) AS north
FROM (SELECT ST_Expand(ST_Extent(geom), 1e-4) AS box FROM report.buildings WHERE collection = %(collection)s) AS all_of_them;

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
    UNION ALL
    SELECT FROM hazards WHERE name = ANY(%(hazards)s) AND NOT synthetic
    UNION ALL
    SELECT FROM report.models
    WHERE CASE WHEN model = %(model)s THEN NOT synthetic OR dataset IS DISTINCT FROM %(name)s ELSE dataset = %(name)s END
    UNION ALL
    SELECT FROM report.assessments
    WHERE CASE WHEN assessment = %(assessment)s THEN NOT synthetic
               ELSE model = %(model)s OR settings -> 'hazards' ?| %(hazards)s::text[]
          END
) AS taken;
