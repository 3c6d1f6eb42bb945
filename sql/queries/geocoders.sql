-- name: forget_expired
DELETE FROM geocoder_answers WHERE expires_at < now();

-- name: answers
SELECT question, houses FROM geocoder_answers WHERE survey_id = %(survey)s AND server = %(server)s;

-- name: remember
INSERT INTO geocoder_answers (survey_id, server, question, houses, expires_at)
VALUES (%(survey)s, %(server)s, %(question)s, %(houses)s, now() + %(keep_days)s::int * interval '1 day')
ON CONFLICT DO NOTHING;

-- name: take_turn
INSERT INTO geocoder_turns AS turns (host, last_at) VALUES (%(host)s, clock_timestamp())
ON CONFLICT (host) DO UPDATE
SET last_at = greatest(turns.last_at + %(interval_s)s * interval '1 second', clock_timestamp())
RETURNING greatest(extract(epoch FROM last_at - clock_timestamp()), 0)::float8 AS wait_s;
