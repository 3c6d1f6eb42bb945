-- name: ask
-- The addresses of the records that nothing else has placed. The queries of this file run in one
-- transaction and build on each other's temporary tables: streets, then places, then house numbers.
CREATE TEMP TABLE asked ON COMMIT DROP AS
WITH parts AS MATERIALIZED (
    SELECT id, part.*, looks_like_date(part.house_number) AS is_date
    FROM observations, read_address(street, house_number, postcode, city, address) AS part
    WHERE survey_id = %(survey)s AND NOT EXISTS (SELECT FROM matches WHERE observation_id = id)
)
SELECT id, street, postcode, city, CASE WHEN NOT is_date THEN house_label(house_number) END AS label, is_date,
       postcode_key(postcode) AS postcode_key, town_key(city) AS town_key
FROM parts;
ANALYZE asked;

-- Only a name that no street has may be a slip. So a remote geocoder cannot turn a street that the
-- buildings know into one that resembles it.
CREATE TEMP TABLE unknown_streets ON COMMIT DROP AS SELECT DISTINCT street FROM asked;

-- name: know_collection
-- Every address of the collection. An address point has no source_id.
CREATE TEMP TABLE known ON COMMIT DROP AS
SELECT street, house_number, coalesce(postcode, '') AS postcode, coalesce(city, '') AS city,
       source_id, residential, lon, lat, grid_cell(lon) AS x, grid_cell(lat) AS y
FROM (
    SELECT street, house_number, postcode, city, source_id, residential,
           ST_XMin(geom) AS lon, ST_YMin(geom) AS lat
    FROM buildings WHERE collection_id = %(collection)s
    UNION ALL
    SELECT street, house_number, postcode, city, NULL, NULL, ST_X(geom), ST_Y(geom)
    FROM address_points WHERE collection_id = %(collection)s
) AS addresses
WHERE street IS NOT NULL AND house_number IS NOT NULL;

-- name: know_answers
-- A remote geocoder's houses take the place of the collection's addresses, and pass the same checks.
TRUNCATE known;
INSERT INTO known
SELECT DISTINCT street, house_number, coalesce(postcode, ''), coalesce(city, ''),
       NULL, NULL::boolean, lon, lat, grid_cell(lon), grid_cell(lat)
FROM jsonb_to_recordset(%(houses)s)
  AS house (street text, house_number text, postcode text, city text, lon float8, lat float8);

-- name: find_streets
-- The planner takes joins on several related columns for tiny, and would loop over whole tables.
SET LOCAL enable_nestloop = off;

-- A stretch is the part of a street that has the same tags and lies in one cell of a grid.
ANALYZE known (street, house_number, postcode, city, x, y);
CREATE TEMP TABLE stretches ON COMMIT DROP AS
SELECT row_number() OVER () AS stretch, street, postcode, city, x, y,
       min(ARRAY[lon, lat]) AS corner, array_agg(house_number) AS house_numbers,
       array_agg(source_id) AS source_ids, array_agg(residential) AS uses, array_agg(lon) AS lons, array_agg(lat) AS lats
FROM known GROUP BY street, postcode, city, x, y;
ANALYZE stretches (street, postcode, city, x, y);

CREATE TEMP TABLE spellings ON COMMIT DROP AS
WITH streets AS MATERIALIZED (
    SELECT is_typed, street, street_name(street) AS name
    FROM (SELECT true, street FROM asked UNION SELECT false, street FROM stretches) AS s (is_typed, street)
)
SELECT is_typed, street, name, spelling, marks FROM streets, street_spellings(street);
ANALYZE spellings;

-- Likeness 0: the same name. 1: the same letters. 2: one slip apart, tried only for unknown names.
CREATE TEMP TABLE alike ON COMMIT DROP AS
SELECT DISTINCT typed.street AS typed, mapped.street, replace(mapped.name, ' ', '') AS name,
       (typed.name <> mapped.name)::int AS likeness
FROM spellings AS typed JOIN spellings AS mapped USING (spelling)
WHERE typed.is_typed AND NOT mapped.is_typed;
ANALYZE alike;
DELETE FROM unknown_streets USING alike WHERE unknown_streets.street = typed;
ANALYZE unknown_streets;

INSERT INTO alike
WITH typed AS MATERIALIZED (
    SELECT street, marks, remainder, place, letter
    FROM spellings JOIN unknown_streets USING (street), remainders(spelling) WHERE is_typed
), mapped AS MATERIALIZED (
    SELECT street, name, marks, remainder, place, letter FROM spellings, remainders(spelling)
    WHERE NOT is_typed AND EXISTS (SELECT FROM typed)
)
SELECT DISTINCT typed.street, mapped.street, replace(name, ' ', ''), 2
FROM typed JOIN mapped USING (remainder, marks)
WHERE is_slip(typed.place, typed.letter, mapped.place, mapped.letter);
ANALYZE alike;

-- name: find_places
-- A stretch with no postcode or town of its own may have any that is tagged in the cells around it.
CREATE TEMP TABLE places ON COMMIT DROP AS
WITH keys AS MATERIALIZED (
    SELECT postcode, city, postcode_key(postcode) AS postcode_key, town_key(city) AS town_key
    FROM (SELECT DISTINCT postcode, city FROM stretches) AS tags
), around AS MATERIALIZED (
    SELECT x + east AS x, y + north AS y,
           array_agg(DISTINCT postcode_key) FILTER (WHERE postcode_key IS NOT NULL) AS postcodes,
           array_agg(DISTINCT town_key) FILTER (WHERE town_key IS NOT NULL) AS towns
    FROM (SELECT DISTINCT x, y, postcode, city FROM stretches) AS cells
    JOIN keys USING (postcode, city), generate_series(-1, 1) AS east, generate_series(-1, 1) AS north
    GROUP BY 1, 2
)
SELECT street, array_agg(stretch) AS stretches, min(corner) AS corner, town_key,
       CASE WHEN postcode_key IS NULL THEN postcodes ELSE ARRAY[postcode_key] END AS postcodes,
       CASE WHEN town_key IS NULL THEN towns ELSE ARRAY[town_key] END AS towns
FROM stretches JOIN keys USING (postcode, city) JOIN around USING (x, y)
GROUP BY 1, 4, 5, 6;
ANALYZE places (street);

-- The stretches on which each record may lie.
CREATE TEMP TABLE fitting ON COMMIT DROP AS
WITH known_towns AS MATERIALIZED (
    SELECT DISTINCT town_key FROM places WHERE town_key IS NOT NULL
), unheard_of AS MATERIALIZED (
    SELECT town_key FROM (SELECT DISTINCT town_key FROM asked) AS typed
    WHERE NOT place_agrees(town_key, ARRAY(TABLE known_towns))
), misspelt AS MATERIALIZED (
    SELECT typed.town_key, min(mapped.town_key) AS meant
    FROM (SELECT * FROM unheard_of, remainders(rtrim(town_key))) AS typed
    JOIN (SELECT * FROM known_towns, remainders(rtrim(town_key))) AS mapped USING (remainder)
    WHERE is_slip(typed.place, typed.letter, mapped.place, mapped.letter)
    GROUP BY 1 HAVING count(DISTINCT mapped.town_key) = 1
), compared AS (
    SELECT id, name, likeness, stretches, corner, places.town_key, asked.town_key AS typed_town, meant,
           place_agrees(postcode_key, postcodes) AS postcode_agrees,
           place_agrees(coalesce(meant, asked.town_key), towns) AS town_agrees,
           postcode_key IS NOT NULL AND EXISTS (SELECT FROM places WHERE postcodes IS NOT NULL)
               OR asked.town_key IS NOT NULL AND EXISTS (TABLE known_towns) AS is_checkable
    FROM asked LEFT JOIN misspelt USING (town_key)
    JOIN alike ON typed = asked.street JOIN places ON places.street = alike.street
), ranked AS (
    SELECT id, name, stretches, corner, town_key,
           min(likeness) OVER (PARTITION BY id, name) AS likeness,
           coalesce(postcode_agrees OR town_agrees, false) AS confirmed,
           CASE WHEN NOT town_agrees THEN 'its postcode agrees but its town does not'
                WHEN town_agrees AND meant IS NOT NULL THEN 'its town is spelled differently'
                WHEN is_checkable AND (postcode_agrees OR town_agrees) IS NULL
                THEN 'no building nearby confirms its town or postcode'
           END AS place_doubt
    FROM compared
    -- The postcode may vouch for an unknown name, such as a district's, but not for another known town.
    WHERE postcode_agrees IS NOT false
      AND (town_agrees IS NOT false OR postcode_agrees AND typed_town IN (TABLE unheard_of))
)
SELECT * FROM (
    SELECT *, rank() OVER (PARTITION BY id ORDER BY confirmed DESC, likeness) FROM ranked
) AS best WHERE rank = 1;
ANALYZE fitting (id);

-- name: find_houses
CREATE TEMP TABLE labels ON COMMIT DROP AS
WITH wholes AS MATERIALIZED (
    SELECT house_number, house_label(house_number) AS whole
    FROM (SELECT DISTINCT house_number FROM known) AS numbers
)
SELECT house_number, label, label = whole AS is_whole, leading_number(label) AS number,
       CASE WHEN whole ~ '^\d+-\d+$' THEN leading_number(whole) END AS before_hyphen
FROM wholes, LATERAL (SELECT whole UNION SELECT house_members(whole)) AS members (label);
ANALYZE labels;

-- Where a street has both 12-14 and 12-15, these are flats of number 12, not ranges.
CREATE TEMP TABLE flats ON COMMIT DROP AS
SELECT street, before_hyphen FROM known JOIN labels USING (house_number)
WHERE is_whole AND before_hyphen IS NOT NULL
GROUP BY 1, 2 HAVING count(DISTINCT label) > 1;
ANALYZE flats;

CREATE TEMP TABLE searched ON COMMIT DROP AS
SELECT id, label AS typed, fitting.town_key, unnest(stretches) AS stretch FROM asked JOIN fitting USING (id);
ANALYZE searched (stretch, typed);

-- Each label that an address on those stretches answers to.
CREATE TEMP TABLE doors ON COMMIT DROP AS
SELECT stretch, label, number, is_whole, flats.street IS NOT NULL AS is_flat, source_id, residential, lon, lat
FROM (
    SELECT stretch, street, unnest(house_numbers) AS house_number, unnest(source_ids) AS source_id,
           unnest(uses) AS residential, unnest(lons) AS lon, unnest(lats) AS lat
    FROM stretches WHERE stretch IN (SELECT stretch FROM searched)
) AS addresses
JOIN labels USING (house_number) LEFT JOIN flats USING (street, before_hyphen)
WHERE is_whole OR flats.street IS NULL;
ANALYZE doors (stretch, label, number);

-- The doors of each record: with its very label, in its block, or on its list.
CREATE TEMP TABLE reached ON COMMIT DROP AS
WITH ranges AS MATERIALIZED (
    SELECT id, town_key, stretch, number FROM searched, house_block(typed) AS number WHERE typed ~ '-'
), lists AS MATERIALIZED (
    SELECT id, town_key, stretch, house_members(typed) AS label FROM searched
    WHERE typed ~ '[-,/]' AND NOT EXISTS (SELECT FROM house_block(typed))
), blocks AS (
    SELECT id, town_key, doors.*,
           bool_or(is_flat AND ranges.number = first) OVER (PARTITION BY id) AS means_a_flat
    FROM (SELECT *, min(number) OVER (PARTITION BY id) AS first FROM ranges) AS ranges
    JOIN doors USING (stretch, number)
)
SELECT id, town_key, 'itself' AS role, label, number, is_whole, source_id, residential, lon, lat
FROM searched JOIN doors ON (doors.stretch, label) = (searched.stretch, typed)
UNION ALL
SELECT id, town_key, 'block', label, number, is_whole, source_id, residential, lon, lat
FROM blocks WHERE NOT means_a_flat
UNION ALL
SELECT id, town_key, 'list', label, number, is_whole, source_id, residential, lon, lat
FROM lists JOIN doors USING (stretch, label);
SET LOCAL enable_nestloop = DEFAULT;

-- An address point belongs to the buildings that it touches, or else to those within the buffer
-- that have no number of their own and that a position could match.
CREATE TEMP TABLE hits ON COMMIT DROP AS
WITH points AS MATERIALIZED (
    SELECT lon, lat, near.*
    FROM (SELECT DISTINCT lon, lat FROM reached WHERE source_id IS NULL) AS points
    LEFT JOIN LATERAL (
        SELECT source_id, residential, distance_m, distance_m >= 0.02 AS is_beside
        FROM buildings_near(%(collection)s, ST_Point(lon, lat, 4326), %(buffer_m)s)
        WHERE distance_m < 0.02 OR NOT has_number AND (residential IS NOT false OR %(all_buildings)s)
        ORDER BY is_beside FETCH FIRST 1 ROW WITH TIES
    ) AS near ON true
)
SELECT *, true AS is_tag, 0::float8 AS distance_m, false AS is_beside FROM reached WHERE source_id IS NOT NULL
UNION ALL
SELECT id, town_key, role, label, number, is_whole, points.source_id, points.residential, lon, lat,
       false, distance_m, is_beside
FROM reached JOIN points USING (lon, lat) WHERE reached.source_id IS NULL;
ANALYZE hits (id, role);

-- name: decide
CREATE TEMP TABLE verdicts ON COMMIT DROP AS
WITH streets AS (
    SELECT id, count(DISTINCT name) AS streets, max(likeness) = 2 AS has_slip,
           CASE WHEN every(place_doubt IS NOT NULL) THEN min(place_doubt) END AS place_doubt, min(corner) AS corner
    FROM fitting GROUP BY id
), spread AS (
    SELECT id, count(DISTINCT source_id) AS candidates, bool_or(role = 'block') AS is_block,
           count(DISTINCT coalesce(source_id, '')) > 1 AND (
               count(DISTINCT split_part(town_key, ' ', 1)) > 1
               OR greatest((max(lon) - min(lon)) * metres_east(min(lat)), (max(lat) - min(lat)) * metres_north(min(lat)))
                  > CASE WHEN bool_or(role = 'block') THEN 1000 ELSE 250 END
           ) AS is_scattered
    FROM hits GROUP BY id
), middles AS (
    -- One guess is enough: numbers whose points lie beside a building count only if all do.
    SELECT id, coalesce(percentile_disc(0.5) WITHIN GROUP (ORDER BY number) FILTER (WHERE NOT is_beside),
                        percentile_disc(0.5) WITHIN GROUP (ORDER BY number)) AS middle
    FROM (
        SELECT id, number, bool_and(is_beside) AS is_beside FROM hits
        WHERE role = 'block' AND source_id IS NOT NULL GROUP BY 1, 2
    ) AS existing
    GROUP BY id
), ranked AS (
    SELECT *, rank() OVER (
        PARTITION BY id
        ORDER BY role <> 'itself', CASE WHEN role = 'block' THEN label COLLATE "C" END,
                 NOT is_whole, is_beside, residential IS false, NOT is_tag
    )
    FROM hits LEFT JOIN middles USING (id)
    WHERE source_id IS NOT NULL AND (role <> 'block' OR number = middle)
), best AS (
    SELECT id, count(DISTINCT source_id) AS winners, min(source_id) AS source_id, min(role) AS role,
           min(distance_m) AS distance_m, bool_and(is_whole) AS is_whole, bool_or(is_beside) AS is_beside,
           bool_or(residential) AS residential
    FROM ranked WHERE rank = 1 GROUP BY id
)
SELECT id, source_id, distance_m, coalesce(candidates, 0) AS candidates, approximate,
       CASE WHEN streets = 1 THEN ST_Point(corner[1], corner[2], 4326) END AS on_street,
       -- It is a whole address that is not there, so a remote geocoder may know it.
       spread.id IS NULL AND street || label IS NOT NULL AND coalesce(streets, 1) = 1 AS is_unknown,
       CASE WHEN street IS NULL THEN 'its address has no street'
            WHEN is_date THEN 'a spreadsheet turned its house number into a date'
            WHEN label IS NULL THEN 'its address has no house number'
            WHEN NOT EXISTS (TABLE known) THEN 'the buildings have no addresses'
            WHEN street NOT IN (SELECT typed FROM alike) THEN 'its street was not found'
            WHEN streets IS NULL THEN 'its street was found only in another town or postcode'
            WHEN streets > 1 THEN 'its street resembles several streets'
            WHEN spread.id IS NULL THEN 'its house number was not found'
            WHEN is_scattered THEN 'its address occurs in several places'
            WHEN winners IS NULL THEN 'no building is at its address'
            WHEN winners > 1 THEN 'its address belongs to several buildings'
       END AS reason,
       CASE WHEN approximate THEN 'its house number is a range'
            WHEN has_slip THEN 'its street is spelled differently'
            WHEN place_doubt IS NOT NULL THEN place_doubt
            WHEN candidates > 1 THEN 'other buildings share its address'
            WHEN role = 'list' OR NOT is_whole THEN 'its house number is part of a list or range'
            WHEN is_beside THEN 'its address point lies beside the building'
            WHEN NOT (residential OR %(all_buildings)s) THEN 'its building is not residential'
       END AS doubt
FROM asked LEFT JOIN streets USING (id) LEFT JOIN spread USING (id) LEFT JOIN best USING (id),
     LATERAL (SELECT coalesce(is_block AND (role = 'block' OR candidates > 1), false) AS approximate) AS ranged;
DROP TABLE stretches, spellings, alike, places, fitting, labels, flats, searched, doors, reached, hits;

-- name: store
-- A geocoder's answer replaces the reason of the first search only if it had the address.
INSERT INTO matches (observation_id, candidates, reason, geom)
SELECT id, candidates, reason, on_street FROM verdicts
WHERE reason IS NOT NULL AND NOT (%(remote)s AND is_unknown)
ON CONFLICT (observation_id) DO UPDATE SET candidates = excluded.candidates, reason = excluded.reason;

DELETE FROM matches USING verdicts WHERE observation_id = id AND verdicts.reason IS NULL;
INSERT INTO matches (observation_id, collection_id, source_id, method, distance_m, candidates, approximate, doubt, geom)
SELECT id, collection_id, source_id, CASE WHEN %(remote)s THEN 'geocoder' ELSE 'address' END,
       distance_m, candidates, approximate,
       coalesce(doubt, CASE WHEN %(remote)s THEN 'a remote geocoder placed it' END), ST_PointOnSurface(geom)
FROM verdicts JOIN buildings USING (source_id)
WHERE collection_id = %(collection)s AND reason IS NULL;

DELETE FROM asked USING verdicts WHERE asked.id = verdicts.id AND NOT is_unknown;
DROP TABLE verdicts;

-- name: questions
-- What a remote geocoder could add. It would answer a range with the street, so it gets each number.
SELECT DISTINCT street, coalesce(number::text, label) AS house_number, postcode, city
FROM asked LEFT JOIN house_block(label) AS number ON true
ORDER BY 1, 2, 3, 4;
