"""A user's word on a record: this building, this place, or none. Every later match obeys it."""

from pathlib import Path

import pandas as pd
from psycopg.types.json import Jsonb

from floodloss.db import Database, Row
from floodloss.errors import BadInput
from floodloss.ingest.tables import TableOptions
from floodloss.matching import edits
from floodloss.requests import Name

MARGIN_DEGREES = 0.01


class LoadCorrections(TableOptions):
    survey: Name


def load(db: Database, path: Path, request: LoadCorrections) -> Row:
    """Store all of a file's corrections, or none. They replace earlier ones of the same records."""
    rows = edits.read(path, request.survey, request)
    changes = rows[rows["exclude"] | rows["source_id"].notna() | rows["lon"].notna()]
    if changes.empty:
        raise BadInput(
            f"{path.name} holds no corrections. Fill source_id or exclude, or move a point."
        )
    with db.transaction():
        survey = db.named("surveys", "survey", request.survey)
        if not survey["collection_id"]:
            raise BadInput(f"Survey {request.survey!r} has no match to correct. Match it first.")
        _check(db, survey, changes)
        given = changes.astype(object).where(changes.notna(), None).to_dict("records")
        ids = {"survey": survey["id"], "collection": survey["collection_id"]}
        db.run("corrections.store", **ids, rows=Jsonb(given))
        db.run("corrections.unmatch", **ids, ids=changes["record_id"].tolist())
    return {
        "survey": request.survey,
        "buildings": int(changes["source_id"].count()),
        "positions": int(changes["lon"].count()),
        "exclusions": int(changes["exclude"].sum()),
        "unchanged": len(rows) - len(changes),
    }


def delete(db: Database, survey: str, record_ids: list[str] | None) -> int:
    """Delete the corrections of these records, or all the survey's. Returns how many."""
    with db.transaction():
        survey_id = db.named("surveys", "survey", survey)["id"]
        rows = db.rows("corrections.delete", survey=survey_id, ids=record_ids)
        deleted = [row["record_id"] for row in rows]
        if unknown := sorted(set(record_ids or ()) - set(deleted)):
            raise BadInput(f"Record {unknown[0]!r} has no correction.")
        db.run("corrections.unmatch", survey=survey_id, ids=deleted)
    return len(deleted)


def _check(db: Database, survey: Row, changes: pd.DataFrame) -> None:
    records, buildings = changes["record_id"], changes["source_id"].dropna()
    known = db.rows("surveys.known_ids", id=survey["id"], ids=records.tolist())
    edits.refuse(
        ~records.isin([row["record_id"] for row in known]), records, "is no record of this survey"
    )
    collection = survey["collection_id"]
    known = db.rows("corrections.known_buildings", collection=collection, ids=buildings.tolist())
    edits.refuse(
        ~buildings.isin([row["source_id"] for row in known]),
        buildings,
        "is not among the buildings that the survey is matched to",
    )
    box = db.one("corrections.extent", collection=collection)
    points = changes.dropna(subset="lon")
    for name, low, high in (("lon", "west", "east"), ("lat", "south", "north")):
        edits.refuse(
            ~points[name].between(box[low] - MARGIN_DEGREES, box[high] + MARGIN_DEGREES),
            points[name],
            "is far from all buildings. Give lon and lat in degrees, and not swapped",
        )
