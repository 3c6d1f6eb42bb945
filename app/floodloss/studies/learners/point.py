"""A learner that predicts one number a row, with an interval from its residuals."""

from collections.abc import Callable
from dataclasses import dataclass

from floodloss.learning.kernel import Floats
from floodloss.learning.residuals import residual_forecast
from floodloss.learning.scores import Forecast


@dataclass(frozen=True)
class PointPredictor:
    function: Callable[[Floats], Floats]
    residuals: Floats

    def predict(self, X: Floats) -> Floats:
        return self.function(X)

    def forecast(self, X: Floats, observed: Floats) -> Forecast:
        return residual_forecast(self.function(X), self.residuals, observed)
