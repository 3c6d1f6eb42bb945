CREATE OR REPLACE FUNCTION floodloss.umlauts_spelled(typed text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT regexp_replace(normalize(typed, NFD), '(?<=[aouAOU])\u0308', 'e', 'g')
$$;

-- A street's words, each in one form. Words that share an abbreviation share that form, so "St"
-- need not be told from "Saint". Short forms that are a slip apart ("Rd", "Dr") are written out.
CREATE OR REPLACE FUNCTION floodloss.street_words(words text) RETURNS text
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE AS $$
DECLARE
    forms CONSTANT jsonb := '{
        "st": "str", "street": "str", "saint": "str", "sankt": "str", "sint": "str",
        "dr": "drive", "doctor": "drive", "dokter": "drive", "doktor": "drive",
        "pl": "platz", "place": "platz", "ln": "laan", "lane": "laan",
        "av": "avenue", "ave": "avenue", "bd": "boulevard", "blvd": "boulevard", "cir": "circle",
        "cres": "crescent", "ct": "court", "hwy": "highway", "mt": "mount", "pkwy": "parkway",
        "rd": "road", "sq": "square", "tce": "terrace", "ter": "terrace",
        "bgm": "burg", "buergermeister": "burg", "burgermeister": "burg", "burgemeester": "burg",
        "ir": "ing", "ingenieur": "ing", "prof": "professor",
        "north": "n", "south": "s", "east": "e", "west": "w",
        "northeast": "ne", "northwest": "nw", "southeast": "se", "southwest": "sw"
    }';
    result text;
    word text;
BEGIN
    words := regexp_replace(words, '(?<=str)(asse|aat)\M', '', 'g');
    words := regexp_replace(words, '(?<=\w{3}pl)(ein)?$', 'atz');
    words := regexp_replace(words, '(?<=\w{3}l)n$', 'aan');
    FOREACH word IN ARRAY string_to_array(words, ' ') LOOP
        result := concat_ws(' ', result, coalesce(forms ->> word, word));
    END LOOP;
    RETURN result;
END $$;

-- What two streets share if they are the same as typed, but for case and abbreviations.
CREATE OR REPLACE FUNCTION floodloss.street_name(street text) RETURNS text
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT floodloss.street_words(floodloss.plain_words(floodloss.umlauts_spelled(street)))
$$;

-- A street's letters with ü as ue and as u, abbreviated and as written. `marks` are its numbers and
-- short words, in which one letter makes another street: "2e Kade", "N Main St", "Im Tal".
CREATE OR REPLACE FUNCTION floodloss.street_spellings(street text)
RETURNS TABLE (spelling text, marks text)
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT DISTINCT replace(words, ' ', ''),
           replace(regexp_replace(words, '\m(?!(iii|vii|viii)\M)[^\d ]{3,}\M', '', 'g'), ' ', '')
    FROM (
        SELECT floodloss.plain_words(typed) AS written
        FROM (SELECT street UNION SELECT floodloss.umlauts_spelled(street)) AS both_ways (typed)
        OFFSET 0
    ) AS plain, unnest(ARRAY[written, floodloss.street_words(written)]) AS words
    WHERE words IS NOT NULL
$$;

-- A spelling whole (place 0), and less each of its letters. Two spellings that are one slip of
-- the hand apart share a remainder, so an equality join finds them. Short ones have none: with
-- under five letters, a slip too often makes another name.
CREATE OR REPLACE FUNCTION floodloss.remainders(spelling text)
RETURNS TABLE (remainder text, place int, letter text)
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT CASE WHEN place = 0 THEN spelling ELSE overlay(spelling PLACING '' FROM place FOR 1) END,
           place, substr(spelling, place, 1)
    FROM generate_series(0, length(spelling)) AS place
    WHERE length(spelling) >= 5
$$;

-- Whether two spellings that share a remainder, by dropping these letters, are one slip apart.
CREATE OR REPLACE FUNCTION floodloss.is_slip(place int, letter text, other_place int, other_letter text)
RETURNS boolean LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT place = 0 OR other_place = 0  -- A letter too few or too many.
        OR place = other_place AND place > 1  -- A wrong letter. A wrong first one is another word.
        OR abs(place - other_place) = 1 AND letter = other_letter  -- Two letters exchanged.
$$;
