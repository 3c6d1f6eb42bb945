CREATE OR REPLACE VIEW report.assessments AS
SELECT assessments.name AS assessment, job_id, status, collections.name AS collection, model, sampling,
       given_damage, sums.buildings, left_out,
       ead, ead_low, ead_high, ead_convention, ead_incomplete, ead_falling,
       settings ->> 'currency' AS currency, (settings ->> 'price_year')::integer AS price_year,
       settings ->> 'basis' AS basis, settings, inputs, version, assessments.synthetic, jobs.created_at
FROM floodloss.assessments
JOIN floodloss.jobs ON jobs.id = job_id
JOIN floodloss.collections ON collections.id = collection_id
JOIN (
    SELECT job_id, max(buildings) AS buildings, sum(ead_weight * loss) AS ead,
           sum(ead_weight * loss_low) AS ead_low, sum(ead_weight * loss_high) AS ead_high
    FROM floodloss.assessed_hazards GROUP BY 1
) AS sums USING (job_id);
COMMENT ON VIEW report.assessments IS 'Each assessment, its expected annual damage (ead), and all that is needed to repeat it.';

-- Results show only once their assessment has succeeded: half a town must not pass for the whole.
CREATE OR REPLACE VIEW floodloss.assessed AS
SELECT assessed_hazards.id AS assessed_id, job_id, collection_id,
       assessments.name AS assessment, hazards.name AS hazard, return_period, ead_weight, ead_convention,
       given_damage, assessments.settings ->> 'currency' AS currency, assessments.synthetic,
       sampling, low_ends, high_ends
FROM floodloss.assessed_hazards
JOIN floodloss.assessments USING (job_id)
JOIN floodloss.jobs ON jobs.id = job_id AND status = 'succeeded'
JOIN floodloss.hazards ON hazards.id = hazard_id;

CREATE OR REPLACE VIEW report.losses AS
SELECT losses.id, assessment, hazard, losses.source_id, exposure, depth_m, wet_fraction,
       ratio_mean, ratio_p05, ratio_p50, ratio_p95, applicable, loss, geom,
       value, known_fraction, return_period, residential, given_damage, currency, synthetic
FROM floodloss.assessed
JOIN floodloss.losses USING (assessed_id)
LEFT JOIN floodloss.buildings
       ON (buildings.collection_id, buildings.source_id) = (assessed.collection_id, losses.source_id);
COMMENT ON VIEW report.losses IS 'Each building on each flood map of each assessment. An unknown loss is NULL.';

CREATE OR REPLACE VIEW report.loss_totals AS
SELECT assessment, hazard, return_period, buildings, wet, dry, no_data, value_exposed,
       loss, loss_low, loss_high, loss_not_applicable, loss_barely_wet,
       not_applicable, partly_known, no_value, assessed.ead_weight, given_damage, currency, synthetic
FROM floodloss.assessed JOIN floodloss.assessed_hazards ON id = assessed_id;
COMMENT ON VIEW report.loss_totals IS 'The sum of the known losses on each flood map, with its 90% interval.';

CREATE OR REPLACE VIEW report.annual_losses AS
SELECT id, assessment, annual.source_id, ead, ead_at_least, falls, geom, given_damage, currency, synthetic
FROM (
    SELECT min(losses.id) AS id, assessment, collection_id, source_id, given_damage, currency, synthetic,
           CASE WHEN count(loss) = count(*) THEN sum(ead_weight * loss) END AS ead,
           sum(ead_weight * loss) AS ead_at_least,
           floodloss.ever_falls(array_agg(loss ORDER BY return_period)) AS falls
    FROM floodloss.assessed JOIN floodloss.losses USING (assessed_id)
    WHERE ead_weight IS NOT NULL
    GROUP BY assessment, collection_id, source_id, given_damage, currency, synthetic
) AS annual
LEFT JOIN floodloss.buildings
       ON (buildings.collection_id, buildings.source_id) = (annual.collection_id, annual.source_id);
COMMENT ON VIEW report.annual_losses IS 'Expected annual damage (ead) of each building; NULL if its loss on some map is unknown.';

CREATE OR REPLACE VIEW report.region_losses AS
SELECT assessed_id << 32 | regions.id AS id, assessment, hazard, return_period, regions.name AS region,
       buildings, wet, dry, no_data, loss_unknown, value_exposed, loss, loss_not_applicable,
       regions.geom, ead_weight, given_damage, currency, synthetic,
       floodloss.interval_end(low_ends, loss, variance) AS loss_low,
       CASE WHEN high_ends IS NOT NULL AND loss IS NOT NULL
            THEN least(floodloss.interval_end(high_ends, loss, variance), ceiling)
       END AS loss_high
FROM floodloss.assessed
JOIN floodloss.region_sums USING (assessed_id)
JOIN floodloss.regions ON regions.id = region_id;
COMMENT ON VIEW report.region_losses IS 'The sum of the known losses in each region, on each flood map, with its 90% interval.';

CREATE OR REPLACE VIEW report.region_annual_losses AS
SELECT id, assessment, region, buildings, ead, complete, geom, given_damage, currency, synthetic, ead_low, ead_high
FROM (
    SELECT min(id) AS id, assessment, region, buildings, sum(ead_weight * loss) AS ead,
           sum(ead_weight * loss_low) AS ead_low, sum(ead_weight * loss_high) AS ead_high,
           max(loss_unknown) = 0 AS complete, given_damage, currency, synthetic
    FROM report.region_losses WHERE ead_weight IS NOT NULL
    GROUP BY assessment, region, buildings, given_damage, currency, synthetic
) AS annual
JOIN (SELECT name AS region, geom FROM floodloss.regions) AS regions USING (region);
COMMENT ON VIEW report.region_annual_losses IS 'Expected annual damage (ead) in each region; a lower bound unless it is complete.';
