"""Loading, describing and deleting building collections."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Literal

import shapely
from pydantic import Field

from floodloss import limits
from floodloss.db import Database, Row
from floodloss.errors import BadInput
from floodloss.ingest import osm
from floodloss.ingest.staged import Staged
from floodloss.requests import Name, Progress, Request

LEAST_DWELLING_M2 = 30

Lon = Annotated[float, Field(ge=-180, le=180)]
Lat = Annotated[float, Field(ge=-90, le=90)]


class LoadBuildings(Request):
    name: Name
    residential: Literal["default", "landuse"] = "default"
    bbox: tuple[Lon, Lat, Lon, Lat] | None = None
    region: str | None = None
    crs: str | None = None
    layer: str | None = None
    id_column: str | None = None
    replace: bool = False
    synthetic: bool = False


def load(db: Database, path: Path, request: LoadBuildings, progress: Progress) -> Row:
    """Fill a new version of the collection and move the name to it, in one transaction."""
    is_osm = path.name.lower().endswith(osm.SUFFIXES)
    objects = _read(path, request, is_osm)
    area = _area(db, request)
    with db.transaction():
        db.reserve("building collection", request.name)
        if request.replace:
            db.run("buildings.retire", name=request.name)
        new = db.first("buildings.create", source=path.name, **request.model_dump())
        if new is None:
            raise BadInput(f"Buildings named {request.name!r} exist. To swap them, add --replace.")
        db.run("load_buildings.begin")
        db.copy_rows("load_buildings.copy", _vetted(objects, progress))
        db.run("load_buildings.analyse")
        notes = _settle_ids(db, request, is_osm)
        if area:
            outside = db.one("load_buildings.keep_within", area=area)["buildings"]
            notes.append(f"{outside:,} buildings lie outside the chosen area, and were not loaded.")
        landuse_only = request.residential == "landuse"
        progress("measuring footprints")
        db.run("load_buildings.classify", landuse_only=landuse_only)
        db.run(
            "load_buildings.measure",
            id=new["id"],
            landuse_only=landuse_only,
            least_dwelling_m2=LEAST_DWELLING_M2,
        )
        progress("indexing")
        db.run("load_buildings.store", id=new["id"])
        db.run("load_buildings.end", id=new["id"])
        summary = describe(db, request.name)
        if not summary["buildings"]:
            why = "".join(f" {row['objects']:,}: {row['reason']}." for row in summary["reasons"])
            raise BadInput(f"{path.name} gives no buildings.{why} {' '.join(notes)}".strip())
    db.run("buildings.drop_unused")
    notes += [
        f"Survey {survey!r} stays matched to the earlier buildings until you match it again."
        for survey in _matched_surveys(db, request.name)
    ]
    return summary | {"notes": notes}


def describe(db: Database, name: str) -> Row:
    collection = db.named("buildings", "building collection", name)
    reasons = db.rows("buildings.rejections", id=collection["id"])
    return {
        "name": name,
        "synthetic": collection["synthetic"],
        "buildings": collection["buildings"],
        "rejected": sum(row["objects"] for row in reasons),
        "classes": db.rows("buildings.classes", id=collection["id"]),
        "reasons": reasons,
    }


def delete(db: Database, name: str) -> None:
    with db.transaction():
        db.reserve("building collection", name)
        db.named("buildings", "building collection", name)
        if surveys := _matched_surveys(db, name):
            raise BadInput(f"These surveys are matched to {name!r}: {', '.join(surveys)}.")
        if resting := db.rows("buildings.assessments", name=name):
            names = ", ".join(row["name"] for row in resting)
            raise BadInput(f"Assessments rest on buildings {name!r}: {names}. Delete them first.")
        db.run("buildings.retire", name=name)
    db.run("buildings.drop_unused")


def _matched_surveys(db: Database, name: str) -> list[str]:
    return [row["name"] for row in db.rows("buildings.matched_surveys", name=name)]


def _read(path: Path, request: LoadBuildings, is_osm: bool) -> Iterator[Staged]:
    if is_osm:
        if request.crs or request.layer or request.id_column:
            raise BadInput("--crs, --layer and --id-column do not apply to OpenStreetMap files.")
        return osm.read(path)
    if request.residential == "landuse":
        raise BadInput("--residential landuse needs an OpenStreetMap file, which has land use.")
    from floodloss.ingest import footprints  # GDAL takes a second to import.

    return footprints.read(path, request.crs, request.layer, request.id_column)


def _area(db: Database, request: LoadBuildings) -> str | None:
    """The area that limits the load, as hex WKB."""
    if request.region and request.bbox:
        raise BadInput("Give --bbox or --region, not both.")
    if request.region:
        return str(db.named("regions", "region", request.region)["geom"])
    if not request.bbox:
        return None
    west, south, east, north = request.bbox
    if south >= north or 0 <= west - east <= 180:
        raise BadInput("--bbox is west,south,east,north.")
    spans = [(west, east)] if west < east else [(west, 180), (-180, east)]
    return str(shapely.MultiPolygon([shapely.box(w, south, e, north) for w, e in spans]).wkb_hex)


def _vetted(objects: Iterator[Staged], progress: Progress) -> Iterator[Staged]:
    progress("reading the file")
    most_digits = 32 * limits.VERTICES  # A vertex has 32 hex digits.
    for count, item in enumerate(objects, start=1):
        if count % 20_000 == 0:
            progress(f"reading the file: {count:,} objects")
        yield _within_limits(item) if item.geom and len(item.geom) > most_digits else item


def _within_limits(item: Staged) -> Staged:
    """Repairing an outline takes up to the square of its length."""
    vertices = shapely.get_num_coordinates(shapely.from_wkb(item.geom))
    if item.kind == "building" and vertices > limits.VERTICES:
        return item._replace(geom=None, reason=f"it has over {limits.VERTICES:,} vertices")
    return item


def _settle_ids(db: Database, request: LoadBuildings, is_osm: bool) -> list[str]:
    """Give each building an id of its own. Returns notes for the user."""
    if not (repeated := db.first("load_buildings.repeated_id")):
        return []
    if is_osm:
        db.run("load_buildings.reject_repeats")
        return []
    if request.id_column:
        fault = "has gaps" if (found := repeated["source_id"]) is None else f"repeats {found!r}"
        raise BadInput(f"Column {request.id_column!r} {fault}. Choose another --id-column.")
    db.run("load_buildings.number_ids")
    return [
        "No column of unique ids was found (see --id-column), so buildings are numbered from 1."
    ]
