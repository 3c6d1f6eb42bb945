-- name: configure_session
-- Find our tables first, and PostGIS wherever it is installed. JIT only slows PostGIS calls.
SELECT set_config('search_path', concat_ws(', ', 'floodloss', nullif(current_setting('search_path'), '')), false),
       set_config('jit', 'off', false),
       set_config('client_min_messages', 'warning', false);

-- name: lock
-- One migration at a time; and give up rather than wait for ever behind an open reader.
SET lock_timeout = '60s';
SELECT pg_advisory_lock(hashtext('floodloss migrate'));

-- name: prepare
-- What Alembic needs before it starts.
CREATE EXTENSION IF NOT EXISTS postgis SCHEMA public;
CREATE EXTENSION IF NOT EXISTS unaccent SCHEMA public;
CREATE SCHEMA IF NOT EXISTS floodloss;
CREATE SCHEMA IF NOT EXISTS floodloss_partitions;
CREATE SCHEMA IF NOT EXISTS report;
CREATE SCHEMA IF NOT EXISTS datasets;

-- name: exists
SELECT to_regclass('floodloss.installation') IS NOT NULL AS found;

-- name: installation
SELECT fingerprint, reader_role, reader_password FROM installation;

-- name: stamp
INSERT INTO installation (fingerprint) VALUES (%(fingerprint)s)
ON CONFLICT (single) DO UPDATE SET fingerprint = excluded.fingerprint;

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
