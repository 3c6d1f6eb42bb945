"""What the three tools' curves have in common, and what any must keep to."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from floodloss.errors import BadInput, unknown
from floodloss.ingest.tables import Table
from floodloss.ingest.values import MISSING, numbers
from floodloss.learning.kernel import Floats
from floodloss.text import key

Format = Literal["fiat", "damagescanner", "climada"]
Datum = Literal["ground", "floor"]
COLUMNS = {"ground": "depth_m", "floor": "depth_above_floor_m"}
DATUMS: dict[Format, Datum] = {"fiat": "floor", "damagescanner": "ground", "climada": "ground"}
"""What each tool measures depths from."""


@dataclass(frozen=True, eq=False)
class Curve:
    name: str
    depths: Floats
    ratios: Floats
    unit: str | None = "m"
    """As its file spells it, if it does."""


def choose(wanted: str | None, names: list[str], file: str) -> str:
    """A name that is not in the file is an error, never a curve of zeros."""
    if wanted is None and len(names) != 1:
        raise BadInput(f"{file} holds curves {', '.join(names[:30])}. Choose with --curve.")
    if wanted is None or wanted in names:
        return wanted or names[0]
    if len(alike := [name for name in names if key(name) == key(wanted)]) != 1:
        raise unknown("curve", wanted, names)
    return alike[0]


def column(table: Table, cells: pd.Series, is_ratio: bool) -> pd.Series:
    """Numbers, with NaN for empty cells. A ratio may be typed as a percentage: 25%."""
    read = numbers(cells, table.notation)
    values = read["value"].mask(read["unit"] == "percent", read["value"] / 100)
    filled = cells.notna() & ~cells.str.lower().isin(MISSING)
    has_unit = read["unit"].notna() & ~(is_ratio & (read["unit"] == "percent"))
    faults = {
        "is no plain number": filled & (values.isna() | has_unit),
        "is no ratio between 0 and 1": filled & is_ratio & ~values.between(0, 1),
    }
    for fault, rows in faults.items():
        if rows.any():
            row = rows.idxmax()
            raise BadInput(f"Column {cells.name!r}, row {row}: {cells[row]!r} {fault}.")
    return values


def points(depths: pd.Series, *ratios: pd.Series) -> list[Floats]:
    """The rows that the curve fills. Curves that share a file need not share all depths."""
    frame = pd.concat([depths, *ratios], axis=1, ignore_index=True)
    frame = frame[frame.iloc[:, 1:].notna().any(axis=1)]
    if (gaps := frame.isna().any(axis=1)).any():
        raise BadInput(f"Row {gaps.idxmax()} of the curve has an empty cell.")
    if len(frame) < 2:
        raise BadInput("A curve needs two depths or more.")
    if (falls := frame[0].diff() <= 0).any():
        raise BadInput(
            f"Depths must rise from row to row, and in row {falls.idxmax()} they do not."
        )
    return list(np.asarray(frame, float).T)
