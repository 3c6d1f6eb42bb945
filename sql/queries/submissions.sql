-- name: claim
-- A request with the same key that is under way holds this one up until it has its answer.
INSERT INTO submissions (token_id, key, fingerprint) VALUES (%(token)s, %(key)s, %(fingerprint)s)
ON CONFLICT DO NOTHING;

-- name: find
SELECT fingerprint, answer FROM submissions WHERE (token_id, key) = (%(token)s, %(key)s);

-- name: answer
UPDATE submissions SET answer = %(answer)s WHERE (token_id, key) = (%(token)s, %(key)s);

-- name: forget_old
DELETE FROM submissions WHERE created_at < now() - interval '1 day';
