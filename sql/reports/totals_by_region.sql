-- Each assessment's loss in each region, on each flood map. Regions may nest, so do not add them up.
SELECT assessment, hazard, return_period, region, buildings, wet, loss_unknown, value_exposed, loss,
       loss_not_applicable / nullif(loss, 0) AS share_not_applicable, currency, given_damage, synthetic
FROM report.region_losses
ORDER BY assessment, return_period, hazard, loss DESC NULLS LAST, region
