"""Finding, describing and deleting hazards."""

from floodloss.db import Database, Row
from floodloss.errors import BadInput

DEPTH = "depth_m"


def find(db: Database, name: str) -> Row:
    """The hazard, with its `rasters` by quantity."""
    hazard = db.named("hazards", "hazard", name)
    rasters = db.rows("hazards.rasters", id=hazard["id"])
    return hazard | {"rasters": {raster["quantity"]: raster for raster in rasters}}


def describe(db: Database, name: str) -> Row:
    hazard = db.named("hazards", "hazard", name)
    return db.one("hazards.describe", name=name) | {"settings": hazard["settings"]}


def delete(db: Database, name: str) -> None:
    with db.transaction():
        db.reserve("hazard", name)
        hazard = db.named("hazards", "hazard", name)
        if users := [row["name"] for row in db.rows("hazards.assessments", id=hazard["id"])]:
            raise BadInput(
                f"These assessments rest on hazard {name!r}: {', '.join(users)}. "
                "Delete them first. A new map can take another name instead."
            )
        db.run("hazards.delete", id=hazard["id"])
