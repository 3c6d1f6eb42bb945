-- name: beat
DELETE FROM workers WHERE seen_at < now() - interval '1 day';
INSERT INTO workers (host, pid, backend_pid, slots, version, seen_at)
VALUES (%(host)s, %(pid)s, pg_backend_pid(), %(slots)s, %(version)s, now())
ON CONFLICT (host, pid) DO UPDATE
SET backend_pid = excluded.backend_pid, slots = excluded.slots, version = excluded.version, seen_at = excluded.seen_at;

-- name: list
-- A killed worker's connection closes at once. One that is cut off misses its beats.
SELECT host, pid, slots, version, seen_at FROM workers
WHERE backend_pid IN (SELECT pid FROM pg_stat_activity) AND seen_at > now() - interval '15 seconds'
ORDER BY host, pid;
