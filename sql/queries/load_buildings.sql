-- name: begin
-- A schema for this transaction alone. Temporary tables would forbid parallel queries.
DO $$
DECLARE
    scratch text := 'floodloss_load_' || pg_backend_pid();
BEGIN
    EXECUTE format('CREATE SCHEMA %%I', scratch);
    PERFORM set_config('search_path', scratch || ', ' || current_setting('search_path'), true);
END $$;
SET LOCAL min_parallel_table_scan_size = '256kB';
SET LOCAL parallel_tuple_cost = 0;
CREATE UNLOGGED TABLE staged (
    kind text,
    source_id text COLLATE "C",
    tag text,
    attributes jsonb,
    street text,
    house_number text,
    postcode text,
    city text,
    geom geometry,
    reason text,
    -- Made as the rows arrive, while PostgreSQL would otherwise wait for the file's reader.
    polygon geometry GENERATED ALWAYS AS (as_polygon(CASE WHEN reason IS NULL AND kind <> 'address' THEN geom END)) STORED,
    position bigint GENERATED ALWAYS AS IDENTITY (CACHE 1000)
);

-- name: copy
COPY staged (kind, source_id, tag, attributes, street, house_number, postcode, city, geom, reason)
FROM STDIN;

-- name: analyse
ANALYZE staged (kind, source_id, reason);

-- name: repeated_id
SELECT source_id FROM staged WHERE kind = 'building'
GROUP BY 1 HAVING count(*) > 1 OR source_id IS NULL LIMIT 1;

-- name: number_ids
UPDATE staged SET source_id = position;

-- name: reject_repeats
UPDATE staged SET reason = 'the file holds it again later'
FROM (
    SELECT source_id, max(position) AS last FROM staged WHERE kind = 'building'
    GROUP BY 1 HAVING count(*) > 1
) AS repeated
WHERE kind = 'building' AND staged.source_id = repeated.source_id AND position < last;

-- name: keep_within
-- Keeps every building that touches the area.
WITH outside AS (
    DELETE FROM staged USING ST_SetSRID(%(area)s::geometry, 4326) AS area
    WHERE kind <> 'landuse' AND NOT CASE
        WHEN ST_SetSRID(geom, 4326) && area
        THEN ST_Intersects(area, coalesce(polygon, ST_SetSRID(ST_Envelope(geom), 4326)))
        WHEN geom IS NOT NULL THEN false
    END
    RETURNING kind
)
SELECT count(*) FILTER (WHERE kind = 'building') AS buildings FROM outside;

-- name: measure
CREATE UNLOGGED TABLE measured AS
SELECT source_id, attributes, street, house_number, postcode, city, polygon AS footprint, (measures).*,
       CASE WHEN NOT %(landuse_only)s THEN residential_by_tag(tag) END AS by_tag,
       CASE WHEN NOT %(landuse_only)s AND (measures).area < %(least_dwelling_m2)s THEN false END AS by_size,
       CASE WHEN reason IS NOT NULL THEN reason
            WHEN polygon IS NULL THEN 'its outline crosses itself or does not close'
            WHEN (measures).area IS NULL THEN 'it has no area'
       END AS reason
-- Called in FROM, the function would be costed only once, and the plan would not be parallel.
FROM (SELECT *, measures(polygon) FROM staged WHERE kind = 'building' OFFSET 0) AS each;

-- name: classify
-- The land use of each building that nothing else has classed. The smallest area around it wins.
CREATE UNLOGGED TABLE landuse AS
SELECT residential_by_landuse(tag) AS residential, ST_Area(polygon) AS size, ST_Subdivide(polygon, 64) AS piece
FROM staged
WHERE kind = 'landuse'
  AND (residential_by_landuse(tag) OR NOT (residential_by_landuse(tag) OR %(landuse_only)s));
-- The points are indexed, not the areas: a few thousand look-ups, in place of one a building.
CREATE UNLOGGED TABLE unclassed AS
SELECT source_id, ST_PointOnSurface(footprint) AS inside FROM measured
WHERE reason IS NULL AND by_tag IS NULL AND by_size IS NULL AND EXISTS (SELECT FROM landuse);
CREATE INDEX ON unclassed USING gist (inside);
CREATE UNLOGGED TABLE by_landuse AS
SELECT DISTINCT ON (source_id) source_id, residential
FROM landuse JOIN unclassed ON ST_Intersects(piece, inside)
ORDER BY source_id, size, residential DESC;

-- name: store
ANALYZE measured (reason), by_landuse;
CREATE TABLE filled (LIKE buildings INCLUDING CONSTRAINTS, CHECK (collection_id = %(id)s));
INSERT INTO filled (
    collection_id, source_id, residential, residential_rule, area, perimeter, degr_comp, pa_ratio,
    shape_index, frac_dim_ind, rad_gyras, lin_seg_ind, bound_ratio, attributes,
    street, house_number, postcode, city, geom
)
SELECT %(id)s, source_id, coalesce(by_tag, by_size, by_landuse.residential, class.otherwise),
       CASE WHEN by_tag IS NOT NULL THEN 'tag'
            WHEN by_size IS NOT NULL THEN 'size'
            WHEN coalesce(by_landuse.residential, class.otherwise) IS NOT NULL THEN 'landuse'
       END,
       area, perimeter, degr_comp, pa_ratio, shape_index, frac_dim_ind, rad_gyras, lin_seg_ind,
       bound_ratio, attributes, street, house_number, postcode, city, footprint
FROM measured
LEFT JOIN by_landuse USING (source_id)
CROSS JOIN (SELECT CASE WHEN %(landuse_only)s THEN false END AS otherwise) AS class
WHERE reason IS NULL;

INSERT INTO rejected_buildings (collection_id, source_id, reason)
SELECT %(id)s, source_id, reason FROM measured WHERE reason IS NOT NULL;

INSERT INTO address_points (collection_id, street, house_number, postcode, city, geom)
SELECT %(id)s, street, house_number, postcode, city, ST_SetSRID(geom, 4326)
FROM staged WHERE kind = 'address';

UPDATE collections
SET (buildings, extent) = (SELECT count(*), ST_SetSRID(ST_Extent(geom), 4326) FROM filled),
    classes = (
        SELECT jsonb_agg(class)
        FROM (SELECT residential, residential_rule AS rule, count(*) AS buildings FROM filled GROUP BY 1, 2) AS class
    )
WHERE id = %(id)s;

-- name: end
CALL attach_buildings(%(id)s, 'filled');
DO $$
BEGIN
    EXECUTE format('DROP TABLE staged, measured, landuse, unclassed, by_landuse; DROP SCHEMA %%I', current_schema());
END $$;
