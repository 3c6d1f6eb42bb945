"""The yardstick that ignores every predictor: the training losses' own distribution."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from floodloss.learning.kernel import Floats, Integers
from floodloss.learning.residuals import spread_of
from floodloss.learning.scores import Forecast, ensemble_forecast
from floodloss.studies.learners.base import BaseModel, Fitted


class ConstantModel(BaseModel[Fitted]):
    learner: Literal["constant"]

    def fit(self, X: Floats, y: Floats, buildings: Integers, seed: int) -> Fitted:
        return _Losses(y)


@dataclass(frozen=True)
class _Losses:
    y: Floats

    def predict(self, X: Floats) -> Floats:
        return np.full(len(X), self.y.mean())

    def forecast(self, X: Floats, observed: Floats) -> Forecast:
        members = np.tile(spread_of(self.y), (len(X), 1))
        return replace(ensemble_forecast(members, observed), mean=self.predict(X))
