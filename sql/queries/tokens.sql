-- name: create
INSERT INTO tokens (sha256, kind, role, label, parent_id, expires_at)
VALUES (%(sha256)s, %(kind)s, %(role)s, %(label)s, %(parent)s, now() + %(lifetime)s::interval)
RETURNING id, role, label;

-- name: forget_expired
DELETE FROM tokens WHERE expires_at < now();

-- name: holder
SELECT id, role FROM live_tokens WHERE (sha256, kind) = (%(sha256)s, %(kind)s);

-- name: exchange
WITH link AS (
    DELETE FROM tokens
    WHERE id = (SELECT id FROM live_tokens WHERE (sha256, kind) = (%(sha256)s, 'link'))
    RETURNING role, label
)
SELECT role, label, NULL AS parent_id FROM link
UNION ALL
SELECT role, label, id FROM live_tokens WHERE (sha256, kind) = (%(sha256)s, 'token');

-- name: list
SELECT id, kind, role, label, created_at, expires_at, revoked_at FROM tokens
WHERE expires_at IS NULL OR expires_at > now()
ORDER BY id;

-- name: revoke
UPDATE tokens SET revoked_at = coalesce(revoked_at, now()) WHERE %(id)s IN (id, parent_id);

-- name: end_session
DELETE FROM tokens WHERE (sha256, kind) = (%(sha256)s, 'session');
