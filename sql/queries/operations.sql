-- name: create
INSERT INTO operations (job_id, request, upload_ids) VALUES (%(id)s, %(request)s, %(uploads)s::bigint[]);

-- name: begin
UPDATE operations SET step = NULL, fault = NULL WHERE job_id = %(id)s RETURNING request;

-- name: step
UPDATE operations SET step = %(step)s FROM jobs
WHERE job_id = %(id)s AND jobs.id = job_id AND finished_at IS NULL;

-- name: finish
UPDATE operations SET step = NULL, result = %(result)s WHERE job_id = %(id)s;

-- name: fail
UPDATE operations SET fault = %(fault)s WHERE job_id = %(id)s;

-- name: details
SELECT job_id, step, result, fault FROM operations WHERE job_id = ANY(%(ids)s::bigint[]);
