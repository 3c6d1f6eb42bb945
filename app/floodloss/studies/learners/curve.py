"""A curve of the loss on one number, usually the depth."""

from typing import Literal

from floodloss.errors import BadInput
from floodloss.learning import curves
from floodloss.learning.kernel import Floats, Integers
from floodloss.learning.points import PointPredictor
from floodloss.learning.spread import spread_of
from floodloss.studies.learners.base import BaseModel
from floodloss.studies.sample import Sample


class CurveModel(BaseModel[PointPredictor]):
    learner: Literal["curve"]
    shape: curves.Shape = "sqrt"
    features: tuple[str, ...] = ("depth_m",)

    def check(self, sample: Sample) -> None:
        if [sample.dataset.columns[name].kind for name in self.features] != ["number"]:
            raise BadInput("A curve takes one feature, which is a number.")

    def fit(self, X: Floats, y: Floats, buildings: Integers, seed: int) -> PointPredictor:
        # A second column flags gaps. Their depth is only the median, which would bend the curve.
        if (is_known := ~X[:, 1:].any(axis=1)).any():
            X, y = X[is_known], y[is_known]
        curve = curves.fit(self.shape, X[:, 0], y)
        # Losses are skewed, so any model's median would beat the curve's mean in absolute error.
        median = curves.median_of(curve, X[:, 0], y) if self.point == "median" else None
        return PointPredictor(curve, spread_of(y - curve(X[:, 0])), median=median)
