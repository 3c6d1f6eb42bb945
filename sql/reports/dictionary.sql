-- Every column of every report view, with its type and meaning.
SELECT relname::text AS view, attname::text AS column, format_type(atttypid, NULL) AS type,
       col_description(attrelid, attnum) AS meaning
FROM pg_class
JOIN pg_attribute ON attrelid = pg_class.oid
WHERE relnamespace = 'report'::regnamespace AND attnum > 0
ORDER BY relname, attnum
