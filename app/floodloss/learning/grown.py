"""A quantile forest as plain arrays, which can be stored."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Literal, Self

import numpy as np

from floodloss.learning.archive import Array
from floodloss.learning.calibration import widened
from floodloss.learning.descent import find_leaves
from floodloss.learning.distributions import ensemble_mean
from floodloss.learning.kernel import NODE, Floats, Integers
from floodloss.learning.picks import PICKS, bin_losses, pick, pooled_quantiles
from floodloss.learning.points import Boosted
from floodloss.learning.scores import Forecast
from floodloss.learning.spread import GRID, P05, P95, Spread

if TYPE_CHECKING:
    from floodloss.learning.forest import Forest

BLOCK_ROWS = 256


@dataclass(frozen=True, eq=False)
class GrownForest:
    nodes: Array
    roots: Array
    """These two are the `Forest`'s attributes of those names."""
    losses: Array
    picks: Array
    """For each leaf, in the order of `nodes`, some places in `losses`."""
    ends: Boosted | None
    """A second opinion on P5 and P95, which counts half."""
    kind: Literal["forest"] = "forest"

    @classmethod
    def of(cls, forest: "Forest", ends: Boosted | None) -> Self:
        losses, bins = bin_losses(forest.y_)
        leaves = np.flatnonzero(forest.nodes_["left"] == 0)
        offsets = (np.searchsorted(forest.roots_, leaves, side="right") - 0.5) / len(forest.roots_)
        _, ranks, starts = forest.leaf_responses
        picks = pick(bins, ranks, starts, leaves, offsets)
        return cls(forest.nodes_, forest.roots_, losses, picks, ends)

    def predict(self, X: Floats) -> Floats:
        mean = np.empty(len(X))
        for rows, _, values in self._descents(X):
            mean[rows] = ensemble_mean(values)
        return mean

    def spread(self, X: Floats) -> Spread:
        spread = Spread(np.empty(len(X)), np.empty((len(X), len(GRID))))
        for rows, leaves, values in self._descents(X):
            picks = self.picks.take(self._leaf_numbers.take(leaves).T, axis=0)
            spread.mean[rows] = ensemble_mean(values)
            spread.quantiles[rows] = pooled_quantiles(self.losses, picks, GRID)
        if not self.ends:
            return spread
        gaps = (self.ends(X) - spread.quantiles[:, [P05, P95]]) / 2
        return widened(spread, -gaps[:, 0], gaps[:, 1])

    def forecast(self, X: Floats, observed: Floats) -> Forecast:
        return self.spread(X).forecast(observed)

    def check(self, columns: int) -> None:
        """Raise ValueError unless each descent ends in a leaf. The kernels check no bounds."""
        arrays = (self.nodes, self.roots, self.losses, self.picks)
        kinds = [(array.dtype, array.ndim) for array in arrays]
        if kinds != [(NODE, 1), (np.int64, 1), (np.float64, 1), (np.uint16, 2)]:
            raise ValueError("the forest's arrays do not fit together")
        sizes = np.diff(self.roots, append=len(self.nodes))
        if self.roots[0] != 0 or sizes.min() < 1 or sizes.max() > len(self.nodes):
            raise ValueError("the forest's trees overlap")
        left = self.nodes["left"].astype(np.int64)
        place = np.arange(len(left)) - np.repeat(self.roots, sizes)
        is_onward = (left > place) & (left + 1 < np.repeat(sizes, sizes))
        if not (((left == 0) | is_onward) & (self.nodes["column"] < columns)).all():
            raise ValueError("a node points outside its tree")
        if self.picks.shape != (np.sum(left == 0), PICKS) or self.picks.max() >= len(self.losses):
            raise ValueError("a leaf lacks its losses")
        means = self.nodes["value"][left == 0]
        is_ascending = (np.diff(self.losses, prepend=0, append=1) >= 0).all()
        if not (is_ascending and (np.abs(means - 0.5) <= 0.5 + 1e-9).all()):
            raise ValueError("its losses are not loss ratios in order")

    def _descents(self, X: Floats) -> Iterator[tuple[Integers, Integers, Floats]]:
        """Blocks of row numbers, each with what `find_leaves` gives for it.

        Rows that are close in the first tree reach the same parts of the others, so taking them
        together keeps those in the processor's cache.
        """
        X = np.array(X, order="C")
        order = np.argsort(find_leaves(self.nodes, self.roots[:1], X)[0][0])
        for start in range(0, len(X), BLOCK_ROWS):
            rows = order[start : start + BLOCK_ROWS]
            yield rows, *find_leaves(self.nodes, self.roots, X[rows])

    @cached_property
    def _leaf_numbers(self) -> Integers:
        """For each node that is a leaf, its row of `picks`."""
        return np.cumsum(self.nodes["left"] == 0, dtype=np.uint32) - np.uint32(1)
