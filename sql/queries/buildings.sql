-- name: list
SELECT name, buildings, source, synthetic, created_at FROM collections WHERE is_current ORDER BY name;

-- name: lock
-- Keeps this version from being dropped until the transaction ends.
SELECT id, name, buildings, synthetic FROM collections WHERE name = %(name)s AND is_current FOR KEY SHARE;

-- name: retire
UPDATE collections SET is_current = false WHERE name = %(name)s AND is_current;

-- name: create
INSERT INTO collections (name, is_current, source, synthetic)
VALUES (%(name)s, true, %(source)s, %(synthetic)s)
ON CONFLICT DO NOTHING
RETURNING id;

-- name: drop_unused
CALL drop_unused_buildings();

-- name: matched_surveys
SELECT surveys.name FROM surveys JOIN collections ON collections.id = surveys.collection_id
WHERE collections.name = %(name)s ORDER BY 1;

-- name: assessments
SELECT assessments.name FROM assessments JOIN collections ON collections.id = collection_id
WHERE collections.name = %(name)s ORDER BY 1;

-- name: classes
SELECT class.*
FROM collections, jsonb_to_recordset(classes) AS class (residential boolean, rule text, buildings bigint)
WHERE id = %(id)s ORDER BY 1 DESC NULLS LAST, 3 DESC, 2;

-- name: rejections
SELECT reason, count(*) AS objects FROM rejected_buildings WHERE collection_id = %(id)s
GROUP BY 1 ORDER BY 2 DESC, 1;
