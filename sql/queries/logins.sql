-- name: privileges
SELECT rolsuper OR rolcreaterole AS may_create_roles FROM pg_roles WHERE rolname = current_user;

-- name: create
CALL create_reader(%(role)s, %(verifier)s);
UPDATE installation SET reader_role = %(role)s, reader_password = %(password)s;

-- name: grant
CALL grant_reader(%(role)s);

-- name: configure_reader
-- First column: whether this login sees more than a reader should.
SELECT has_schema_privilege('floodloss', 'USAGE'),
       set_config('search_path', concat_ws(', ', 'report', nullif(current_setting('search_path'), '')), true),
       set_config('cursor_tuple_fraction', '1', true),
       set_config('floodloss.only_survey', %s, true),
       set_config('jit', 'off', true);

-- name: list
SELECT name, created_at FROM live_logins ORDER BY name;

-- name: lock
SELECT name FROM logins JOIN live_logins USING (name) WHERE name = %(name)s FOR UPDATE OF logins;

-- name: role
SELECT rolname FROM pg_roles WHERE rolname = %(name)s;

-- name: create_personal
CALL create_personal_reader(%(name)s, %(verifier)s);
INSERT INTO logins (name, role_oid) SELECT rolname, oid::bigint FROM pg_roles WHERE rolname = %(name)s
ON CONFLICT (name) DO UPDATE SET role_oid = excluded.role_oid;

-- name: grant_to_people
-- For the views that a new version adds.
DO $$
DECLARE
    login text;
BEGIN
    FOR login IN SELECT name FROM live_logins LOOP
        CALL grant_reader(login);
    END LOOP;
END $$;

-- name: delete
DELETE FROM logins WHERE name = %(name)s;
CALL drop_reader(%(name)s);
