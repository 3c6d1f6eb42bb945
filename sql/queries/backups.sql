-- name: schemas
-- Ours, and people's own: those of this login, and those with a view on one of ours.
WITH own AS (
    SELECT oid FROM pg_namespace WHERE nspname IN ('floodloss', 'floodloss_partitions', 'report', 'datasets')
), relations AS (
    SELECT oid, relnamespace, relkind FROM pg_class
    WHERE relkind IN ('r', 'p', 'v', 'm', 'S')
      AND oid NOT IN (SELECT objid FROM pg_depend WHERE deptype = 'e' AND classid = 'pg_class'::regclass)
), built_on_ours AS (
    SELECT its_view.relnamespace AS oid
    FROM pg_depend
    JOIN pg_rewrite ON pg_rewrite.oid = objid AND classid = 'pg_rewrite'::regclass
    JOIN pg_class AS its_view ON its_view.oid = ev_class
    JOIN pg_class AS used ON used.oid = refobjid AND refclassid = 'pg_class'::regclass
    WHERE used.relnamespace IN (SELECT oid FROM own)
)
SELECT nspname AS name,
       oid IN (SELECT oid FROM own)
       OR nspname <> 'public'
          AND (nspowner = quote_ident(current_user)::regrole OR oid IN (SELECT oid FROM built_on_ours))
          AND has_schema_privilege(oid, 'USAGE')
          AND NOT EXISTS (
              SELECT FROM relations WHERE relnamespace = pg_namespace.oid AND NOT has_table_privilege(oid, 'SELECT')
          ) AS is_included
FROM pg_namespace
WHERE nspname !~ '^(pg_|information_schema$)'
  AND (oid IN (SELECT oid FROM own) OR oid IN (SELECT relnamespace FROM relations))
ORDER BY 1;

-- name: occupied
-- Those of these schemas that hold anything. Our own views, bookkeeping and sign-in links do not count.
SELECT nspname AS name FROM pg_namespace JOIN pg_proc ON pronamespace = pg_namespace.oid
WHERE nspname = ANY(%(schemas)s) AND nspname NOT IN ('floodloss', 'report')
UNION
SELECT nspname FROM pg_namespace JOIN pg_class ON relnamespace = pg_namespace.oid
WHERE nspname = ANY(%(schemas)s) AND CASE
    WHEN nspname NOT IN ('floodloss', 'report') THEN true
    WHEN relkind IN ('v', 'm', 'f') THEN nspname || '.' || relname <> ALL(%(our_views)s)
    WHEN relkind <> 'r' OR relname IN ('installation', 'floodloss_revision', 'workers', 'logins') THEN false
    ELSE query_to_xml(format(
        'SELECT FROM %%s AS stored WHERE %%L <> ''tokens'' OR to_jsonb(stored) ->> ''expires_at'' IS NULL LIMIT 1',
        pg_class.oid::regclass, relname
    ), false, true, '')::text <> ''
END
ORDER BY 1;

-- name: dependants
-- What lies outside these schemas, and would be dropped with them.
SELECT DISTINCT coalesce(ev_class::regclass::text, it.identity) AS name
FROM pg_depend
LEFT JOIN pg_rewrite ON pg_rewrite.oid = objid AND classid = 'pg_rewrite'::regclass
LEFT JOIN pg_trigger ON pg_trigger.oid = objid AND classid = 'pg_trigger'::regclass
LEFT JOIN pg_attrdef ON pg_attrdef.oid = objid AND classid = 'pg_attrdef'::regclass
LEFT JOIN pg_class ON pg_class.oid = coalesce(ev_class, tgrelid, adrelid),
     pg_identify_object(classid, objid, objsubid) AS it,
     pg_identify_object(refclassid, refobjid, 0) AS used,
     (SELECT array_agg(quote_ident(name)) FROM unnest(%(schemas)s::text[]) AS name) AS dropped (schemas)
WHERE deptype = 'n' AND used.schema = ANY(schemas)
  AND coalesce(relnamespace::regnamespace::text, it.schema) <> ALL(schemas)
UNION
SELECT 'the extension ' || extname FROM pg_extension JOIN pg_namespace ON pg_namespace.oid = extnamespace
WHERE nspname = ANY(%(schemas)s)
ORDER BY 1;

-- name: begin_restore
-- This and the next are for psql, around the backup's own script. Logins belong to the server,
-- not to the backup, so those that it has now stay in use.
BEGIN;
SET client_min_messages = warning;
SET lock_timeout = '60s';
CREATE TEMPORARY TABLE kept_reader AS SELECT reader_role, reader_password FROM floodloss.installation;
CREATE TEMPORARY TABLE kept_logins AS SELECT name, role_oid, created_at FROM floodloss.logins;
DROP SCHEMA IF EXISTS {schemas} CASCADE;

-- name: end_restore
UPDATE floodloss.installation SET (reader_role, reader_password) = (TABLE pg_temp.kept_reader);
-- Readers get their grants from the migration that follows. If that never ends, nothing may take
-- this schema for a current one.
UPDATE floodloss.installation SET fingerprint = fingerprint || '-restored';
INSERT INTO floodloss.logins (name, role_oid, created_at) TABLE pg_temp.kept_logins
ON CONFLICT (name) DO UPDATE SET role_oid = excluded.role_oid;
DELETE FROM floodloss.workers;
UPDATE floodloss.units SET status = 'queued', leased_until = NULL WHERE status = 'running';
COMMIT;

-- name: analyse
ANALYZE;
