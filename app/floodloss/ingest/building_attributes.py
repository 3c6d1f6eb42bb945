"""Joining storeys, floor heights or values to loaded buildings, by id or by position."""

from pathlib import Path

import pandas as pd
from pydantic import Field

from floodloss.db import Database, Row
from floodloss.errors import BadInput, unknown
from floodloss.ingest import tables
from floodloss.ingest.faults import Faults
from floodloss.ingest.footprints import ID_COLUMNS
from floodloss.ingest.survey import headers, reading, storing
from floodloss.ingest.survey.mapping import Mapping
from floodloss.requests import Name, Progress, Request
from floodloss.text import key


class LoadAttributes(Request):
    buildings: Name
    mapping: Mapping = Mapping()
    key: str | None = None
    on: str | None = None
    buffer_m: float = Field(default=5, ge=0, le=500)
    replace: bool = False


def load(db: Database, path: Path, request: LoadAttributes, progress: Progress) -> Row:
    """Columns are read as a survey's are, so floor heights end up in metres."""
    progress("reading the file")
    key_names = [key(name) for name in (request.key or request.on,) if name] or list(ID_COLUMNS)

    def is_header(names: list[str]) -> bool:
        has_key = len(names) > 1 and any(key(name) in key_names for name in names)
        return has_key or headers.is_header(names, request.mapping)

    table = tables.read(path, request.mapping, is_header)
    faults = Faults(table.cells.index)
    reading.set_aside_non_records(table, faults)
    columns = {key(name): name for name in table.cells.columns}
    key_column = next((columns[name] for name in key_names if name in columns), None)
    if key_column is None and (named := request.key or request.on):
        raise unknown("column", named, table.cells.columns)
    cells = table.cells.drop(columns=[key_column] if key_column else [])
    sources = headers.sources(cells, request.mapping)
    records = reading.read(table, sources, request.mapping, faults, (), 0)
    given = records.standard.reindex(columns=["lon", "lat"])
    given.insert(0, "key", table.cells[key_column] if key_column else None)
    values = records.attributes.join(records.standard.filter(["floor_height_m", "value"]))
    if values.columns.empty:
        raise BadInput(f"{path.name} has no columns to join.")

    progress("joining")
    with db.transaction():
        collection = db.named("buildings", "building collection", request.buildings)["id"]
        db.run("building_attributes.begin")
        sound = faults.sound
        keys = given[sound].reset_index().to_numpy(object, na_value=None).tolist()
        rows = zip(keys, storing.documents(values[sound]), strict=True)
        db.copy_rows("building_attributes.copy", ((*row, document) for row, document in rows))
        _join(db, collection, given, key_column, request, faults)
        if not faults.sound.any():
            first = faults.reasons.index[0]
            raise BadInput(f"No row can be joined. In row {first}, {faults.reasons[first]}.")
        clash = (
            None
            if request.replace
            else db.first("building_attributes.first_overwrite", id=collection)
        )
        if clash:
            raise BadInput(
                f"Building {clash['source_id']} already has another {clash['attribute']!r}. "
                "To overwrite such values, add --replace."
            )
        changed = db.run("building_attributes.store", id=collection).rowcount
    return {
        "buildings": changed,
        "attributes": list(values.columns),
        "rows": len(table.cells),
        "set_aside": [{"row": row, "reason": why} for row, why in faults.reasons.dropna().items()],
    }


def _join(
    db: Database,
    collection: int,
    given: pd.DataFrame,
    key_column: str | None,
    request: LoadAttributes,
    faults: Faults,
) -> None:
    # A point's own `id` numbers the points, and says nothing of the buildings.
    trusts_key = request.key or request.on or key(key_column or "") == "source_id"
    if given["lon"].notna().any() and not trusts_key:
        db.run("building_attributes.join_by_position", id=collection, buffer_m=request.buffer_m)
        missing = "no single building is nearest within the buffer"
    elif key_column:
        by = "attribute" if request.on else "id"
        db.run(f"building_attributes.join_by_{by}", id=collection, on=request.on)
        missing = f"no building has its {key_column}"
    else:
        raise BadInput("The file has neither positions nor a source_id. Name its ids with --key.")
    rows = faults.reasons.index.to_series()
    for query, reason in {
        "drop_conflicts": "another row gives the same building other values",
        "unjoined": missing,
    }.items():
        found = [row["source_row"] for row in db.rows(f"building_attributes.{query}")]
        faults.add(rows.isin(found), reason)
