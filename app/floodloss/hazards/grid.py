"""Where a raster's cells lie on Earth."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Self

import numpy as np
from affine import Affine
from numpy.typing import NDArray
from pyproj import CRS, Geod, Transformer

from floodloss.db import Row

LON_LAT = "EPSG:4326"
TILE = 256

Floats = NDArray[np.float64]


@lru_cache(maxsize=16)
def transformer(source: str, target: str) -> Transformer:
    """Coordinates are x then y, as in every raster, whatever axis order a CRS defines."""
    return Transformer.from_crs(CRS(source).to_2d(), CRS(target).to_2d(), always_xy=True)


@dataclass(frozen=True)
class Grid:
    """A place on it is a column and a row, counted in cells from the first cell's corner."""

    crs: str
    transform: tuple[float, ...]
    width: int
    height: int

    @classmethod
    def of(cls, raster: Row) -> Self:
        return cls(raster["crs"], tuple(raster["transform"]), raster["width"], raster["height"])

    @property
    def tiles_across(self) -> int:
        return -(-self.width // TILE)

    def coordinates(self, column: Floats, row: Floats) -> tuple[Floats, Floats]:
        a, b, c, d, e, f = self.transform
        return a * column + b * row + c, d * column + e * row + f

    def locate(
        self, x: Floats, y: Floats, crs: str = LON_LAT, leaders: NDArray[Any] | None = None
    ) -> tuple[Floats, Floats]:
        """Columns and rows; NaN where the grid's CRS does not reach.

        A lon/lat grid may run past 180°. Each point stays on the same side of the world as the
        point that `leaders` names for it, so that no outline is torn apart.
        """
        if crs != self.crs:
            x, y = transformer(crs, self.crs).transform(x, y)
            x, y = (np.where(np.isfinite(x), each, np.nan) for each in (x, y))
        if transformer(LON_LAT, self.crs).target_crs.is_geographic:  # type: ignore[union-attr]
            middle, _ = self.coordinates(np.array(self.width / 2), np.array(self.height / 2))
            x = x - 360 * np.round((x - middle) / 360)
            if leaders is not None:
                x = x - 360 * np.round((x - x[leaders]) / 360)
        a, b, c, d, e, f = (~Affine(*self.transform))[:6]
        return a * x + b * y + c, d * x + e * y + f

    def holds(self, column: Floats, row: Floats) -> NDArray[np.bool_]:
        return (column >= 0) & (column < self.width) & (row >= 0) & (row < self.height)

    def cell_m2(self) -> float:
        """The true area of its middle cell; NaN if that is not on Earth."""
        column, row = np.array([[0.0, 1, 1, 0], [0, 0, 1, 1]])
        corners = self.coordinates(column + self.width // 2, row + self.height // 2)
        lon, lat = transformer(self.crs, LON_LAT).transform(*corners)
        if not (np.abs(lon) <= 361).all():
            return np.nan
        return abs(Geod(ellps="WGS84").polygon_area_perimeter(lon, lat.round(12))[0])
