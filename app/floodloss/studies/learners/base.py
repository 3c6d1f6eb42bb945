"""What every model of a study has."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Generic, Literal, Protocol, TypeVar

import numpy as np
from pydantic import Field

from floodloss.learning.encoding import Categories, Encoder
from floodloss.learning.kernel import Floats, Integers
from floodloss.learning.scores import Forecast
from floodloss.requests import Request
from floodloss.studies.sample import Sample


class Fitted(Protocol):
    """A learner that has learned. It takes encoded rows."""

    def predict(self, X: Floats) -> Floats:
        """The mean."""

    def forecast(self, X: Floats, observed: Floats) -> Forecast:
        """`observed` is for the CRPS alone."""


F = TypeVar("F", bound=Fitted, covariant=True)


@dataclass(frozen=True)
class Trained(Generic[F]):
    """A fitted learner, and the sample as it sees it."""

    fitted: F
    encoder: Encoder
    X: Floats
    y: Floats

    def encoded(self, rows: Integers) -> Floats:
        return self.encoder(self.X[rows])

    def forecast(self, rows: Integers) -> Forecast:
        return self.fitted.forecast(self.encoded(rows), self.y[rows])

    def permuted(self, rows: Integers, seed: int) -> Floats:
        """The rise in squared error when each variable's columns are permuted together."""
        X, random = self.encoded(rows), np.random.default_rng(seed)

        def error(columns: list[int]) -> float:
            version = X.copy()
            version[:, columns] = random.permutation(X[:, columns])
            return float(np.square(self.fitted.predict(version) - self.y[rows]).mean())

        intact = error([])
        return np.array([error(group) - intact for group in self.encoder.groups])


class BaseModel(Request, Generic[F]):
    features: tuple[str, ...] = Field(default=("@all",), min_length=1)
    shuffle: tuple[str, ...] = ()
    """Features whose values are dealt out to the rows at random, together, in each repeat."""
    categories: Categories = "by-loss"
    point: Literal["median", "mean"] = "median"

    @abstractmethod
    def fit(self, X: Floats, y: Floats, buildings: Integers, seed: int) -> F: ...

    def seconds(self, rows: int, columns: int) -> float:
        """A rough cost of one fit, which sizes the units and tells the time left."""
        return rows * 3e-6

    def check(self, sample: Sample) -> None:
        """Raise BadInput if the learner cannot take the features."""

    def train(self, sample: Sample, rows: Integers, seed: int) -> Trained[F]:
        """Learn from some rows of a sample. The features must be columns by now, not @sets."""
        X, encoder = self.encode(sample, rows, seed)
        fitted = self.fit(encoder(X[rows]), sample.y[rows], sample.buildings[rows], seed)
        return Trained(fitted, encoder, X, sample.y)

    def encode(self, sample: Sample, rows: Integers, seed: int) -> tuple[Floats, Encoder]:
        """The whole sample's features, and an encoder that has seen only `rows`."""
        X = sample.matrix(self.features)
        if self.shuffle:
            shuffled = np.isin(self.features, self.shuffle)
            X[:, shuffled] = np.random.default_rng(seed).permutation(X[:, shuffled])
        nominal = [sample.is_nominal(name) for name in self.features]
        return X, Encoder.fit(X[rows], sample.y[rows], nominal, self.categories)

    def cost(self, sample: Sample) -> float:
        nominal = sum(map(sample.is_nominal, self.features))
        columns = len(self.features) + 3 * nominal * (self.categories == "one-hot")
        return 0.002 + 0.004 * bool(nominal) + self.seconds(len(sample), columns)
