"""A quantile forest as plain arrays, which can be stored."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, Self

import numpy as np

from floodloss.learning.archive import Array
from floodloss.learning.calibration import widened
from floodloss.learning.forest import Forest
from floodloss.learning.kernel import NODE, Floats
from floodloss.learning.points import Boosted
from floodloss.learning.scores import Forecast
from floodloss.learning.spread import GRID, P05, P95, Spread


@dataclass(frozen=True, eq=False)
class GrownForest:
    """The arrays are the `Forest`'s attributes of those names."""

    nodes: Array
    roots: Array
    X: Array
    y: Array
    ends: Boosted | None
    """A second opinion on P5 and P95, which counts half."""
    kind: Literal["forest"] = "forest"

    @classmethod
    def of(cls, forest: Forest, ends: Boosted | None) -> Self:
        return cls(forest.nodes_, forest.roots_, forest.X_, forest.y_, ends)

    def predict(self, X: Floats) -> Floats:
        return self._forest.predict(X)

    def spread(self, X: Floats) -> Spread:
        spread = Spread(*self._forest.predict_distribution(X, GRID, "leaves"))
        if not self.ends:
            return spread
        gaps = (self.ends(X) - spread.quantiles[:, [P05, P95]]) / 2
        return widened(spread, -gaps[:, 0], gaps[:, 1])

    def forecast(self, X: Floats, observed: Floats) -> Forecast:
        return self.spread(X).forecast(observed)

    def check(self, columns: int) -> None:
        """Raise ValueError unless each descent ends in a leaf. The kernels check no bounds."""
        types = [array.dtype for array in (self.nodes, self.roots, self.X, self.y)]
        if types != [NODE, np.int64, np.float64, np.float64] or self.X.shape != (
            self.y.size,
            columns,
        ):
            raise ValueError("the forest's arrays do not fit together")
        sizes = np.diff(self.roots, append=len(self.nodes))
        if self.roots[0] != 0 or sizes.min() < 1:
            raise ValueError("the forest's trees overlap")
        left = self.nodes["left"].astype(np.int64)
        place = np.arange(len(left)) - np.repeat(self.roots, sizes)
        is_onward = (left > place) & (left + 1 < np.repeat(sizes, sizes))
        if not (((left == 0) | is_onward) & (self.nodes["column"] < columns)).all():
            raise ValueError("a node points outside its tree")
        if not np.diff(self._forest.leaf_responses.starts)[left == 0].all():
            raise ValueError("a leaf holds no training row")

    @cached_property
    def _forest(self) -> Forest:
        forest = Forest(len(self.roots))
        forest.nodes_, forest.roots_, forest.X_, forest.y_ = self.nodes, self.roots, self.X, self.y
        forest.n_features_in_ = self.X.shape[1]
        return forest
