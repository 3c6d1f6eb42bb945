-- name: list
SELECT hazard AS name, return_period, wet_cells, max_depth_m, source, synthetic, created_at
FROM report.hazards ORDER BY 1;

-- name: describe
SELECT hazard AS name, * FROM report.hazards WHERE hazard = %(name)s;

-- name: lock
SELECT * FROM hazards WHERE name = %(name)s FOR KEY SHARE;

-- name: rasters
SELECT * FROM rasters WHERE hazard_id = %(id)s;

-- name: create
INSERT INTO hazards (name, return_period, settings, synthetic)
VALUES (%(name)s, %(return_period)s, %(settings)s, %(synthetic)s)
ON CONFLICT DO NOTHING
RETURNING id;

-- name: add_raster
INSERT INTO rasters (hazard_id, quantity, unit, source, crs, transform, width, height)
VALUES (%(hazard_id)s, %(quantity)s, %(unit)s, %(source)s, %(crs)s, %(transform)s, %(width)s, %(height)s)
RETURNING id;

-- name: count_cells
UPDATE rasters SET wet_cells = %(wet_cells)s, no_data_cells = %(no_data_cells)s, highest = %(highest)s
WHERE id = %(id)s;

-- name: copy_tiles
COPY tiles (raster_id, number, cells) FROM STDIN (FORMAT binary);

-- name: tiles
COPY (
    SELECT number, cells FROM tiles WHERE raster_id = %(id)s AND number = ANY(%(numbers)s::integer[])
) TO STDOUT (FORMAT binary);

-- name: footprints_at
-- As a match chooses by default: a home before another building, and then the nearest.
SELECT number, ST_AsBinary(ST_Force2D(ST_CollectionExtract(geom, 3)), 'NDR') AS wkb
FROM unnest(%(lon)s::float8[], %(lat)s::float8[]) WITH ORDINALITY AS points (lon, lat, number)
CROSS JOIN LATERAL (
    SELECT source_id FROM buildings_near(%(collection_id)s, ST_Point(lon, lat, 4326), %(buffer_m)s)
    ORDER BY residential IS false, distance_m > 0, round(distance_m * 1000),
             substring(source_id FROM '[0-9]+$')::numeric, source_id
    LIMIT 1
) AS nearest
JOIN buildings ON (collection_id, buildings.source_id) = (%(collection_id)s, nearest.source_id);

-- name: assessments
SELECT name FROM assessments JOIN assessed_hazards USING (job_id) WHERE hazard_id = %(id)s ORDER BY 1;

-- name: delete
DELETE FROM hazards WHERE id = %(id)s;
