-- Keep others from changing what has this name until the transaction ends, or fail at once.
-- The row is never committed, but its key blocks an equal one. Readers could take an advisory lock.
CREATE OR REPLACE PROCEDURE floodloss.reserve_name(its_kind text, its_name text)
LANGUAGE sql SET lock_timeout = '50ms' AS $$
    INSERT INTO floodloss.reserved_names VALUES (its_kind, its_name);
    DELETE FROM floodloss.reserved_names WHERE (kind, name) = (its_kind, its_name);
$$;
