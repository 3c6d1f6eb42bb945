-- name: create
INSERT INTO uploads (name, bytes) VALUES (%(name)s, %(bytes)s) RETURNING *;

-- name: copy_in
COPY upload_chunks (upload_id, position, data) FROM STDIN (FORMAT binary);

-- name: copy_out
COPY (SELECT data FROM upload_chunks WHERE upload_id = %(id)s ORDER BY position) TO STDOUT (FORMAT binary);

-- name: list
SELECT * FROM uploads ORDER BY id DESC;

-- name: lock
SELECT * FROM uploads WHERE id = %(id)s FOR KEY SHARE;

-- name: waiting_jobs
SELECT id FROM jobs JOIN operations ON job_id = id
WHERE finished_at IS NULL AND %(id)s = ANY(upload_ids) ORDER BY id;

-- name: delete
DELETE FROM uploads WHERE id = %(id)s;

-- name: expire
-- They may hold addresses. One goes once it has been loaded, or after a day, unless a job waits for it.
DELETE FROM uploads WHERE id IN (
    SELECT id FROM uploads
    WHERE coalesce((
        SELECT bool_and(finished_at IS NOT NULL) AND (
            uploads.created_at < now() - interval '1 day'
            OR bool_or(status = 'succeeded' AND result ->> 'dry_run' IS DISTINCT FROM 'true')
        )
        FROM operations JOIN jobs ON jobs.id = job_id
        WHERE uploads.id = ANY(upload_ids)
    ), created_at < now() - interval '1 day')
    FOR UPDATE SKIP LOCKED
);

-- name: geopackage_tables
-- This and the next two are for SQLite.
SELECT name FROM sqlite_master WHERE lower(type) IN ('table', 'view');

-- name: geopackage_probe
SELECT * FROM "{table}" LIMIT 0;

-- name: geopackage_systems
SELECT * FROM gpkg_spatial_ref_sys;
