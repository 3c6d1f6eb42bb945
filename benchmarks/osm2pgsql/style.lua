-- Buildings, land use and address nodes, with the tags that floodloss keeps.

local KEYS = { 'building', 'building:levels', 'building:material', 'height', 'start_date' }
local ADDRESS = { 'addr:street', 'addr:housenumber', 'addr:postcode', 'addr:city' }

local function define(name, shape)
    return osm2pgsql.define_table({
        name = name,
        ids = { type = 'any', id_column = 'osm_id', type_column = 'osm_type' },
        columns = {
            { column = 'tags', type = 'jsonb' },
            { column = 'geom', type = shape, projection = 4326, not_null = true },
        },
    })
end

local buildings, landuse = define('peer_buildings', 'geometry'), define('peer_landuse', 'geometry')
local addresses = define('peer_addresses', 'point')

local function picked(tags, ...)
    local kept = {}
    for _, keys in ipairs({ ... }) do
        for _, key in ipairs(keys) do kept[key] = tags[key] end
    end
    return kept
end

local function area(object)
    if object.tags.building then
        buildings:insert({ tags = picked(object.tags, KEYS, ADDRESS), geom = object:as_multipolygon() })
    elseif object.tags.landuse then
        landuse:insert({ tags = { landuse = object.tags.landuse }, geom = object:as_multipolygon() })
    end
end

osm2pgsql.process_way = area

function osm2pgsql.process_relation(object)
    if object.tags.type == 'multipolygon' then area(object) end
end

function osm2pgsql.process_node(object)
    if object.tags['addr:housenumber'] then
        addresses:insert({ tags = picked(object.tags, ADDRESS), geom = object:as_point() })
    end
end
