-- name: begin
CREATE TEMPORARY TABLE given (
    source_row integer, key text COLLATE "C", lon float8, lat float8, attributes jsonb
) ON COMMIT DROP;

-- name: copy
COPY given FROM STDIN;

-- name: join_by_id
-- A bare number also finds the OpenStreetMap way, or else the relation, of that id.
CREATE TEMPORARY TABLE joined ON COMMIT DROP AS
SELECT DISTINCT ON (source_row) source_row, source_id, given.attributes
FROM given
CROSS JOIN unnest(ARRAY[key, 'way/' || key, 'relation/' || key]) WITH ORDINALITY AS spelled (source_id, rank)
JOIN buildings USING (source_id)
WHERE collection_id = %(id)s
ORDER BY source_row, rank;

-- name: join_by_attribute
CREATE TEMPORARY TABLE joined ON COMMIT DROP AS
SELECT source_row, source_id, given.attributes
FROM given JOIN buildings ON collection_id = %(id)s AND buildings.attributes ->> %(on)s = key;

-- name: join_by_position
-- Of two buildings that are equally near, neither is chosen.
CREATE TEMPORARY TABLE joined ON COMMIT DROP AS
SELECT source_row, min(source_id) AS source_id, attributes
FROM (
    SELECT given.*, source_id, rank() OVER (PARTITION BY source_row ORDER BY round(distance_m * 1000))
    FROM given, buildings_near(%(id)s, ST_Point(lon, lat, 4326), %(buffer_m)s)
) AS near
WHERE rank = 1
GROUP BY source_row, attributes HAVING count(*) = 1;

-- name: drop_conflicts
DELETE FROM joined
WHERE source_id IN (SELECT source_id FROM joined GROUP BY 1 HAVING count(DISTINCT attributes) > 1)
RETURNING source_row;

-- name: unjoined
SELECT source_row FROM given EXCEPT SELECT source_row FROM joined;

-- name: first_overwrite
SELECT source_id, new.key AS attribute
FROM joined JOIN buildings USING (source_id), jsonb_each(joined.attributes) AS new
WHERE collection_id = %(id)s AND buildings.attributes -> new.key <> new.value
LIMIT 1;

-- name: store
UPDATE buildings SET attributes = buildings.attributes || joined.attributes
FROM joined WHERE collection_id = %(id)s AND buildings.source_id = joined.source_id;
