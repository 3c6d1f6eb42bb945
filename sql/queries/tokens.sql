-- name: create
INSERT INTO tokens (sha256, role, label) VALUES (%(sha256)s, %(role)s, %(label)s)
RETURNING id, role, label;

-- name: role
SELECT role FROM tokens WHERE sha256 = %(sha256)s AND revoked_at IS NULL;

-- name: list
SELECT id, role, label, created_at, revoked_at FROM tokens ORDER BY id;

-- name: revoke
UPDATE tokens SET revoked_at = coalesce(revoked_at, now()) WHERE id = %(id)s;
