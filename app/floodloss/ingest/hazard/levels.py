"""Depths from water levels and terrain, cell by cell."""

from dataclasses import replace

import numpy as np
from affine import Affine
from rasterio.windows import Window

from floodloss.errors import BadInput
from floodloss.hazards.grid import Floats, Grid
from floodloss.ingest.hazard.cells import DRY, Reader

# Levels are float32, so a level that was set to the ground's may differ from it by this much.
ROUNDING = 2.0**-23
EDGE_POINTS = 50


class Depths:
    """On the levels' grid, or on the terrain's where its cells are under half as large.

    The other raster gives the value of the cell that each cell's centre lies in.
    """

    def __init__(self, levels: Reader, terrain: Reader) -> None:
        self._levels, self._terrain = levels, terrain
        self._on_terrain = terrain.grid.cell_m2() < levels.grid.cell_m2() / 2
        self._shared = _part_under(terrain.grid, levels.grid)
        if not (self._shared.width > 0 and self._shared.height > 0):
            raise BadInput(f"{terrain.band.file} and {levels.band.file} do not overlap.")
        self.grid = levels.grid
        self.flooded_by_zero = 0
        if self._on_terrain:
            part = self._shared
            corner = Affine.translation(part.col_off, part.row_off)
            moved = tuple(Affine(*terrain.grid.transform) @ corner)[:6]
            self.grid = replace(terrain.grid, transform=moved, width=part.width, height=part.height)

    def read(self, window: Window) -> Floats:
        if self._on_terrain:
            left, top = window.col_off + self._shared.col_off, window.row_off + self._shared.row_off
            ground = self._terrain.read(Window(left, top, window.width, window.height))
            level = self._beside(self._levels, window, np.ones(ground.shape, bool))
        else:
            level = self._levels.read(window)
            ground = self._beside(self._terrain, window, np.isfinite(level))
        self.flooded_by_zero += int(np.count_nonzero((level == 0) & (ground < 0)))
        depth = level - ground
        depth[(level == DRY) | (depth <= ROUNDING * np.abs(ground))] = DRY
        return depth

    def _beside(self, other: Reader, window: Window, wanted: np.ndarray) -> Floats:
        if other.grid == self.grid:
            return other.read(window)
        rows, columns = np.nonzero(wanted)
        centres = self.grid.coordinates(columns + window.col_off + 0.5, rows + window.row_off + 0.5)
        values = np.full(wanted.shape, np.nan)
        values[wanted] = other.read_at(*centres, self.grid.crs)
        return values


def _part_under(grid: Grid, other: Grid) -> Window:
    """The window of `grid` that `other` reaches. An edge that is not in its CRS sets no bound."""
    share = np.linspace(0, 1, EDGE_POINTS)
    columns, rows = np.meshgrid(share * other.width, share * other.height)
    places = np.array(grid.locate(*other.coordinates(columns.ravel(), rows.ravel()), other.crs))
    if np.isnan(places).any():
        return Window(0, 0, grid.width, grid.height)
    size = grid.width, grid.height
    left, top = np.floor(places.min(axis=1)).clip(0, size).astype(int).tolist()
    right, bottom = np.ceil(places.max(axis=1)).clip(0, size).astype(int).tolist()
    return Window(left, top, right - left, bottom - top)
