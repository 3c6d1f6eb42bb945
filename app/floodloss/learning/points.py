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
from floodloss.learning.spread import Spread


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
    kind: Literal["point"] = "point"

    def predict(self, X: Floats) -> Floats:
        return self.function(X if isinstance(self.function, Boosted) else X[:, 0])

    def spread(self, X: Floats) -> Spread:
        predicted = self.predict(X)
        return Spread(predicted, np.clip(predicted[:, None] + self.residuals, 0, 1))

    def forecast(self, X: Floats, observed: Floats) -> Forecast:
        """As in the papers, the one prediction stands as the median too."""
        forecast = self.spread(X).forecast(observed)
        return replace(forecast, p50=forecast.mean)
