-- The nine measures and the land-use join, as an analyst would write them in one statement.
CREATE TABLE public.peer_measured AS
SELECT osm_type, osm_id, a AS area, p AS perimeter, 4 * pi() * a / p ^ 2 AS degr_comp, p / a AS pa_ratio,
       p / (4 * sqrt(a)) AS shape_index, 2 * ln(p / 4) / nullif(ln(a), 0) AS frac_dim_ind,
       (SELECT avg(ST_Distance(geom, centre)) FROM ST_DumpPoints(shape) WHERE path[cardinality(path)] > 1) AS rad_gyras,
       greatest(l, w) / least(l, w) AS lin_seg_ind, l * w / a AS bound_ratio,
       EXISTS (
           SELECT FROM public.peer_landuse AS land
           WHERE land.tags ->> 'landuse' = 'residential' AND ST_Intersects(land.geom, inside)
       ) AS residential
FROM public.peer_buildings AS building,
     ST_Transform(building.geom, 32601 + floor((ST_XMin(building.geom) + 180) / 6)::integer) AS utm,
     ST_Translate(utm, -ST_XMin(utm), -ST_YMin(utm)) AS shape,
     ST_Area(shape) AS a, ST_Perimeter(shape) AS p, ST_Centroid(shape) AS centre,
     ST_PointOnSurface(building.geom) AS inside,
     ST_ExteriorRing(ST_OrientedEnvelope(shape)) AS ring,
     ST_Distance(ST_PointN(ring, 1), ST_PointN(ring, 2)) AS l,
     ST_Distance(ST_PointN(ring, 2), ST_PointN(ring, 3)) AS w;
