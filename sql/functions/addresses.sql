-- Text without case or accents. A raised digit must not join the number before it.
CREATE OR REPLACE FUNCTION floodloss.plain_text(typed text) RETURNS text
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT lower(unaccent(replace(replace(replace(typed, '¹', '.1'), '²', '.2'), '³', '.3')))
$$;

-- Plain words with one space between them. Only ASCII punctuation goes, so any script survives.
CREATE OR REPLACE FUNCTION floodloss.plain_words(typed text) RETURNS text
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT nullif(trim(regexp_replace(
        translate(floodloss.plain_text(typed), '''`´', ''), '[\s\u00a0!-/:-@\[-_{-~]+', ' ', 'g'
    )), '')
$$;

-- The keys of places end in a space, so that one starts with another only by whole words.
-- 'D-01067' and a spreadsheet's '1067' give '1067 '; '8261AB' gives '8261 ab '.
CREATE OR REPLACE FUNCTION floodloss.postcode_key(postcode text) RETURNS text
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT nullif(regexp_replace(ltrim(replace(floodloss.plain_words(
        regexp_replace(postcode, '^[A-Za-z]{1,2}-(?=\d{4})|(?<=\d{4})(-\d{4}|\.0)$', '', 'g')
    ), ' ', ''), '0'), '(?<=^\d{4})(?=[a-z])', ' '), '') || ' '
$$;

-- 'Lauf a.d.Pegnitz' and 'Lauf an der Pegnitz' give 'lauf pegnitz '.
CREATE OR REPLACE FUNCTION floodloss.town_key(town text) RETURNS text
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT regexp_replace(regexp_replace(regexp_replace(
        floodloss.plain_words(town) || ' ',
        '(?<= )([a-z]|a[dmn]|aan|auf|bei|de[mnr]?|i[mn]|ob|on|op|sur|upon) ', '', 'g'),
        '\m(sankt|saint|sint)\M', 'st', 'g'),
        '(?<=[aou])e', '', 'g')
$$;

-- Whether a place's key is one of these, or a shorter or longer form of one. NULL if either is unknown.
CREATE OR REPLACE FUNCTION floodloss.place_agrees(typed text, known text[]) RETURNS boolean
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT typed ^@ ANY(known) OR strpos('|' || array_to_string(known, '|'), '|' || typed) > 0
$$;

-- The parts of an address that is typed in one cell. Words after the house number are the town,
-- unless the town is known otherwise: then they stay with the number, as in "5 Hinterhaus".
CREATE OR REPLACE FUNCTION floodloss.split_address(
    line text, town_is_known boolean,
    OUT street text, OUT house_number text, OUT postcode text, OUT city text
) LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE AS $$
DECLARE
    head text;
    after_postcode text;
    cut int;
BEGIN
    line := trim(regexp_replace(translate(line, E'\n\u00a0–—', ', --'), '\s+', ' ', 'g'), ' ,');
    -- A flat is in the building of its house number.
    line := regexp_replace(line,
        '(^|,? )(apt|apartment|flat|suite|unit|whg|wohnung)(\.? ?#?\d+[a-z]?|\.? [a-z])\M|(?<=^\d.*) # ?\w+', '', 'i');
    line := regexp_replace(ltrim(line, ' ,'), '(?<=\d) ?(-|bis|to|tot|t/m) ?(?=\d)', '-', 'gi');
    IF line ~* '^(\d{4,5} )?[^\d,]+, ?[^\d,]{3,}\d{1,3} ?[a-z]?(-\d{1,3})?$' THEN  -- The town comes first.
        line := substr(line, strpos(line, ',') + 1) || ', ' || split_part(line, ',', 1);
    END IF;

    postcode := substring(line FROM '(?i)(?<=,|, |\d.* )(?:(?:[a-z]{1,2}-)?\d{4,5}(?:-\d{4}| ?[a-z]{2})?'
        '|[a-z]{1,2}\d[a-z\d]? ?\d[a-z]{2}|[a-z]\d[a-z] ?\d[a-z]\d)(?=$|[ ,])');
    IF postcode ~* '^\d{5} ?[a-z]{2}$' THEN  -- Only Dutch postcodes end in letters: "72000 Le Mans".
        postcode := left(postcode, 5);
    END IF;
    IF postcode IS NOT NULL THEN
        after_postcode := split_part(line, postcode, -1);
        line := left(line, -length(postcode || after_postcode)) || ',' || after_postcode;
    END IF;

    -- Commas before a number, or after a leading one, do not end the street's part.
    line := regexp_replace(trim(line), '(?<=^\d+[a-z]?),(?! ?\d+[a-z]?\M)|(?<=^\D+),(?= ?\d)', ' ', 'i');
    line := regexp_replace(line, ', ?(?=\d+ ?[a-z]?\M)', ';', 'gi');
    head := trim(split_part(line, ',', 1));
    city := trim(substring(substr(line, strpos(line || ',', ',')) FROM '[^, ][^,]*'));

    house_number := substring(head FROM '(?i)^\d+[a-z]?(?:[-/;]\d*[a-z]?)*(?= )');
    IF house_number IS NOT NULL AND head !~* '^\d+e \D+\d' THEN  -- Not the Dutch "2e Kade 5".
        street := substr(head, length(house_number) + 1);
        IF street ~* '^ +([a-df-mo-rt-vx-z]|bis|ter|1/2) ' THEN  -- "12 a High St", but not "12 N High St".
            house_number := house_number || ' ' || split_part(ltrim(street), ' ', 1);
            street := regexp_replace(street, '^ +\S+', '');
        END IF;
    ELSE
        -- A street's name may start with a number, or hold a date: "Straße des 17. Juni".
        street := substring(head FROM '^\d*\D*(?:\d+\. [^\d ]{3}\D*|\d+[ -][^\d ]{3}\D*(?=\d))?');
        house_number := nullif(substr(head, length(street) + 1), '');
        street := regexp_replace(street, '(\m(nr|no)\.?|#) *$', '', 'i');
        cut := length(substring(house_number FROM '(?i)^.*?(?= (?!(?:bis|ter|iii)\M)[^\d ;/-]{3}\D*$)'));
        IF cut IS NOT NULL AND city IS NULL AND NOT town_is_known THEN
            city := trim(substr(house_number, cut + 1));
            house_number := left(house_number, cut);
        END IF;
    END IF;
    street := nullif(trim(street), '');
END $$;

-- A record's address, from whichever of its cells are filled. The cell of a part outranks the rest.
CREATE OR REPLACE FUNCTION floodloss.read_address(
    INOUT street text, INOUT house_number text, INOUT postcode text, INOUT city text, address text
) LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$
DECLARE
    cell text;
    part record;
BEGIN
    FOREACH cell IN ARRAY ARRAY[street, address] LOOP
        CONTINUE WHEN cell IS NULL;
        part := floodloss.split_address(cell, city IS NOT NULL);
        -- Beside a house number of its own, another number belongs to the name: "Route 66".
        IF street IS NULL OR cell = street AND coalesce(house_number = part.house_number, house_number IS NULL) THEN
            street := part.street;
        END IF;
        house_number := coalesce(house_number, part.house_number);
        postcode := coalesce(postcode, part.postcode);
        city := coalesce(city, part.city);
    END LOOP;
END $$;

-- Changes when a record's address or position does, or when a new file gives its id to another record.
CREATE OR REPLACE FUNCTION floodloss.whereabouts(record floodloss.observations) RETURNS text
LANGUAGE sql STABLE STRICT PARALLEL SAFE AS $$
    SELECT encode(sha256(convert_to(ROW(
        record.street, record.house_number, record.postcode, record.city, record.address, record.geom
    )::text, 'UTF8')), 'hex')
$$;

-- Whether a position has three decimals at most, as when it is blurred for privacy.
CREATE OR REPLACE FUNCTION floodloss.is_rounded(point geometry) RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT abs(ST_X(point) - round(ST_X(point) * 1000) / 1000) < 1e-9
       AND abs(ST_Y(point) - round(ST_Y(point) * 1000) / 1000) < 1e-9
$$;
