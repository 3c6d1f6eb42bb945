"""How an uploaded survey would be read, also while it cannot be loaded yet."""

import tomllib
from contextlib import suppress
from pathlib import Path

from floodloss.db import Database, Row
from floodloss.errors import BadInput
from floodloss.ingest import tables
from floodloss.ingest.survey import headers, surveys
from floodloss.ingest.survey.mapping import Mapping
from floodloss.predictors import is_personal
from floodloss.uploads import store
from floodloss.uploads.operations import LoadSurvey


def survey(db: Database, request: LoadSurvey) -> Row:
    """A dry run. What would stop the load is its `fault`, beside the columns to put right."""
    drafts = [""]
    trial = request.model_copy(update={"dry_run": True})
    with store.fetched(db, request.upload) as path:
        try:
            found = surveys.load(db, path, trial, lambda _: None, drafts.append) | {"fault": None}
        except BadInput as error:
            fault = str(error).replace(f"{path.parent}/", "")
            found = {"fault": fault, "columns": _as_typed(path, request.mapping)}
    return found | {"mapping": tomllib.loads(drafts[-1])}


def _as_typed(path: Path, mapping: Mapping) -> list[Row]:
    columns = []
    with suppress(BadInput):  # The fault is in the file as a whole, and has been told.
        table = tables.read(path, mapping, lambda names: headers.is_header(names, mapping))
        for header, cells in table.cells.items():
            first = None if is_personal(header) else cells.first_valid_index()
            example = None if first is None else cells[first]
            columns.append(
                {"column": header, "missing": int(cells.isna().sum()), "example": example}
            )
    return columns
