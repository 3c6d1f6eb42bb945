-- name: squares
-- Sums by square, over the wet buildings and a margin. The squares' side is a round number of metres.
WITH placed AS MATERIALIZED (
    SELECT hazard, exposure, loss, ST_Y(middle) AS lat,
           -- Longitudes go on past 180°, if the town does.
           ST_X(middle) - 360 * round((ST_X(middle) - first_value(ST_X(middle)) OVER ()) / 360) AS lon
    FROM report.losses, ST_Centroid(geom) AS middle WHERE assessment = %(name)s
), bounds AS (
    SELECT (min(lon) + max(lon)) / 2 AS middle_lon, (min(lat) + max(lat)) / 2 AS middle_lat,
           max(lon) - min(lon) AS wide, max(lat) - min(lat) AS high
    FROM placed WHERE exposure = 'wet' OR NOT EXISTS (SELECT FROM placed WHERE exposure = 'wet')
), frame AS MATERIALIZED (
    SELECT middle_lon, middle_lat, east, north, ceil(least_m / step) * step AS side_m
    FROM bounds, metres_east(middle_lat) AS east, metres_north(middle_lat) AS north,
         LATERAL (SELECT greatest(1.1 * wide * east / %(across)s, 1.1 * high * north / %(down)s, 10) AS least_m) AS fit,
         LATERAL (SELECT 10 ^ floor(log(least_m)) / 2 AS step) AS rounding
)
SELECT hazard, x, y, middle_lon, middle_lat, side_m,
       sum(loss) AS loss, count(*) FILTER (WHERE loss IS NULL) AS unknown
FROM placed, frame, LATERAL (
    SELECT floor((lon - middle_lon) * east / side_m + %(across)s / 2)::bigint AS x,
           floor((lat - middle_lat) * north / side_m + %(down)s / 2)::bigint AS y
) AS square
WHERE x BETWEEN 0 AND %(across)s - 1 AND y BETWEEN 0 AND %(down)s - 1
GROUP BY hazard, x, y, middle_lon, middle_lat, side_m;

-- name: regions
SELECT hazard, region, buildings, loss_unknown, loss, loss_low, loss_high, ead_weight
FROM report.region_losses WHERE assessment = %(name)s;
