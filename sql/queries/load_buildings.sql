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
-- A sample of 6,000 rows is enough to plan by, and the default takes a fifth of a town's load.
SET LOCAL default_statistics_target = 20;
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
-- Finds land use, addresses and rejected buildings without a scan of all the others.
CREATE INDEX ON staged (kind) WHERE kind <> 'building' OR polygon IS NULL;

-- name: copy
COPY staged (kind, source_id, tag, attributes, street, house_number, postcode, city, geom, reason)
FROM STDIN;

-- name: analyse
ANALYZE staged (kind, source_id, polygon, position);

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

-- name: classify
-- The land use of each building that its tag does not class. The smallest area around it wins.
CREATE UNLOGGED TABLE landuse AS
SELECT residential_by_landuse(tag) AS residential, ST_Area(polygon) AS size, ST_Subdivide(polygon, 64) AS piece
FROM staged
WHERE kind = 'landuse'
  AND (residential_by_landuse(tag) OR NOT (residential_by_landuse(tag) OR %(landuse_only)s));
-- The points are indexed, not the areas: a few thousand look-ups, in place of one a building.
CREATE UNLOGGED TABLE unclassed AS
SELECT position, ST_PointOnSurface(polygon) AS inside FROM staged
WHERE kind = 'building' AND (%(landuse_only)s OR residential_by_tag(tag) IS NULL)
  AND EXISTS (SELECT FROM landuse);
CREATE INDEX ON unclassed USING gist (inside);
CREATE UNLOGGED TABLE by_landuse AS
SELECT DISTINCT ON (position) position, residential
FROM landuse JOIN unclassed ON ST_Intersects(piece, inside)
ORDER BY position, size, residential DESC;
ANALYZE by_landuse;

-- name: measure
-- Straight into the table that becomes the partition. An INSERT would use one core.
CREATE TABLE filled AS
SELECT %(id)s::bigint AS collection_id, source_id,
       coalesce(by_tag, by_size, by_landuse) AS residential,
       CASE WHEN by_tag IS NOT NULL THEN 'tag'
            WHEN by_size IS NOT NULL THEN 'size'
            WHEN by_landuse IS NOT NULL THEN 'landuse'
       END AS residential_rule,
       (measures).*, attributes, street, house_number, postcode, city,
       polygon::geometry(Geometry, 4326) AS geom
FROM (
    -- Called in FROM, the function would be costed only once, and the plan would not be parallel.
    SELECT source_id, attributes, street, house_number, postcode, city, polygon, measures(polygon),
           CASE WHEN NOT %(landuse_only)s THEN residential_by_tag(tag) END AS by_tag,
           coalesce(residential, CASE WHEN %(landuse_only)s THEN false END) AS by_landuse
    FROM staged LEFT JOIN by_landuse USING (position)
    WHERE kind = 'building' AND polygon IS NOT NULL
    OFFSET 0
) AS measured,
LATERAL (
    SELECT CASE WHEN NOT %(landuse_only)s AND (measures).area < %(least_dwelling_m2)s THEN false END
) AS size (by_size);

-- name: store
WITH flat AS (DELETE FROM filled WHERE area IS NULL RETURNING source_id)
INSERT INTO rejected_buildings (collection_id, source_id, reason)
SELECT %(id)s, source_id, 'it has no area' FROM flat
UNION ALL
SELECT %(id)s, source_id, coalesce(reason, 'its outline crosses itself or does not close')
FROM staged WHERE kind = 'building' AND polygon IS NULL;

INSERT INTO address_points (collection_id, street, house_number, postcode, city, geom)
SELECT %(id)s, street, house_number, postcode, city, ST_SetSRID(geom, 4326)
FROM staged WHERE kind = 'address';

CREATE UNLOGGED TABLE classes AS
SELECT residential, residential_rule AS rule, count(*) AS buildings, ST_Extent(geom) AS extent
FROM filled GROUP BY 1, 2;
UPDATE collections
SET (buildings, extent, classes) = (
    SELECT coalesce(sum(buildings), 0), ST_SetSRID(ST_Extent(extent::geometry), 4326),
           jsonb_agg(to_jsonb(class) - 'extent')
    FROM classes AS class
)
WHERE id = %(id)s;

-- name: end
CALL attach_buildings(%(id)s, 'filled');
DO $$
BEGIN
    EXECUTE format('DROP TABLE staged, landuse, unclassed, by_landuse, classes; DROP SCHEMA %%I', current_schema());
END $$;
