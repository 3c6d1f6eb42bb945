-- name: list
SELECT assessment AS name, status, collection, model, buildings, ead, synthetic, created_at
FROM report.assessments ORDER BY 1;

-- name: lock
SELECT * FROM assessments WHERE name = %(name)s FOR KEY SHARE;

-- name: of_job
SELECT * FROM assessments WHERE job_id = %(id)s;

-- name: describe
SELECT * FROM report.assessments WHERE assessment = %(name)s;

-- name: count
SELECT count(*) AS buildings FROM covered(%(collection_id)s, %(all_buildings)s);

-- name: attributes
SELECT DISTINCT jsonb_object_keys(attributes) AS name FROM buildings WHERE collection_id = %(collection_id)s;

-- name: check_attribute
SELECT count(*) AS buildings,
       count(*) FILTER (WHERE fits) AS readable, count(*) FILTER (WHERE NOT fits) AS unreadable,
       min(text) FILTER (WHERE NOT fits) AS example, min(number) AS lowest, max(number) AS highest
FROM (
    SELECT text, text ~* %(pattern)s AS fits
    FROM covered(%(collection_id)s, %(all_buildings)s),
         LATERAL (SELECT attribute_text(attributes, %(attribute)s) AS text OFFSET 0) AS given
    OFFSET 0
) AS cells, LATERAL (SELECT CASE WHEN fits AND %(is_number)s THEN text::float8 END AS number) AS read;

-- name: create
INSERT INTO assessments (
    job_id, name, collection_id, model, model_id, settings, inputs, sampling, given_damage, synthetic,
    left_out, notes, ead_convention
)
VALUES (
    %(job_id)s, %(name)s, %(collection_id)s, %(model)s, %(model_id)s, %(settings)s, %(inputs)s, %(sampling)s,
    %(given_damage)s, %(synthetic)s, %(left_out)s, %(notes)s, %(ead_convention)s
)
ON CONFLICT DO NOTHING
RETURNING job_id;

-- name: add_hazard
INSERT INTO assessed_hazards (job_id, hazard_id, ead_weight) VALUES (%(id)s, %(hazard_id)s, %(weight)s);

-- name: hazards
SELECT id, hazard_id FROM assessed_hazards WHERE job_id = %(id)s ORDER BY id;

-- name: areas
-- Boxes of grid cells with about `size` buildings each: strips of equal count, each cut into equal parts.
WITH cells AS (
    SELECT grid_cell(ST_XMin(box)) AS x, grid_cell(ST_YMin(box)) AS y, count(*) AS buildings
    FROM assessments, covered(collection_id, (settings ->> 'all_buildings')::boolean), Box3D(geom) AS box
    WHERE job_id = %(id)s
    GROUP BY 1, 2
), strips AS (
    SELECT *, ceil(sum(buildings) OVER (ORDER BY y) * ceil(sqrt(sum(buildings) OVER () / %(size)s))
                   / sum(buildings) OVER ()) AS strip
    FROM cells
), parts AS (
    SELECT *, ceil(sum(buildings) OVER (strip ORDER BY x) * ceil(sum(buildings) OVER strip / %(size)s)
                   / sum(buildings) OVER strip) AS part
    FROM strips WINDOW strip AS (PARTITION BY strip)
)
SELECT min(x) AS west, min(y) AS south, max(x) AS east, max(y) AS north,
       (sum(buildings) * %(seconds)s * (SELECT count(*) FROM assessed_hazards WHERE job_id = %(id)s))::float8 AS seconds
FROM parts GROUP BY strip, part ORDER BY sum(buildings) DESC, strip, part;

-- name: buildings
-- Each building belongs to the one area that holds the south-west corner of its bounds.
COPY (
    SELECT source_id, ST_AsBinary(ST_Force2D(ST_CollectionExtract(geom, 3)), 'NDR'),
           CASE WHEN cardinality(%(attributes)s::text[]) > 0 THEN ARRAY(
               SELECT attribute_text(attributes, name) FROM unnest(%(attributes)s::text[]) AS name
           ) END,
           area, perimeter, degr_comp, pa_ratio, shape_index, frac_dim_ind, rad_gyras, lin_seg_ind, bound_ratio
    FROM covered(%(collection_id)s, %(all_buildings)s)
    WHERE geom && grid_box(%(west)s, %(south)s, %(east)s, %(north)s)
      AND grid_cell(ST_XMin(geom)) BETWEEN %(west)s AND %(east)s
      AND grid_cell(ST_YMin(geom)) BETWEEN %(south)s AND %(north)s
    ORDER BY CASE WHEN %(sample)s IS NULL THEN source_id ELSE md5(source_id) END LIMIT %(sample)s
) TO STDOUT (FORMAT binary);

-- name: copy_losses
COPY losses (
    source_id, exposure, depth_m, wet_fraction, known_fraction, ratio_mean, ratio_p05, ratio_p50, ratio_p95,
    ratio_sd, applicable, value, loss, assessed_id
) FROM STDIN (FORMAT csv);

-- name: add_up
-- Returns what the interval of the total is made from. The ceiling is the most that could be lost.
WITH sums AS (
    SELECT count(*) AS buildings,
           count(*) FILTER (WHERE exposure = 'wet') AS wet,
           count(*) FILTER (WHERE exposure = 'dry') AS dry,
           count(*) FILTER (WHERE exposure = 'no_data') AS no_data,
           count(*) FILTER (WHERE exposure = 'wet' AND known_fraction < 1) AS partly_known,
           count(*) FILTER (WHERE exposure = 'wet' AND loss IS NULL) AS no_value,
           count(*) FILTER (WHERE NOT applicable) AS not_applicable,
           coalesce(sum(value) FILTER (WHERE exposure = 'wet'), 0) AS value_exposed,
           sum(loss) AS loss,
           sum(loss * (NOT applicable)::integer) AS loss_not_applicable,
           sum(loss * (wet_fraction < %(barely_wet)s)::integer) AS loss_barely_wet,
           coalesce(sum(value * ratio_sd * value * ratio_sd), 0) AS variance,
           sum(value * CASE WHEN %(is_scaled)s THEN wet_fraction ELSE 1 END) FILTER (WHERE ratio_mean > 0) AS ceiling
    FROM losses WHERE assessed_id = %(id)s
)
UPDATE assessed_hazards
SET buildings = sums.buildings, wet = sums.wet, dry = sums.dry, no_data = sums.no_data,
    partly_known = sums.partly_known, no_value = sums.no_value, not_applicable = sums.not_applicable,
    value_exposed = sums.value_exposed, loss = sums.loss, loss_not_applicable = sums.loss_not_applicable,
    loss_barely_wet = sums.loss_barely_wet
FROM sums WHERE id = %(id)s
RETURNING sums.loss, variance, ceiling;

-- name: set_interval
UPDATE assessed_hazards SET loss_low = %(low)s, loss_high = %(high)s WHERE id = %(id)s;

-- name: set_ends
UPDATE assessments SET low_ends = %(lows)s, high_ends = %(highs)s WHERE job_id = %(id)s;

-- name: check_annual
-- An assessment's maps are numbered in the order of their return periods.
UPDATE assessments SET (ead_incomplete, ead_falling) = (
    SELECT count(*) FILTER (WHERE has_gaps), count(*) FILTER (WHERE falls)
    FROM (
        SELECT count(loss) < count(*) AS has_gaps, ever_falls(array_agg(loss ORDER BY assessed_id)) AS falls
        FROM losses WHERE assessed_id IN (SELECT id FROM assessed_hazards WHERE job_id = %(id)s)
        GROUP BY source_id
    ) AS buildings
)
WHERE job_id = %(id)s;

-- name: losses
SELECT * FROM report.losses WHERE assessment = %(name)s ORDER BY return_period, hazard, source_id;

-- name: totals
SELECT * FROM report.loss_totals WHERE assessment = %(name)s ORDER BY return_period, hazard;

-- name: regions
SELECT * FROM report.region_losses WHERE assessment = %(name)s ORDER BY return_period, hazard, region;

-- name: annual
SELECT * FROM report.annual_losses WHERE assessment = %(name)s ORDER BY source_id;

-- name: annual_regions
SELECT * FROM report.region_annual_losses WHERE assessment = %(name)s ORDER BY region;
