"""A predicted distribution of the loss ratio for each row, as a mean and a grid of quantiles."""

from dataclasses import dataclass, replace

import numpy as np

from floodloss.learning.kernel import Floats
from floodloss.learning.scores import Forecast, ensemble_forecast

GRID = np.linspace(0, 1, 201)
P05, P50, P95 = 10, 100, 190  # Their places in the grid.


@dataclass(frozen=True, eq=False)
class Spread:
    mean: Floats
    quantiles: Floats
    """Rows × the levels of GRID. They also stand as equally likely members."""

    def forecast(self, observed: Floats) -> Forecast:
        return replace(ensemble_forecast(self.quantiles, observed), mean=self.mean)


def spread_of(values: Floats) -> Floats:
    """The quantiles of a new draw like `values`.

    It is equally likely to fall in any of the n + 1 gaps, hence Weibull's positions.
    """
    return np.quantile(values, GRID, method="weibull")
