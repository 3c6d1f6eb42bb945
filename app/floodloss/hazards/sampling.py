"""What a stored raster holds under footprints, and at points."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from floodloss.db import Database, Row
from floodloss.hazards import coverage, outlines, tiles
from floodloss.hazards.grid import TILE, Floats, Grid
from floodloss.hazards.tiles import DIGITS

SHARE_DIGITS = 6

Indexes = NDArray[np.intp]


@dataclass(frozen=True)
class Sample:
    """`mean` is that of the wet cells, by area. Both it and `highest` are 0 where all is dry, and
    NaN where nothing is wet and some part is off the map or has no data."""

    highest: Floats
    mean: Floats
    wet_fraction: Floats
    known_fraction: Floats


class Footprints:
    """Polygons in lon/lat, taken apart once for all the rasters that they are laid on."""

    def __init__(self, wkb: Sequence[bytes]) -> None:
        parsed = outlines.parse(np.frombuffer(b"".join(wkb), np.uint8), len(wkb))
        points, self.ring_starts, self.is_hole, self.first_rings = parsed
        self.lon, self.lat = points[::2].copy(), points[1::2].copy()
        self._located: dict[Grid, tuple[Floats, Floats]] = {}

    def on(self, grid: Grid) -> tuple[Floats, Floats]:
        if grid not in self._located:
            starts = self.ring_starts[self.first_rings]
            leaders = np.repeat(starts[:-1], np.diff(starts))
            self._located[grid] = grid.locate(self.lon, self.lat, leaders=leaders)
        return self._located[grid]


def under(db: Database, raster: Row, footprints: Footprints) -> Sample:
    grid = Grid.of(raster)
    rings = *footprints.on(grid), footprints.ring_starts
    signs, areas, bounds = coverage.outline(*rings, footprints.is_hole, footprints.first_rings)
    drawn = *rings, footprints.first_rings, signs, areas, bounds
    sums = np.zeros((len(areas), 4))
    for cells, left, top, shapes in _by_tile(db, raster, bounds):
        coverage.add_tile(cells, left, top, shapes, *drawn, sums)
    known, wet, volume, highest = sums.T
    areas = np.where(areas > 0, areas, np.inf)
    known = np.where(known > areas * (1 - coverage.SLIVER), 1, (known / areas).round(SHARE_DIGITS))
    mean = np.divide(volume, wet, out=np.zeros_like(wet), where=wet > 0)
    unknown = np.where((wet > 0) | (known == 1), 0, np.nan)
    wet = np.minimum(wet / areas, 1).round(2 * SHARE_DIGITS)
    return Sample(
        highest.round(DIGITS) + unknown, mean.round(DIGITS) + unknown, wet + unknown, known + 0.0
    )


def at(db: Database, raster: Row, lon: Floats, lat: Floats) -> Sample:
    column, row = Grid.of(raster).locate(lon, lat)
    values = np.full(len(lon), np.nan)
    bounds = np.column_stack([column, row, column, row])
    for cells, left, top, points in _by_tile(db, raster, bounds):
        values[points] = cells[row[points].astype(int) - top, column[points].astype(int) - left]
    rounded = values.round(DIGITS)
    return Sample(rounded, rounded, np.sign(values), np.isfinite(values).astype(float))


def _by_tile(
    db: Database, raster: Row, bounds: Floats
) -> Iterator[tuple[tiles.Cells, int, int, Indexes]]:
    """Each tile that any of the bounds touch, its first column and row, and which touch it."""
    grid = Grid.of(raster)
    size = np.array([grid.width, grid.height])
    on_map = np.flatnonzero(((bounds[:, 2:] >= 0) & (bounds[:, :2] < size)).all(axis=1))
    west, north, east, south = bounds[on_map].clip(0, np.tile(size - 1, 2)).astype(int).T // TILE
    across = east - west + 1
    counts = across * (south - north + 1)
    owner = np.repeat(np.arange(len(on_map)), counts)
    down, right = np.divmod(
        np.arange(len(owner)) - (counts.cumsum() - counts)[owner], across[owner]
    )
    numbers = (north[owner] + down) * grid.tiles_across + west[owner] + right
    order = numbers.argsort(kind="stable")
    distinct, starts = np.unique(numbers[order], return_index=True)
    groups = np.split(on_map[owner[order]], starts)[1:]
    read = tiles.read(db, raster["id"], grid, distinct.tolist())
    for number, cells, group in zip(distinct.tolist(), read, groups, strict=True):
        row, column = divmod(number, grid.tiles_across)
        yield cells, column * TILE, row * TILE, group
