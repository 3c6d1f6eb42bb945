CREATE OR REPLACE VIEW report.hazards AS
SELECT name AS hazard, return_period, source, width, height, wet_cells,
       width::bigint * height - wet_cells - no_data_cells AS dry_cells, no_data_cells,
       highest AS max_depth_m,
       (SELECT coalesce(sum(length(cells)), 0) FROM floodloss.tiles WHERE raster_id = rasters.id) AS stored_bytes,
       settings, synthetic, created_at
FROM floodloss.hazards
JOIN floodloss.rasters ON hazard_id = hazards.id AND quantity = 'depth_m';
COMMENT ON VIEW report.hazards IS 'Each flood map, with the count of its wet, dry and unknown cells.';
