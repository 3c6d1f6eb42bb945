-- What a building's own tag says of it being a dwelling; NULL where it says nothing ("yes").
CREATE OR REPLACE FUNCTION floodloss.residential_by_tag(tag text) RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT CASE
        WHEN tag IN (
            'apartments', 'bungalow', 'cabin', 'detached', 'dormitory', 'dwelling_house', 'farm',
            'ger', 'house', 'houseboat', 'residential', 'semi', 'semidetached_house',
            'static_caravan', 'stilt_house', 'terrace', 'terraced_house', 'trullo', 'villa'
        ) THEN true
        WHEN tag IN (
            'agricultural', 'allotment_house', 'barn', 'boathouse', 'bridge', 'bunker', 'carport',
            'cathedral', 'chapel', 'church', 'civic', 'college', 'commercial', 'container',
            'cowshed', 'digester', 'education', 'factory', 'farm_auxiliary', 'fire_station',
            'garage', 'garages', 'government', 'grandstand', 'greenhouse', 'hangar', 'hospital',
            'hotel', 'hut', 'industrial', 'kindergarten', 'kiosk', 'manufacture', 'medical',
            'mosque', 'museum', 'office', 'outbuilding', 'parking', 'pavilion', 'public',
            'religious', 'retail', 'riding_hall', 'roof', 'ruins', 'school', 'service', 'shed',
            'shrine', 'silo', 'sports_centre', 'sports_hall', 'stable', 'stadium', 'storage_tank',
            'sty', 'supermarket', 'synagogue', 'temple', 'toilets', 'tower', 'train_station',
            'transformer_tower', 'transportation', 'university', 'warehouse', 'water_tower'
        ) THEN false
    END
$$;

-- The same for the land use around it.
CREATE OR REPLACE FUNCTION floodloss.residential_by_landuse(landuse text) RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT CASE
        WHEN landuse = 'residential' THEN true
        WHEN landuse IN (
            'allotments', 'cemetery', 'commercial', 'garages', 'industrial', 'railway', 'retail'
        ) THEN false
    END
$$;
