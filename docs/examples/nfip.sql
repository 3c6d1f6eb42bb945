SELECT record_id, event, region, flood_type, loss_ratio, depth_m, value,
       attributes ->> 'numberOfFloorsInTheInsuredBuilding' AS floors,
       attributes ->> 'basementEnclosureCrawlspaceType' AS basement,
       attributes -> 'elevatedBuildingIndicator' AS elevated,
       attributes -> 'postFIRMConstructionIndicator' AS post_firm,
       attributes ->> 'causeOfDamage' AS cause,
       attributes ->> 'zone' AS zone
FROM report.observations
WHERE survey = 'nfip'
  AND attributes ->> 'occupancyType' IN ('1', '11')
  AND value BETWEEN 1e4 AND 1e7
  AND depth_m >= 0
