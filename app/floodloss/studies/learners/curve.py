"""A curve of the loss on one number, usually the depth."""

from typing import Literal

from floodloss.errors import BadInput
from floodloss.learning import curves
from floodloss.learning.kernel import Floats, Integers
from floodloss.studies.learners.base import BaseModel, Fitted
from floodloss.studies.learners.point import PointPredictor
from floodloss.studies.sample import Sample


class CurveModel(BaseModel[Fitted]):
    learner: Literal["curve"]
    shape: curves.Shape = "sqrt"
    features: tuple[str, ...] = ("depth_m",)

    def check(self, sample: Sample) -> None:
        if [sample.dataset.columns[name].kind for name in self.features] != ["number"]:
            raise BadInput("A curve takes one feature, which is a number.")

    def fit(self, X: Floats, y: Floats, buildings: Integers, seed: int) -> Fitted:
        curve = curves.fit(self.shape, X[:, 0], y)
        return PointPredictor(lambda rows: curve(rows[:, 0]), y - curve(X[:, 0]))
