"""Learners that predict one number a row, with a spread from their residuals."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field

from floodloss.learning.archive import Array
from floodloss.learning.curves import Curve, Table
from floodloss.learning.kernel import Floats
from floodloss.learning.scores import Forecast
from floodloss.learning.spread import Spread, spread_of


@dataclass(frozen=True, eq=False)
class Boosted:
    """XGBoost's trees, in its own format."""

    raw: Array
    kind: Literal["xgboost"] = "xgboost"

    @classmethod
    def of(cls, booster: Any) -> Self:
        boosted = cls(np.frombuffer(booster.save_raw(), np.uint8))
        boosted.__dict__["_booster"] = booster  # Reading it back costs a third of a small fit.
        return boosted

    def __call__(self, X: Floats) -> Floats:
        return np.array(self._booster.inplace_predict(X), np.float64).clip(0, 1)

    @cached_property
    def _booster(self) -> Any:
        import xgboost  # Its OpenMP must not be started before a worker forks.

        return xgboost.Booster({"nthread": 1}, model_file=bytearray(self.raw))


@dataclass(frozen=True, eq=False)
class PointPredictor:
    function: Annotated[Curve | Table | Boosted, Field(discriminator="kind")]
    residuals: Array
    """Their quantiles on the grid; NaN if they are unknown."""
    calm: float | None = None
    """If it is given, residuals are multiples of this plus the prediction, and so grow with it."""
    median: Curve | None = None
    """For `forecast`. Without it, as in the papers, the one prediction stands as the median too."""
    kind: Literal["point"] = "point"

    @classmethod
    def of_table(cls, table: Table, depths: Floats, observed: Floats) -> Self:
        """The table times the factor that fits local losses, with the spread of its errors.

        A table from elsewhere may be off many times over: the factor's logarithm has the prior
        N(0, 1).
        """
        predicted = table(depths)
        total, expected = observed.sum() + 0.01, predicted.sum() + 0.01
        doubt = np.square(observed / total - predicted / expected).sum() if observed.any() else 0
        factor = (total / expected) ** (1 / (1 + doubt)) if predicted.any() else 1
        table = replace(
            table, ratios=tuple(np.minimum(np.array(table.ratios) * factor, 1).tolist())
        )
        predicted, calm = table(depths), float(total / len(observed) / 2)
        return cls(table, spread_of((observed - predicted) / (predicted + calm)), calm)

    def predict(self, X: Floats) -> Floats:
        return self.function(X if isinstance(self.function, Boosted) else X[:, 0])

    def spread(self, X: Floats) -> Spread:
        predicted = self.predict(X)
        sizes = 1 if self.calm is None else predicted[:, None] + self.calm
        return Spread(predicted, np.clip(predicted[:, None] + sizes * self.residuals, 0, 1))

    def forecast(self, X: Floats, observed: Floats) -> Forecast:
        forecast = self.spread(X).forecast(observed)
        if self.median:
            return replace(forecast, p50=self.median(X[:, 0]).clip(forecast.p05, forecast.p95))
        return replace(forecast, p50=forecast.mean)
