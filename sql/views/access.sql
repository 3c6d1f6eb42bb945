CREATE OR REPLACE VIEW floodloss.live_tokens AS
SELECT id, sha256, kind, role, label FROM floodloss.tokens AS token
WHERE revoked_at IS NULL AND coalesce(expires_at > now(), true)
  AND NOT EXISTS (SELECT FROM floodloss.tokens WHERE id = token.parent_id AND revoked_at IS NOT NULL);

CREATE OR REPLACE VIEW floodloss.live_logins AS
SELECT name, created_at FROM floodloss.logins JOIN pg_roles ON rolname = name AND oid::bigint = role_oid;
