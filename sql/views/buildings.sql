CREATE OR REPLACE VIEW report.buildings AS
SELECT collections.name AS collection, source_id, residential,
       area, perimeter, degr_comp, pa_ratio, shape_index, frac_dim_ind, rad_gyras, lin_seg_ind, bound_ratio,
       geom, residential_rule, attributes, synthetic
FROM floodloss.buildings
JOIN floodloss.collections ON collections.id = collection_id AND is_current;
COMMENT ON VIEW report.buildings IS 'Each building of each collection, with its footprint measures in metres.';

CREATE OR REPLACE VIEW report.rejected_buildings AS
SELECT collections.name AS collection, source_id, reason
FROM floodloss.rejected_buildings
JOIN floodloss.collections ON collections.id = collection_id AND is_current;
COMMENT ON VIEW report.rejected_buildings IS 'Objects of a building file that were not loaded, and why.';
