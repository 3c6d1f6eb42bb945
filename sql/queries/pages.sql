-- name: narrowed
SELECT * FROM (
{rows}
) AS rows
WHERE {where}
