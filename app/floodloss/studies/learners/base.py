"""What every model of a study has."""

from abc import abstractmethod
from typing import Literal

import numpy as np
from pydantic import Field

from floodloss.errors import BadInput
from floodloss.learning.encoding import Categories, encode
from floodloss.learning.kernel import Floats
from floodloss.learning.scores import Forecast, Scores, score
from floodloss.requests import Request
from floodloss.studies.sample import Sample
from floodloss.studies.splitters import Split


class BaseModel(Request):
    features: tuple[str, ...] = Field(default=("@all",), min_length=1)
    shuffle: tuple[str, ...] = ()
    """Features whose values are dealt out to the rows at random, together, in each repeat."""
    categories: Categories = "by-loss"
    point: Literal["median", "mean"] = "median"

    @abstractmethod
    def forecast(self, X: Floats, y: Floats, new: Floats, observed: Floats, seed: int) -> Forecast:
        """Learn from `X` and `y`, and forecast `new`. `observed` is for the CRPS alone."""

    @abstractmethod
    def seconds(self, rows: int, features: int) -> float:
        """A rough cost of one fit, which decides how many repeats share a unit."""

    def check(self, sample: Sample) -> None:
        features = sample.expand(self.features)
        sample.refuse_leaks(features)
        if stray := [name for name in sample.expand(self.shuffle) if name not in features]:
            raise BadInput(f"{stray[0]!r} is to be shuffled, but is not among the features.")

    def evaluate(self, sample: Sample, split: Split, seed: int) -> Scores:
        train, test = split
        features = sample.expand(self.features)
        X = sample.matrix(features)
        shuffled = np.isin(features, sample.expand(self.shuffle))
        X[:, shuffled] = np.random.default_rng(seed).permutation(X[:, shuffled])
        nominal = sample.nominal(features)
        learned, new = encode(X[train], sample.y[train], X[test], nominal, self.categories)
        forecast = self.forecast(learned, sample.y[train], new, sample.y[test], seed)
        return score(sample.y[test], forecast, self.point)
