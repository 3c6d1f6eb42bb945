"""Synthetic flood maps of any loaded buildings: a river that winds through them, west to east."""

from pathlib import Path

import numpy as np
import rasterio
from affine import Affine

from floodloss.db import Database

CELLS = 600
# The depth in the middle of the valley, by return period.
LEVELS_M = {10: 1.2, 100: 2.2, 500: 3.0}
VALLEY_M = 12  # How far the ground rises from the river to a whole map's height away.


def write_map(db: Database, buildings: str, path: Path, return_period: int) -> None:
    box = db.one("demo.extent", collection=buildings)
    y, x = np.mgrid[0 : 1 : CELLS * 1j, 0 : 1 : CELLS * 1j]
    ground = VALLEY_M * np.abs(y - 0.5 - 0.15 * np.sin(7 * x))
    depths = (LEVELS_M[return_period] - ground).clip(0).round(2).astype(np.float32)
    wide, high = (box["east"] - box["west"]) / CELLS, (box["north"] - box["south"]) / CELLS
    place = {"crs": "EPSG:4326", "transform": Affine(wide, 0, box["west"], 0, -high, box["north"])}
    with rasterio.open(path, "w", "GTiff", CELLS, CELLS, 1, dtype=depths.dtype, **place) as file:
        file.write(depths, 1)
