-- name: buildings
SELECT source_id, geom, {measure}::float8 AS value
FROM (SELECT *, residential::integer AS is_residential FROM buildings) AS buildings
WHERE collection_id = {id}

-- name: assessed
SELECT hazard, assessed_id, job_id, collection_id, ead_weight FROM assessed
WHERE assessment = %(name)s ORDER BY assessed_id;

-- name: losses
SELECT source_id, geom, {measure} AS value FROM buildings JOIN losses USING (source_id)
WHERE collection_id = {collection_id} AND assessed_id = {assessed_id}

-- name: annual_losses
-- As in report.annual_losses, it is unknown if the loss on any map is.
SELECT source_id, geom, value
FROM buildings, LATERAL (
    SELECT CASE WHEN count(loss) = count(*) THEN sum(weight * loss) END AS value
    FROM unnest({ids}::bigint[], {weights}::float8[]) AS maps (assessed_id, weight)
    JOIN losses USING (assessed_id)
    WHERE losses.source_id = buildings.source_id
    HAVING count(*) > 0
) AS annual
WHERE collection_id = {collection_id}

-- name: find_overview
SELECT id, summary FROM overviews WHERE layer = %(layer)s;

-- name: claim_overview
-- Waits for another request that is making the same one.
INSERT INTO overviews (layer, collection_id, job_id) VALUES (%(layer)s, %(collection_id)s, %(job_id)s)
ON CONFLICT DO NOTHING
RETURNING id;

-- name: make_overview
-- Squares are the tiles of zoom 18 or less, 64 across a tile where that allows.
WITH placed AS MATERIALIZED (
    SELECT value, lon, lat
    FROM ({features}) AS features,
         LATERAL (SELECT geom::box3d AS box OFFSET 0) AS boxed,
         LATERAL (
             SELECT least((ST_XMin(box) + ST_XMax(box)) / 2, 179.9999) AS lon,
                    least(greatest((ST_YMin(box) + ST_YMax(box)) / 2, -85), 85) AS lat
         ) AS middle
), finest AS (
    SELECT floor((lon + 180) / 360 * 262144)::integer AS x,
           floor((1 - asinh(tan(radians(lat))) / pi()) * 131072)::integer AS y,
           count(*)::integer AS buildings, count(value)::integer AS known, sum(value) AS total
    FROM placed GROUP BY 1, 2
), detail AS (
    -- Footprints are drawn from the first zoom at which no tile holds too many.
    SELECT coalesce(min(z), 16) AS zoom
    FROM generate_series(12, 15) AS z
    WHERE NOT EXISTS (
        SELECT FROM finest GROUP BY x >> (18 - z), y >> (18 - z) HAVING sum(buildings) > {most}
    )
), squares AS (
    SELECT z, bits, x >> (18 - z - bits) AS x, y >> (18 - z - bits) AS y,
           sum(buildings)::integer AS buildings, sum(total) / nullif(sum(known), 0) AS mean
    FROM detail, generate_series(0, zoom - 1) AS z, least(6, 18 - z) AS bits, finest
    GROUP BY 1, 2, 3, 4
), stored AS (
    INSERT INTO overview_tiles (overview_id, z, x, y, columns, rows, buildings, means)
    SELECT {id}, z, x >> bits, y >> bits,
           array_agg(x & ((1 << bits) - 1)), array_agg(y & ((1 << bits) - 1)),
           array_agg(buildings), array_agg(mean)
    FROM squares GROUP BY 2, 3, 4
)
UPDATE overviews SET summary = (
    SELECT json_build_object(
        'buildings', count(*),
        'bounds', ARRAY[min(lon), min(lat), max(lon), max(lat)],
        'quantiles', percentile_disc(ARRAY[0.2, 0.4, 0.6, 0.8, 0.95]) WITHIN GROUP (ORDER BY nullif(value, 0)),
        'detail_zoom', (SELECT zoom FROM detail)
    )
    FROM placed
)
WHERE id = {id};

-- name: squares
SELECT coalesce(ST_AsMVT(squares, 'squares'), '') AS tile
FROM (
    SELECT ST_Reverse(ST_MakeEnvelope(c * side, r * side, (c + 1) * side, (r + 1) * side)) AS geom,
           count AS buildings, mean AS value
    FROM overview_tiles, unnest(columns, rows, buildings, means) AS listed (c, r, count, mean),
         LATERAL (SELECT 4096 >> least(6, 18 - z) AS side) AS sized
    WHERE (overview_id, z, x, y) = (%(id)s, %(z)s, %(x)s, %(y)s)
) AS squares;

-- name: footprints
-- From zoom 12 on, degrees are as good as Mercator's metres within one tile, and need no transform.
SELECT coalesce(ST_AsMVT(footprints, 'footprints'), '') AS tile
FROM (
    SELECT ST_AsMVTGeom(geom, {box}::geometry, 4096, 32) AS geom, source_id, value
    FROM ({features}) AS features
    WHERE geom && {box}::geometry
) AS footprints;

-- name: survey_bounds
SELECT ARRAY[ST_XMin(box), ST_YMin(box), ST_XMax(box), ST_YMax(box)] AS bounds, points
FROM (SELECT ST_Extent(geom) AS box, count(geom) AS points FROM report.observations WHERE survey = %(survey)s) AS placed;

-- name: survey
-- From afar, one point stands for all that fall on a spot, and an unmatched one is not hidden.
WITH near AS (
    SELECT DISTINCT ON (ST_SnapToGrid(spot, %(spacing)s), CASE WHEN %(z)s >= 16 THEN record_id END)
           spot, record_id, loss_ratio, source_id, fate
    FROM report.observations,
         ST_AsMVTGeom(ST_Transform(geom, 3857), ST_TileEnvelope(%(z)s, %(x)s, %(y)s), 4096, 0, false) AS spot,
         LATERAL (
             SELECT CASE WHEN match_doubt IS NOT NULL THEN 'doubtful'
                         WHEN source_id IS NOT NULL THEN 'matched'
                         WHEN unmatched_reason IS NOT NULL THEN 'unmatched'
                         ELSE 'awaiting'
                    END AS fate
         ) AS judged
    WHERE survey = %(survey)s AND geom && %(box)s::geometry
    ORDER BY ST_SnapToGrid(spot, %(spacing)s), CASE WHEN %(z)s >= 16 THEN record_id END, fate = 'matched', record_id
), matched AS (
    -- The version of the buildings that the survey is matched to, which may no longer be the newest.
    SELECT spot, record_id,
           ST_AsMVTGeom(ST_Transform(geom, 3857), ST_TileEnvelope(%(z)s, %(x)s, %(y)s), 4096, 0, false) AS outline
    FROM near JOIN buildings USING (source_id)
    WHERE %(z)s >= 15 AND collection_id = (SELECT collection_id FROM surveys WHERE name = %(survey)s)
)
SELECT (SELECT coalesce(ST_AsMVT(points, 'points'), '') FROM near AS points)
    || (SELECT coalesce(ST_AsMVT(lines, 'matches'), '') FROM (
           SELECT outline AS geom, record_id FROM matched
           UNION ALL
           SELECT ST_MakeLine(spot, ST_PointOnSurface(outline)), record_id FROM matched
           WHERE NOT ST_Intersects(spot, outline)
       ) AS lines) AS tile;
