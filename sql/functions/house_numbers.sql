-- A house number in one spelling: '012 A' gives '12a', '11 bis 15' gives '11-15', '1; 3' gives '1,3'.
-- NULL if it does not start with a digit, after at most one letter.
CREATE OR REPLACE FUNCTION floodloss.house_label(typed text) RETURNS text
LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE AS $$
DECLARE
    label text := regexp_replace(trim(floodloss.plain_text(typed)), '^(nr|no|#)?[. ]*0*(?=\d)|\.0?$', '', 'g');
BEGIN
    IF label !~ '^\d+[a-z]?$' THEN
        label := regexp_replace(label, '(?<=\d[a-z]?) *(bis|to|tot|t/m) *(?=\d)', '-', 'g');
        label := regexp_replace(label, '[;+&]| (und|and|en|u\.) ', ',', 'g');
        -- Digits that stand apart stay apart: '1 2' is not 12.
        label := regexp_replace(regexp_replace(label, '(?<=\d)\s+(?=\d)', '_', 'g'), '\s', '', 'g');
        label := regexp_replace(label, '(?<=\d)[-/](?=[a-z])', '', 'g');
    END IF;
    RETURN CASE WHEN label ~ '^[a-z]?\d' THEN label END;
END $$;

CREATE OR REPLACE FUNCTION floodloss.leading_number(label text) RETURNS int
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT substring(label FROM '^\d{1,8}(?!\d)')::int
$$;

-- The numbers from 11 to 15, for '11-15'. Empty for what is no range: '12-2' and '1-03' are flats,
-- and '1-99' is a whole street.
CREATE OR REPLACE FUNCTION floodloss.house_block(label text) RETURNS SETOF int
LANGUAGE sql IMMUTABLE PARALLEL SAFE ROWS 5 AS $$
    SELECT generate_series(ends[1]::int, ends[2]::int)
    FROM regexp_match(label, '^([0-9]{1,8})-([1-9][0-9]{0,7})$') AS ends
    WHERE ends[2]::int - ends[1]::int BETWEEN 1 AND 20
$$;

-- The single numbers that a building's list or range stands for. '11-15' keeps to its side of the street.
CREATE OR REPLACE FUNCTION floodloss.house_members(label text) RETURNS SETOF text
LANGUAGE sql IMMUTABLE PARALLEL SAFE ROWS 2 AS $$
    WITH items AS (
        SELECT item FROM string_to_table(label, ',') AS item WHERE label ~ '[-,/]'
    )
    SELECT item FROM items WHERE item <> label AND item ~ '^\d'
    UNION
    SELECT number::text FROM items, floodloss.house_block(item) AS number
    WHERE (number - floodloss.leading_number(item)) % 2 = 0
       OR (floodloss.leading_number(split_part(item, '-', 2)) - floodloss.leading_number(item)) % 2 = 1
    UNION
    -- '111/113' are neighbours, but '12/3' is a staircase or a house of its own.
    SELECT unnest(pair) FROM items, regexp_match(item, '^([0-9]{1,8})/([0-9]{1,8})$') AS pair
    WHERE pair[2]::int - pair[1]::int = 2
    UNION
    -- '10a-d'. In '10a-i', the i may be a floor.
    SELECT part[1] || chr(letter)
    FROM items, regexp_match(item, '^(\d+)([a-z])-(?:\1)?([a-hj-u])$') AS part,
         generate_series(ascii(part[2]), ascii(part[3])) AS letter
$$;

-- What spreadsheets make of a range such as 11-15: 'Nov-15', '01. Mai', '2015-11-01' or '11/15/2024'.
CREATE OR REPLACE FUNCTION floodloss.looks_like_date(typed text) RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT typed ~* '^\d{4}-\d\d-\d\d|^\d\d?[./]\d\d?[./]\d{4}'
        OR typed ~* '\m(jan|feb|m[aä]r|mr[zt]|apr|ma[iy]|mei|ju[nl]|aug|sep|o[ck]t|nov|de[cz])\M'
$$;
