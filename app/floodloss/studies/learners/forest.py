"""The random forest."""

from typing import Literal

from pydantic import Field

from floodloss.learning import Forest
from floodloss.learning.kernel import Floats
from floodloss.learning.scores import Forecast
from floodloss.studies.learners.base import BaseModel


class ForestModel(BaseModel):
    learner: Literal["forest"] = "forest"
    trees: int = Field(default=500, ge=1, le=20_000)
    mtry: int | None = Field(default=None, ge=1)
    min_samples_split: int = Field(default=6, ge=2)
    min_samples_leaf: int = Field(default=1, ge=1)
    quantiles: Literal["trees", "leaves"] = "trees"

    def forecast(self, X: Floats, y: Floats, new: Floats, observed: Floats, seed: int) -> Forecast:
        forest = Forest(
            self.trees, self.mtry or "third", self.min_samples_split, self.min_samples_leaf, seed
        )
        return forest.fit(X, y).forecast(new, observed, self.quantiles)

    def seconds(self, rows: int, features: int) -> float:
        return self.trees * rows * (5 + features) * 1e-8
