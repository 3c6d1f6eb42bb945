CREATE OR REPLACE VIEW report.surveys AS
SELECT surveys.name AS survey,
       (SELECT count(*) FROM floodloss.observations WHERE survey_id = surveys.id) AS observations,
       (SELECT count(*) FROM floodloss.set_aside WHERE survey_id = surveys.id) AS set_aside,
       collections.name AS matched_to, buffer_m, columns,
       surveys.synthetic OR coalesce(collections.synthetic, false) AS synthetic, surveys.created_at
FROM floodloss.surveys
LEFT JOIN floodloss.collections ON collections.id = collection_id;
COMMENT ON VIEW report.surveys IS 'Each survey, its size, and the buildings it was last matched to.';

CREATE OR REPLACE VIEW report.observations AS
SELECT surveys.name AS survey, record_id, event, coalesce(region, around.names[1]) AS region,
       flood_type, depth_m, loss_ratio,
       observations.attributes, matches.source_id, distance_m AS match_distance_m,
       area, perimeter, degr_comp, pa_ratio, shape_index, frac_dim_ind, rad_gyras, lin_seg_ind, bound_ratio,
       depth_above_floor_m, floor_height_m, loss, value,
       ST_X(placed.geom) AS lon, ST_Y(placed.geom) AS lat, placed.geom,
       collections.name AS collection, method AS match_method, candidates AS match_candidates,
       reason AS unmatched_reason,
       surveys.synthetic OR coalesce(collections.synthetic, false) AS synthetic,
       CASE WHEN region IS NULL OR region = ANY(around.names) THEN around.names
            ELSE region || around.names
       END AS regions,
       approximate AS match_approximate, doubt AS match_doubt
FROM floodloss.observations
JOIN floodloss.surveys ON surveys.id = survey_id
LEFT JOIN floodloss.collections ON collections.id = surveys.collection_id
LEFT JOIN floodloss.matches ON observation_id = observations.id
CROSS JOIN LATERAL (
    SELECT coalesce(CASE WHEN matches.source_id IS NOT NULL THEN matches.geom END, observations.geom) AS geom
) AS placed
LEFT JOIN floodloss.buildings
       ON (buildings.collection_id, buildings.source_id) = (matches.collection_id, matches.source_id)
-- The loaded regions around it, from the smallest to the largest.
LEFT JOIN LATERAL (
    SELECT array_agg(name ORDER BY area_km2, name) AS names FROM floodloss.regions
    WHERE id IN (
        SELECT region_id FROM floodloss.region_pieces AS piece
        WHERE ST_Intersects(piece.geom, placed.geom)
    )
) AS around ON true
-- Unset, except while floodloss finds out which surveys a dataset's query draws on.
WHERE coalesce(current_setting('floodloss.only_survey', true), '') IN ('', surveys.name);
COMMENT ON VIEW report.observations IS 'Each usable survey record, with the building it matched, if any.';

CREATE OR REPLACE VIEW report.attrition AS
WITH fates AS (
    SELECT survey_id, 'load' AS step, reason FROM floodloss.set_aside
    UNION ALL
    SELECT survey_id, CASE WHEN far_from_flood THEN 'flood' ELSE 'match' END,
           CASE WHEN observation_id IS NULL THEN 'it was loaded or corrected after the last match' ELSE reason END
    FROM floodloss.observations LEFT JOIN floodloss.matches ON observation_id = observations.id
), counted AS (
    SELECT survey_id, step, reason, count(*) AS records FROM fates GROUP BY 1, 2, 3
)
SELECT surveys.name AS survey, steps.step,
       (total.records - sum(coalesce(counted.records, 0)) OVER funnel)::bigint AS kept,
       coalesce(counted.records, 0) AS dropped, counted.reason,
       row_number() OVER funnel AS position
FROM floodloss.surveys
JOIN (SELECT survey_id, sum(records) AS records FROM counted GROUP BY 1) AS total ON survey_id = surveys.id
JOIN (VALUES (1, 'read'), (2, 'load'), (3, 'match'), (4, 'flood')) AS steps (rank, step)
  ON rank < 3 OR collection_id IS NOT NULL
LEFT JOIN counted ON (counted.survey_id, counted.step) = (surveys.id, steps.step) AND reason IS NOT NULL
WHERE steps.step <> 'flood' OR counted.records IS NOT NULL
WINDOW funnel AS (PARTITION BY surveys.name ORDER BY rank, counted.records DESC, counted.reason);
COMMENT ON VIEW report.attrition IS 'The funnel from the rows of a survey file to matched observations.';
