CREATE OR REPLACE VIEW report.regions AS
SELECT name AS region, area_km2, geom FROM floodloss.regions;
COMMENT ON VIEW report.regions IS 'Each loaded region. Regions may nest and overlap.';
