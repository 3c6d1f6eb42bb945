"""Cross-validation by squares of the map, so that neighbours are not split between the sides."""

from typing import Literal

import numpy as np
from pydantic import Field

from floodloss.learning.kernel import Integers
from floodloss.studies.sample import Sample, Unsupported
from floodloss.studies.splitters.base import require
from floodloss.studies.splitters.folds import BaseFolds

METRES_PER_DEGREE = 111_195


class SpatialBlocks(BaseFolds):
    kind: Literal["spatial-blocks"]
    size_m: float = Field(default=1000, gt=0)

    def lots(self, sample: Sample) -> Integers:
        _, first, building = np.unique(sample.buildings, return_index=True, return_inverse=True)
        # A building lies where its first record does, so that it is in one block.
        lon, lat = sample.matrix(["lon", "lat"])[first[building]].T
        step = self.size_m / METRES_PER_DEGREE
        band = np.floor(lat / step)
        column = np.floor(lon * np.cos(np.radians((band + 0.5) * step)) / step)
        return np.unique([band, column], axis=1, return_inverse=True)[1]

    def count(self, sample: Sample) -> int:
        for name in ("lon", "lat"):
            sample.require(name)
        if missing := np.isnan(sample.matrix(["lon", "lat"])).any(axis=1).sum():
            raise Unsupported(f"spatial blocks need positions, and {missing} rows have none")
        require(self.lots(sample), self.folds, f"blocks of {self.size_m:g} m")
        return super().count(sample)
