"""Telling from a map's depths that its unit, or its kind, is not what the user said."""

from dataclasses import dataclass

import numpy as np

from floodloss.errors import BadInput
from floodloss.hazards.tiles import DIGITS, Cells

DEEPEST_M = 50
USUAL_M = 8
SHALLOWEST_M = 0.2


@dataclass
class Census:
    wet_cells: int = 0
    no_data_cells: int = 0
    highest: float = 0
    deep_cells: int = 0

    def add(self, cells: Cells) -> None:
        self.wet_cells += int(np.count_nonzero(cells > 0))
        self.no_data_cells += int(np.count_nonzero(np.isnan(cells)))
        self.deep_cells += int(np.count_nonzero(cells > USUAL_M))
        self.highest = max(
            self.highest, round(float(np.fmax.reduce(cells, None, initial=0)), DIGITS)
        )


def check(census: Census, file: str, unit: str, has_terrain: bool, max_depth: float | None) -> None:
    """A stated `max_depth` takes the place of every other check."""
    deepest = f"its deepest water is {census.highest:,.6g} m"
    if census.highest > (max_depth or DEEPEST_M):
        fault = deepest
    elif max_depth:
        return
    elif census.deep_cells > census.wet_cells / 2:
        fault = f"most of its water is over {USUAL_M} m deep"
    elif unit in ("cm", "mm") and 0 < census.highest < SHALLOWEST_M:
        fault = f"{deepest}, which is hardly a flood"
    else:
        return
    levels = (
        "Levels and terrain must share their datum; see also --terrain-unit."
        if has_terrain
        else "If it holds water levels, add --terrain."
    )
    raise BadInput(
        f"With {file} read in {unit}, {fault}. Check --unit. {levels} If a value is a code, add "
        f"--nodata. If the depths are true, add --max-depth {np.ceil(census.highest):.0f}."
    )
