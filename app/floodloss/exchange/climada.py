"""CLIMADA's workbook: one row for each depth of each curve."""

from pathlib import Path

import numpy as np
import pandas as pd

from floodloss.errors import BadInput
from floodloss.exchange.curve import Curve, choose, column, points
from floodloss.ingest import tables
from floodloss.text import key

SHEET = "impact_functions"
NEEDED = ("impact_fun_id", "intensity", "mdd", "paa")
RIVER_FLOOD = "RF"
STEPS = 50  # Between two depths: the product of two lines is then off by at most 0.0001.


def read(path: Path, wanted: str | None, options: tables.TableOptions) -> Curve:
    """A curve goes by its name, its id, or its peril and id: RF/1."""
    table = tables.read(path, options, lambda names: {*NEEDED} <= set(map(key, names)))
    cells = table.cells.rename(columns=key)
    if lacking := [name for name in NEEDED if name not in cells]:
        raise BadInput(f"{path.name} has no column {lacking[0]}, as CLIMADA's {SHEET} do.")
    cells = cells.reindex(columns=[*NEEDED, "name", "intensity_unit", "peril_id"]).astype("str")
    if (gaps := cells["impact_fun_id"].isna()).any():
        raise BadInput(f"Row {gaps.idxmax()} of {path.name} has no impact_fun_id.")
    ids = (cells["peril_id"] + "/").fillna("") + cells["impact_fun_id"]
    alike = ids[(cells["impact_fun_id"] == wanted) | (cells["name"] == wanted)].unique()
    if len(alike) > 1:
        raise BadInput(f"{wanted!r} may be {' or '.join(alike)}. Give one of these to --curve.")
    name = choose(alike[0] if len(alike) else wanted, list(ids.unique()), path.name)
    own = cells[ids == name]
    if len(units := own["intensity_unit"].dropna().unique()) > 1:
        raise BadInput(f"Curve {name} has depths in both {units[0]} and {units[1]}.")
    depths, mdd, paa = points(*(column(table, own[c], c != "intensity") for c in NEEDED[1:]))
    # CLIMADA interpolates the two factors apart, and their product is no straight line.
    steps = STEPS if np.ptp(paa) else 1
    fine = np.append(np.linspace(depths[:-1], depths[1:], steps, endpoint=False).T, depths[-1])
    ratios = np.interp(fine, depths, mdd) * np.interp(fine, depths, paa)
    return Curve(name, fine, ratios, units[0] if len(units) else None)


def write(curve: Curve, sampling: str, path: Path) -> None:
    rows = {"impact_fun_id": 1, "intensity": curve.depths, "mdd": curve.ratios, "paa": 1.0}
    rows |= {"peril_id": RIVER_FLOOD, "intensity_unit": "m", "name": curve.name}
    pd.DataFrame(rows).to_excel(path, sheet_name=SHEET, index=False, engine="openpyxl")
