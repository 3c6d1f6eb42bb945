"""Reading corrections from an edited export or a table."""

from pathlib import Path

import pandas as pd

from floodloss.errors import BadInput
from floodloss.ingest import tables, values
from floodloss.text import key

COLUMNS = ("survey", "record_id", "source_id", "exclude", "lon", "lat")
EXPORTED = ("exported_lon", "exported_lat")
SYNONYMS = {"longitude": "lon", "latitude": "lat", "excluded": "exclude"}
TICKS = values.BOOLEANS | {"1": True, "x": True, "0": False}
UNMOVED_DEGREES = 1e-6
"""About 10 cm, which allows for an export that was saved in another CRS."""


def read(path: Path, survey: str, options: tables.TableOptions) -> pd.DataFrame:
    """Each row's record_id, and at most one of source_id, lon with lat, and exclude."""
    table = tables.read(path, options, lambda row: "record_id" in map(_name, row))
    cells = _columns(table.cells, path)
    ids = cells["record_id"]
    refuse(ids.index.to_series().isin(table.overlong), ids, "has more cells than the header")
    refuse(cells["survey"].fillna(survey) != survey, cells["survey"], "is another survey")
    ticks = cells["exclude"].str.lower().map(TICKS)
    refuse(cells["exclude"].notna() & ticks.isna(), cells["exclude"], "is neither yes nor no")

    rows = cells[["record_id", "source_id"]].assign(exclude=ticks.eq(True))
    rows = rows.join(_positions(cells, table))
    given = rows[["source_id", "lon"]].count(axis="columns") + rows["exclude"]
    refuse(given > 1, ids, "has more than one of a source_id, a new position and exclude")
    refuse((given > 0) & ids.isna(), ids, "is missing")
    refuse(ids.notna() & ids.duplicated(), ids, "occurs twice")
    return rows


def refuse(bad: pd.Series, cells: pd.Series, fault: str) -> None:
    """A correction is deliberate, so a faulty one stops the load and is not set aside."""
    if bad.any():
        row = bad.idxmax()
        shown = "" if pd.isna(cells[row]) else f" {str(cells[row])!r}"
        raise BadInput(f"Row {row}: {cells.name}{shown} {fault}.")


def _name(header: str) -> str:
    name = key(header)
    squashed = {column.replace("_", ""): column for column in COLUMNS} | SYNONYMS
    return squashed.get(name.replace("_", ""), name)


def _columns(cells: pd.DataFrame, path: Path) -> pd.DataFrame:
    cells = cells.rename(columns=_name)
    if cells.columns.has_duplicates:
        name = cells.columns[cells.columns.duplicated()][0]
        raise BadInput(f"{path.name} has two columns for {name}. Delete one.")
    if "record_id" not in cells:
        raise BadInput(f"{path.name} has no column record_id.")
    # Without these, every point of an export would count as moved and be taken for certain.
    if "reason" in cells and "status" in cells and not set(EXPORTED) <= set(cells):
        raise BadInput(
            f"{path.name} lacks the export's columns {' and '.join(EXPORTED)}, which tell which "
            "points were moved. Export it again, and keep them."
        )
    cells = cells.reindex(columns=[*COLUMNS, *EXPORTED]).astype("str")
    for name in ("source_id", "exclude", "lon", "lat", *EXPORTED):
        cells[name] = cells[name].mask(cells[name].str.lower().isin(values.MISSING))
    return cells


def _positions(cells: pd.DataFrame, table: tables.Table) -> pd.DataFrame:
    """The typed lon and lat, or else the row's point if it is not where the export put it."""

    def degrees(*names: str) -> pd.DataFrame:
        pair = pd.DataFrame(index=cells.index)
        for axis, name in zip(("lon", "lat"), names, strict=True):
            pair[axis] = values.numbers(cells[name], table.notation)["value"]
            refuse(cells[name].notna() & pair[axis].isna(), cells[name], "is not a number")
        halved = pair.count(axis="columns") == 1
        refuse(halved, cells["record_id"], f"needs both {' and '.join(names)}")
        return pair

    typed = degrees("lon", "lat")
    if table.points is None:
        return typed
    unmoved = ((table.points - degrees(*EXPORTED)).abs() < UNMOVED_DEGREES).all(axis="columns")
    moved = table.points[~unmoved].reindex(cells.index)
    differ = ((moved - typed).abs() >= UNMOVED_DEGREES).any(axis="columns")
    refuse(differ, cells["record_id"], "has a point that differs from its lon and lat")
    return typed.fillna(moved)
