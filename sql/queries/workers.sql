-- name: beat
DELETE FROM workers WHERE seen_at < now() - interval '1 day';
INSERT INTO workers (host, pid, backend_pid, slots, version, seen_at, expires_at)
VALUES (%(host)s, %(pid)s, pg_backend_pid(), %(slots)s, %(version)s, now(), now() + make_interval(secs => %(lease_s)s))
ON CONFLICT (host, pid) DO UPDATE
SET (backend_pid, slots, version, seen_at, expires_at)
  = (excluded.backend_pid, excluded.slots, excluded.version, excluded.seen_at, excluded.expires_at);

-- name: list
SELECT * FROM live_workers ORDER BY host, pid;
