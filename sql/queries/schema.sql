-- name: configure_session
-- Find our tables first, and PostGIS wherever it is installed. JIT only slows PostGIS calls.
SELECT set_config('search_path', concat_ws(', ', 'floodloss', nullif(current_setting('search_path'), '')), false),
       set_config('jit', 'off', false),
       set_config('client_min_messages', 'warning', false);
-- A client that is killed or cut off must not keep its locks, nor its query running.
SET tcp_keepalives_idle = 15;
SET tcp_keepalives_interval = 5;
SET tcp_keepalives_count = 3;
SELECT set_config(name, '500', false) FROM (VALUES ('client_connection_check_interval')) AS setting (name)
WHERE current_setting(name, true) IS NOT NULL AND version() ~ 'linux';

-- name: reserve_name
CALL reserve_name(%(kind)s, %(name)s);

-- name: lock
-- One migration at a time.
SELECT pg_advisory_lock(hashtext('floodloss migrate'));

-- name: limit_waiting
-- Give up rather than wait for ever behind an open reader.
SET lock_timeout = '60s';

-- name: prepare
-- What Alembic needs before it starts.
CREATE EXTENSION IF NOT EXISTS postgis SCHEMA public;
CREATE EXTENSION IF NOT EXISTS unaccent SCHEMA public;
CREATE SCHEMA IF NOT EXISTS floodloss;
CREATE SCHEMA IF NOT EXISTS floodloss_partitions;
CREATE SCHEMA IF NOT EXISTS report;
CREATE SCHEMA IF NOT EXISTS datasets;

-- name: taken
-- Readers get all that these two hold, so they must not be somebody else's.
SELECT nspname AS name FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace
WHERE nspname IN ('report', 'datasets') AND to_regclass('floodloss.installation') IS NULL LIMIT 1;

-- name: exists
SELECT to_regclass('floodloss.installation') IS NOT NULL AS found;

-- name: installation
SELECT fingerprint, reader_role, reader_password FROM installation;

-- name: stamp
INSERT INTO installation (fingerprint) VALUES (%(fingerprint)s)
ON CONFLICT (single) DO UPDATE SET fingerprint = excluded.fingerprint;

-- name: requirements
SELECT current_setting('server_version_num')::integer / 10000 AS major,
       current_setting('server_encoding') AS encoding,
       quote_ident(current_database()) AS database,
       quote_ident(current_user) AS login,
       has_database_privilege(current_database(), 'CREATE') AS may_create,
       has_database_privilege(current_database(), 'TEMPORARY') AS may_use_temporary;

-- name: missing_extensions
-- A trusted one takes only the CREATE privilege.
SELECT name, version IS NOT NULL AS is_available,
       trusted OR current_setting('is_superuser')::boolean AS may_create
FROM unnest(ARRAY['postgis', 'unaccent']) AS name
LEFT JOIN pg_available_extensions USING (name)
LEFT JOIN (SELECT name, version, trusted FROM pg_available_extension_versions) AS each USING (name)
WHERE installed_version IS NULL AND version IS NOT DISTINCT FROM default_version;

-- name: geos
SELECT postgis_geos_version() AS version;

-- name: type_names
SELECT format_type(oid, NULL) AS type
FROM unnest(%(oids)s::oid[]) WITH ORDINALITY AS wanted (oid, position)
ORDER BY position;

-- name: create_local_database
CREATE DATABASE floodloss;

-- name: local_database
SELECT FROM pg_database WHERE datname = 'floodloss';
