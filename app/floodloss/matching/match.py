"""The buffer join."""

from pydantic import Field

from floodloss.db import Database, Row
from floodloss.errors import BadInput
from floodloss.requests import Name, Progress, Request


class Match(Request):
    survey: Name
    buildings: Name
    buffer_m: float = Field(default=5, ge=0, le=500)
    all_buildings: bool = False


def match(db: Database, request: Match, progress: Progress) -> Row:
    """Give each observation a building or the reason for none, replacing any earlier match."""
    with db.transaction():
        ids = {
            "survey": db.named("surveys", "survey", request.survey)["id"],
            "collection": db.named("buildings", "building collection", request.buildings)["id"],
        }
        _check_positions(db.one("matching.locatable", **ids), request)
        progress("matching")
        db.run("matching.begin", **ids, buffer_m=request.buffer_m)
        db.run(
            "matching.by_position",
            **ids,
            buffer_m=request.buffer_m,
            all_buildings=request.all_buildings,
        )
        summary = request.model_dump() | db.one("matching.quality", **ids)
        summary["funnel"] = db.rows("surveys.funnel", name=request.survey)
    db.run("buildings.drop_unused")
    return summary


def _check_positions(found: Row, request: Match) -> None:
    if not found["positions"]:
        raise BadInput(f"Survey {request.survey!r} has no positions to match.")
    if found["inside_if_swapped"] > 2 * found["inside"]:
        raise BadInput(
            f"The lon and lat of survey {request.survey!r} look swapped: {found['inside']:,} "
            f"points lie among the buildings, and {found['inside_if_swapped']:,} would. Exchange "
            "the two columns' `name` in a --mapping file, and load it again with --replace."
        )
