"""Vector tiles: footprints from near, squares of their means from afar, and survey points."""

import math
from dataclasses import dataclass
from typing import Self

from psycopg import sql
from pydantic import Field, model_validator

from floodloss.db import Database, Row
from floodloss.db.queries import query
from floodloss.errors import BadInput, unknown
from floodloss.reporting.assessment.summary import NO_ANNUAL
from floodloss.requests import Request

MOST_FOOTPRINTS = 8000
"""In one tile."""
MAX_ZOOM = 16
FIELDS = {
    "footprints": {"source_id": "String", "value": "Number"},
    "squares": {"buildings": "Number", "value": "Number"},
}
SURVEY_FIELDS = {
    "points": {
        **dict.fromkeys(("record_id", "source_id", "fate"), "String"),
        "loss_ratio": "Number",
    },
    "matches": {"record_id": "String"},
}


class Tile(Request):
    z: int = Field(ge=0, le=22)
    x: int = Field(ge=0)
    y: int = Field(ge=0)

    @model_validator(mode="after")
    def _is_on_earth(self) -> Self:
        if max(self.x, self.y) >= 2**self.z:
            raise ValueError(f"at zoom {self.z}, x and y are below {2**self.z}")
        return self

    def box(self) -> str:
        """Its outline in degrees, as two corners."""

        def corner(x: int, y: int) -> str:
            lat = math.degrees(math.atan(math.sinh(math.pi * (1 - 2 * y / 2**self.z))))
            return f"{x / 2**self.z * 360 - 180} {lat}"

        return f"SRID=4326;LINESTRING({corner(self.x, self.y + 1)}, {corner(self.x + 1, self.y)})"


@dataclass(frozen=True)
class Layer:
    """Footprints that never change, each with a value."""

    key: str
    features: sql.Composed
    """A query for their `source_id`, `geom` and `value`."""
    collection_id: int | None = None
    job_id: int | None = None


def buildings(db: Database, collection: str, measure: str) -> Layer:
    found = db.named("buildings", "building collection", collection)["id"]
    column = sql.Identifier("is_residential" if measure == "residential" else measure)
    features = sql.SQL(query("maps.buildings")).format(id=found, measure=column)
    return Layer(f"buildings/{found}/{measure}", features, collection_id=found)


def losses(db: Database, assessment: str, hazard: str | None, measure: str) -> Layer:
    """Of one flood map, or with the measure `ead` of them all."""
    if not (maps := {row["hazard"]: row for row in db.rows("maps.assessed", name=assessment)}):
        db.named("assessments", "assessment", assessment)
        raise BadInput(f"Assessment {assessment!r} has no results yet.")
    if (hazard is None) != (measure == "ead"):
        raise BadInput("Give a hazard, unless the measure is ead, which covers all of them.")
    if not (chosen := maps.get(hazard or next(iter(maps)))):
        raise unknown("hazard", str(hazard), maps)
    if measure == "ead" and chosen["ead_weight"] is None:
        raise BadInput(f"Assessment {assessment!r} {NO_ANNUAL}")
    features = sql.SQL(query("maps.annual_losses" if measure == "ead" else "maps.losses")).format(
        measure=sql.Identifier(measure),
        ids=[row["assessed_id"] for row in maps.values()],
        weights=[row["ead_weight"] for row in maps.values()],
        **chosen,
    )
    return Layer(f"losses/{chosen['assessed_id']}/{measure}", features, job_id=chosen["job_id"])


def describe(db: Database, layer: Layer) -> Row:
    """Its `bounds`, the `breaks` between classes of colour, and the `detail_zoom` of footprints."""
    summary = _overview(db, layer)["summary"]
    breaks = sorted({float(f"{value:.3g}") for value in summary.pop("quantiles") or ()})
    return {
        **summary,
        "bounds": summary["bounds"] if summary["buildings"] else None,
        "breaks": breaks,
    }


def draw(db: Database, layer: Layer, tile: Tile) -> bytes:
    overview = _overview(db, layer)
    if tile.z < overview["summary"]["detail_zoom"]:
        return bytes(db.one("maps.squares", id=overview["id"], **tile.model_dump())["tile"])
    statement = sql.SQL(query("maps.footprints")).format(features=layer.features, box=tile.box())
    return bytes(db.execute(statement).fetchall()[0]["tile"])


def describe_survey(db: Database, survey: str) -> Row:
    found = db.one("maps.survey_bounds", survey=survey)
    if not found["points"]:
        db.named("surveys", "survey", survey)
    return found | {"bounds": found["bounds"] if found["points"] else None}


def draw_survey(db: Database, survey: str, tile: Tile) -> bytes:
    found = db.one("maps.survey", survey=survey, box=tile.box(), spacing=32, **tile.model_dump())
    return bytes(found["tile"])


def _overview(db: Database, layer: Layer) -> Row:
    if found := db.first("maps.find_overview", layer=layer.key):
        return found
    with db.transaction():
        owners = {"collection_id": layer.collection_id, "job_id": layer.job_id}
        if new := db.first("maps.claim_overview", layer=layer.key, **owners):
            making = sql.SQL(query("maps.make_overview"))
            db.execute(making.format(id=new["id"], features=layer.features, most=MOST_FOOTPRINTS))
    return db.one("maps.find_overview", layer=layer.key)
