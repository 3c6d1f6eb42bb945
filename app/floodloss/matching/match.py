"""Giving each observation a building: by a correction, its position or its address."""

from pydantic import Field

from floodloss.db import Database, Row
from floodloss.errors import BadInput
from floodloss.matching import flood, geocoding, remote
from floodloss.requests import Name, Progress, Request

FEWEST_ROUNDED = 5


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
    houses, requests = (
        _ask(db, request, request.geocoder, progress) if request.geocoder else ([], 0)
    )
    with db.transaction():
        scope = _begin(db, request)
        if _offline(db, request, scope, progress) and houses:
            geocoding.among_answers(db, scope, houses)
        db.run("matching.analyse")
        if request.flood_extent:
            progress("measuring distances to the flood")
            flood.set_aside_far(db, request.flood_extent, scope)
        summary = request.model_dump(mode="json") | db.one("matching.quality", **scope)
        summary["geocoder_requests"] = requests
        summary["methods"] = db.rows("matching.methods", **scope)
        summary["funnel"] = db.rows("surveys.funnel", name=request.survey)
    db.run("buildings.drop_unused")
    return summary


def _ask(
    db: Database, request: Match, geocoder: remote.Geocoder, progress: Progress
) -> tuple[list[Row], int]:
    """Find the questions in a trial match, and ask them outside any transaction.

    So nothing is locked for hours, and an interrupted run keeps its answers.
    """
    with db.transaction(force_rollback=True):
        scope = _begin(db, request)
        questions = db.rows("geocoding.questions") if _offline(db, request, scope, progress) else []
    return remote.look_up(db, scope["survey"], questions, geocoder, progress)


def _begin(db: Database, request: Match) -> Row:
    """Lock the survey and the buildings, and read the flood. Returns the queries' parameters."""
    scope = {
        "survey": db.named("surveys", "survey", request.survey)["id"],
        "collection": db.named("buildings", "building collection", request.buildings)["id"],
        "buffer_m": request.buffer_m,
        "all_buildings": request.all_buildings,
    }
    if request.flood_extent:
        flood.stage(db, request.flood_extent)
    return scope


def _offline(db: Database, request: Match, scope: Row, progress: Progress) -> bool:
    """Match with what the database holds. Returns whether any address was looked up."""
    found = db.one("matching.locatable", **scope)
    _check_locatable(found, request)
    progress("matching positions")
    for step in ("begin", "by_correction", "by_position"):
        db.run(f"matching.{step}", **scope)
    if found["rounded"] >= max(FEWEST_ROUNDED, found["positions"] / 2):
        _check_rounded(found["rounded"], db.one("matching.rounded_inside", **scope), request)
    if found["addresses"]:
        progress("looking up addresses")
        geocoding.in_collection(db, scope)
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


def _check_rounded(rounded: int, found: Row, request: Match) -> None:
    """Rounded positions find buildings by chance. Exact ones that happen to be round hit theirs."""
    if found["inside"] < 0.8 * rounded:
        raise BadInput(
            f"{rounded:,} positions of survey {request.survey!r} are rounded to three decimals or "
            "fewer, about 100 m, so they cannot tell one building from another. Load exact "
            "positions, or `ignore` these columns in a --mapping file to match by address."
        )
