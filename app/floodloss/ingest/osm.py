"""Buildings, land use and address points from an OpenStreetMap file.

Ways are read in a pass of their own, and outlines are closed in SQL. So the
file may be in any order, and an object that is broken or clipped is reported, not dropped.
"""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import osmium
import shapely
from osmium.filter import KeyFilter

from floodloss import scratch
from floodloss.errors import BadInput, Failure
from floodloss.ingest import overpass
from floodloss.ingest.staged import Staged, Tags, not_a_building
from floodloss.settings import cores

SUFFIXES = (".pbf", ".osm", ".osm.gz", ".osm.bz2")
KEPT_TAGS = ("building", "building:levels", "building:material", "height", "start_date")
CLIPPED = "some of its nodes or ways are not in the file"

Drafts = dict[int, tuple[float, float]]
"""Nodes that were drawn in an editor. Their ids are negative, which libosmium does not index."""

_wkb = osmium.geom.WKBFactory()


@dataclass(frozen=True)
class _Relation:
    id: int
    tags: dict[str, str]
    ways: list[int]
    outer_ways: list[int]


class _Member(NamedTuple):
    tags: dict[str, str]
    line: str | None
    fault: str | None


def read(path: Path) -> Iterator[Staged]:
    with scratch.folder() as folder:
        source = path.absolute()
        try:
            if overpass.is_export(path):
                overpass.flatten(path, source := folder / "flat.osm")
            # On disk, so that the system can take its memory back when it needs to.
            store = osmium.index.create_map(f"sparse_file_array,{folder}/nodes")
            yield from _objects(source, store)
        except (RuntimeError, ValueError, SyntaxError, osmium.InvalidLocationError) as error:
            if "resize file" in str(error):
                raise Failure(
                    f"{folder.parent} has no room for the positions of the nodes. Make room, or "
                    "set TMPDIR to another folder."
                ) from error
            raise BadInput(f"{path.name} is not a sound OpenStreetMap file: {error}") from error


def _objects(path: Path, store: osmium.index.LocationTable) -> Iterator[Staged]:
    locations = osmium.NodeLocationsForWays(store)
    locations.ignore_errors()
    # libosmium knows only suffixes in lower case.
    file = osmium.io.File(path, next(s for s in SUFFIXES if path.name.lower().endswith(s))[1:])
    decoders = osmium.io.ThreadPool(cores())  # By default it leaves two cores idle.

    def scan(entities: osmium.osm.osm_entity_bits, *handlers: Any) -> Iterator[Any]:
        with osmium.io.Reader(file, entities, thread_pool=decoders) as reader:
            yield from osmium.OsmFileIterator(reader, *handlers)

    @cache
    def drafts() -> Drafts:
        return {node.id: (node.lon, node.lat) for node in scan(osmium.osm.NODE) if node.id < 0}

    relations = []
    addressed = KeyFilter("addr:housenumber")
    addressed.enable_for(osmium.osm.NODE)
    for item in scan(osmium.osm.NODE | osmium.osm.RELATION, locations, addressed):
        if item.is_relation():
            relations += _area_relation(item)
        elif item.location.valid():
            point = _wkb.create_point(item)
            yield Staged("address", None, None, None, *_address(item.tags), point, None)

    wanted = {way for relation in relations for way in relation.ways}
    members = {}
    for way in scan(osmium.osm.WAY, locations):
        number, tags = way.id, way.tags
        if number in wanted:
            members[number] = _Member(dict(tags), *_line(way, drafts))
        elif "building" in tags or "landuse" in tags:
            line, fault = _line(way, drafts)
            if area := _area(f"way/{number}", tags, line, fault):
                yield area
    yield from filter(None, _relations(relations, members))


def _area_relation(relation: osmium.osm.Relation) -> list[_Relation]:
    tags = relation.tags
    if tags.get("type") not in ("multipolygon", "boundary"):
        return []
    if not ("building" in tags or "landuse" in tags or len(tags) == 1):
        return []
    roles = {member.ref: member.role for member in relation.members if member.type == "w"}
    outer = [way for way, role in roles.items() if role != "inner"]
    return [_Relation(relation.id, dict(tags), list(roles), outer)]


def _relations(relations: list[_Relation], members: dict[int, _Member]) -> Iterator[Staged | None]:
    """The relations, then those of their ways that are buildings or land use in their own right."""
    outlines: set[int] = set()
    for relation in relations:
        outer = next((members[way].tags for way in relation.outer_ways if way in members), {})
        if len(relation.tags) == 1:  # An obsolete style, with the tags on the outer way.
            tags = outer
        else:
            tags = {key: outer[key] for key in outer if key.startswith("addr:")} | relation.tags
        lines = [members[way].line if way in members else None for way in relation.ways]
        if lines and all(lines):
            geom, fault = shapely.multilinestrings(shapely.from_wkb(lines)).wkb_hex, None
            if tags.get("building", "no") != "no":
                outlines.update(relation.outer_ways)
        else:
            geom, fault = None, CLIPPED
        yield _area(f"relation/{relation.id}", tags, geom, fault)
    for way, (tags, line, fault) in members.items():
        fault = "it is an outline of a building relation" if way in outlines else fault
        yield _area(f"way/{way}", tags, line, fault)


def _line(way: osmium.osm.Way, drafts: Callable[[], Drafts]) -> tuple[str | None, str | None]:
    """The way as hex WKB, or the reason why it has no shape."""
    try:
        return _wkb.create_linestring(way), None
    except (RuntimeError, osmium.InvalidLocationError):
        corners = [
            (node.lon, node.lat)
            if node.location.valid()
            else node.ref < 0 and drafts().get(node.ref)
            for node in way.nodes
        ]
    if not all(corners):
        return None, CLIPPED
    if len(set(corners)) < 2:
        return None, "it has no area"
    return shapely.LineString(corners).wkb_hex, None


def _area(source_id: str, tags: Tags, geom: str | None, fault: str | None) -> Staged | None:
    if building := tags.get("building"):
        attributes = _attributes(*map(tags.get, KEPT_TAGS))
        reason = not_a_building(building, tags) or fault
        return Staged("building", source_id, building, attributes, *_address(tags), geom, reason)
    if geom and (landuse := tags.get("landuse")):
        return Staged("landuse", source_id, landuse, None, None, None, None, None, geom, None)
    return None


@lru_cache(maxsize=4096)
def _attributes(*values: str | None) -> str:
    return json.dumps({tag: value for tag, value in zip(KEPT_TAGS, values, strict=True) if value})


def _address(tags: Tags) -> tuple[str | None, str | None, str | None, str | None]:
    if not (number := tags.get("addr:housenumber")):
        return None, None, None, None
    street = tags.get("addr:street") or tags.get("addr:place")
    return street, number, tags.get("addr:postcode"), tags.get("addr:city")
