"""The yardstick that ignores every predictor: the training losses' own distribution."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from floodloss.learning.kernel import Floats, Integers
from floodloss.learning.scores import Forecast
from floodloss.learning.spread import Spread, spread_of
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
        return Spread(self.predict(X), np.tile(spread_of(self.y), (len(X), 1))).forecast(observed)
