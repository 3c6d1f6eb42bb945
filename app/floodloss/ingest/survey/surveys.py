"""Loading, describing and deleting surveys."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Literal, Self

from pydantic import model_validator

from floodloss.columns import Column
from floodloss.db import Database, Row
from floodloss.errors import BadInput
from floodloss.ingest import tables
from floodloss.ingest.faults import Faults
from floodloss.ingest.survey import headers, nfip, preview, reading, storing
from floodloss.ingest.survey.mapping import Mapping
from floodloss.requests import Name, Progress, Request


class LoadSurvey(Request):
    name: Name
    mapping: Mapping = Mapping()
    preset: Literal["nfip"] | None = None
    mode: Literal["new", "replace", "append", "correct"] = "new"
    depth_from: Name | None = None
    """A hazard, for the records that have no depth."""
    depth_under: Name | None = None
    """The building collection under whose footprints that hazard is sampled."""
    depth_at_point: bool = False
    synthetic: bool = False
    dry_run: bool = False

    @model_validator(mode="after")
    def _preset_stands_alone(self) -> Self:
        mapping = self.mapping
        if self.preset and (mapping.columns or mapping.depth_unit or mapping.loss_unit):
            raise ValueError("--preset sets the columns and their units: leave those options out")
        if self.depth_from and (self.preset or self.mode == "correct"):
            raise ValueError("--depth-from cannot be used with --preset or --correct")
        if bool(self.depth_from) != bool(self.depth_under) + self.depth_at_point:
            raise ValueError(
                "--depth-from goes with either --depth-under BUILDINGS, for the deepest water "
                "under each footprint, as assessments take it, or --depth-at-point"
            )
        return self


def load(
    db: Database,
    path: Path,
    request: LoadSurvey,
    progress: Progress,
    keep_draft: Callable[[str], object] = lambda _: None,
) -> Row:
    """Load a file in one transaction. `keep_draft` is given a mapping that describes it."""
    progress("reading the file")
    table, mapping, faults = _open(path, request)
    sources = headers.sources(table.cells, mapping)
    keep_draft(preview.draft(sources, mapping, None))
    if request.mode != "correct":
        reading.require_depth_and_loss(sources, mapping, bool(request.depth_from))
    elif not any(source.name == "record_id" for source in sources):
        raise BadInput("--correct finds records by their record_id, and the file has none.")

    with db.transaction(force_rollback=request.dry_run):
        survey = _survey_to_fill(db, request)
        files = [*survey["files"], _identify(path, survey, request)]
        earlier = [Column(**column) for column in survey["columns"]]
        records = reading.read(table, sources, mapping, faults, earlier, survey["rows"])
        keep_draft(preview.draft(sources, mapping, records))
        described = preview.columns(sources, records)
        notes = list(nfip.NOTES) if request.preset else []
        if request.depth_from:
            from floodloss.ingest.hazard import survey_depths  # numba takes a second to import.

            records, notes, synthetic = survey_depths.fill(
                db, request.depth_from, records, faults, request.depth_under
            )
            request = request.model_copy(update={"synthetic": request.synthetic or synthetic})

        if request.mode == "correct":
            records = storing.take_for_correction(db, survey["id"], records, table.cells.columns)
        elif request.mode == "append":
            storing.refuse_known_ids(db, survey["id"], records.standard["record_id"])
        records = replace(records, standard=reading.complete(records.standard, faults))
        _refuse_if_useless(faults, request)

        progress("storing observations")
        storing.add(db, survey["id"], records, table.cells, faults, path.name)
        # A column with no values has no type yet: a later file may give it one.
        filled = [c for c in records.columns.values() if records.attributes[c.name].notna().any()]
        columns = {column.name: column for column in (*earlier, *filled)}
        db.run(
            "surveys.describe",
            id=survey["id"],
            files=json.dumps(files),
            columns=json.dumps([column.model_dump() for column in columns.values()]),
            synthetic=request.synthetic,
        )
        summary = describe(db, request.name)
    if survey["collection_id"]:
        notes.append("The survey was matched before. Match it again to take in these records.")
    return summary | {"columns": described, "notes": notes, "dry_run": request.dry_run}


def describe(db: Database, name: str) -> Row:
    survey = db.named("surveys", "survey", name)
    return {
        **{key: survey[key] for key in ("name", "synthetic", "observations", "set_aside")},
        "funnel": db.rows("surveys.funnel", name=name),
        "columns": survey["columns"],
    }


def delete(db: Database, name: str) -> None:
    """Datasets made from the survey hold their own copy, and stay."""
    with db.transaction():
        db.reserve("survey", name)
        db.run("surveys.delete", id=db.named("surveys", "survey", name)["id"])
    db.run("buildings.drop_unused")


def _open(path: Path, request: LoadSurvey) -> tuple[tables.Table, Mapping, Faults]:
    mapping = request.mapping

    def is_header(names: list[str]) -> bool:
        return nfip.is_header(names) if request.preset else headers.is_header(names, mapping)

    table = tables.read(path, mapping, is_header)
    faults = Faults(table.cells.index)
    reading.set_aside_non_records(table, faults)
    if request.preset:
        return *nfip.prepare(table, mapping, faults), faults
    return table, mapping, faults


def _survey_to_fill(db: Database, request: LoadSurvey) -> Row:
    if request.mode in ("new", "replace"):
        if not request.dry_run:
            db.reserve("survey", request.name)  # Additions and corrections only take turns.
        created = db.first("surveys.create", name=request.name)
        if not created and request.mode == "new":
            raise BadInput(
                f"A survey named {request.name!r} exists. Add --replace, --append or --correct."
            )
    survey = db.named("surveys", "survey", request.name)
    if request.mode == "replace":
        db.run("surveys.empty", id=survey["id"])
        survey = db.named("surveys", "survey", request.name)
    return survey | {"rows": survey["observations"] + survey["set_aside"]}


def _identify(path: Path, survey: Row, request: LoadSurvey) -> Row:
    with path.open("rb") as file:
        sha256 = hashlib.file_digest(file, "sha256").hexdigest()
    if request.mode == "append" and any(file["sha256"] == sha256 for file in survey["files"]):
        raise BadInput(f"Survey {request.name!r} already holds the records of {path.name}.")
    return {"name": path.name, "sha256": sha256}


def _refuse_if_useless(faults: Faults, request: LoadSurvey) -> None:
    reasons = faults.reasons.dropna()
    if request.mode == "correct" and len(reasons):
        # Setting the row aside would throw away the record that it was to correct.
        raise BadInput(f"Nothing was corrected. In row {reasons.index[0]}, {reasons.iloc[0]}.")
    if not faults.sound.any():
        raise BadInput(f"No row can be used. In row {reasons.index[0]}, {reasons.iloc[0]}.")
