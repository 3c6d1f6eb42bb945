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
