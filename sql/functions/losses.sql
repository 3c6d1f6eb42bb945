-- The table losses has no foreign key, which would be checked row by row.
CREATE OR REPLACE FUNCTION floodloss.delete_losses() RETURNS trigger
LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM floodloss.losses WHERE assessed_id = OLD.id;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER delete_losses AFTER DELETE ON floodloss.assessed_hazards
FOR EACH ROW EXECUTE FUNCTION floodloss.delete_losses();

-- The buildings that an assessment covers: homes and those of unknown use, or all.
CREATE OR REPLACE FUNCTION floodloss.covered(collection bigint, all_buildings boolean)
RETURNS SETOF floodloss.buildings
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT * FROM floodloss.buildings
    WHERE collection_id = collection AND (all_buildings OR residential IS NOT false)
$$;

-- Whether a loss is ever lower than the last known one before it, rounding apart.
CREATE OR REPLACE FUNCTION floodloss.ever_falls(losses float8[]) RETURNS boolean
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$
DECLARE
    loss float8;
    highest float8;
BEGIN
    FOREACH loss IN ARRAY losses LOOP
        IF loss < highest * (1 - 1e-6) THEN
            RETURN true;
        END IF;
        highest := greatest(highest, loss);
    END LOOP;
    RETURN false;
END $$;

-- One end of a total's interval. `variance` is the total's if its buildings were independent.
-- `ends` has log(end / total) where the fourth root of log(1 + variance / total²) is 0, 1/32, … 2.
CREATE OR REPLACE FUNCTION floodloss.interval_end(ends float8[], total float8, variance float8) RETURNS float8
LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE AS $$
    SELECT total * exp(ends[below + 1] + (place - below) * (ends[below + 2] - ends[below + 1]))
    FROM least(32 * ln(1 + coalesce(variance / nullif(total * total, 0), 0)) ^ 0.25, 64) AS place,
         least(floor(place)::integer, 63) AS below
$$;

-- An attribute as a model's predictor: blank is missing, and the code 2.0 is the code 2.
CREATE OR REPLACE FUNCTION floodloss.attribute_text(attributes jsonb, name text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT CASE WHEN jsonb_typeof(attributes -> name) = 'number' THEN trim_scale((attributes -> name)::numeric)::text
                ELSE nullif(trim(attributes ->> name), '')
           END
$$;
