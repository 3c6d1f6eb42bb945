"""Giving each observation a building: by a correction, its position or its address."""

from pydantic import Field

from floodloss.db import Database, Row
from floodloss.errors import BadInput
from floodloss.matching import flood, geocoding, remote
from floodloss.requests import Name, Progress, Request


class Match(Request):
    survey: Name
    buildings: Name
    buffer_m: float = Field(default=5, ge=0, le=500)
    all_buildings: bool = False
    flood_extent: flood.Extent | None = None
    geocoder: remote.Geocoder | None = None


def match(db: Database, request: Match, progress: Progress) -> Row:
    """Give each observation a building or the reason for none, replacing any earlier match."""
    db.run("geocoders.forget_expired")
    houses: list[Row] = []
    requests = 0
    if request.geocoder:
        # A trial finds the questions. They are asked outside any transaction, so that nothing is
        # locked for hours and an interrupted run keeps its answers.
        with db.transaction(force_rollback=True):
            ids = _lock(db, request)
            if request.flood_extent:
                flood.stage(db, request.flood_extent)
            questions = (
                db.rows("geocoding.questions") if _offline(db, request, ids, progress) else []
            )
        houses, requests = remote.look_up(db, ids["survey"], questions, request.geocoder, progress)
    with db.transaction():
        ids = _lock(db, request)
        if request.flood_extent:
            flood.stage(db, request.flood_extent)
        if _offline(db, request, ids, progress) and houses:
            geocoding.among_answers(db, ids["collection"], request.buffer_m, houses)
        db.run("matching.analyse")
        if request.flood_extent:
            progress("measuring distances to the flood")
            flood.set_aside_far(db, request.flood_extent, ids)
        summary = request.model_dump(mode="json") | db.one("matching.quality", **ids)
        summary["geocoder_requests"] = requests
        summary["methods"] = db.rows("matching.methods", **ids)
        summary["funnel"] = db.rows("surveys.funnel", name=request.survey)
    db.run("buildings.drop_unused")
    return summary


def _lock(db: Database, request: Match) -> Row:
    return {
        "survey": db.named("surveys", "survey", request.survey)["id"],
        "collection": db.named("buildings", "building collection", request.buildings)["id"],
    }


def _offline(db: Database, request: Match, ids: Row, progress: Progress) -> bool:
    """Match with what the database holds. Returns whether any address was looked up."""
    found = db.one("matching.locatable", **ids)
    _check_locatable(found, request)
    progress("matching positions")
    for step in ("begin", "by_correction", "by_position"):
        db.run(
            f"matching.{step}",
            **ids,
            buffer_m=request.buffer_m,
            all_buildings=request.all_buildings,
        )
    if found["addresses"]:
        progress("looking up addresses")
        geocoding.in_collection(db, ids["survey"], ids["collection"], request.buffer_m)
    return bool(found["addresses"])


def _check_locatable(found: Row, request: Match) -> None:
    if not (found["positions"] or found["addresses"] or found["corrections"]):
        raise BadInput(f"Survey {request.survey!r} has no positions or addresses to match.")
    if found["inside_if_swapped"] > 2 * found["inside"]:
        raise BadInput(
            f"The lon and lat of survey {request.survey!r} look swapped: {found['inside']:,} "
            f"points lie among the buildings, and {found['inside_if_swapped']:,} would. Exchange "
            "the two columns' `name` in a --mapping file, and load it again with --replace."
        )
