"""Conformal calibration: moving an interval's ends until they hold their share of unseen losses."""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.special import ndtri, stdtrit

from floodloss.learning.kernel import Floats, Integers, kernel
from floodloss.learning.spread import GRID, P05, P50, P95, Spread

_SCORES = ndtri(GRID.clip(0.0025, 0.9975))
_REACH = _SCORES / _SCORES[P95]  # -1 at P5, 0 at the median, 1 at P95.


@dataclass(frozen=True)
class Margins:
    """How far P5 moves down and P95 up, in multiples of the mean: floods err by a factor."""

    below: float = 0
    above: float = 0

    @classmethod
    def fit(cls, held_out: Spread, observed: Floats) -> Self:
        """Leave 5% outside each end: the two-sided form of Romano et al. (2019)."""
        rank = min(math.ceil(GRID[P95] * (len(observed) + 1)), len(observed)) - 1
        misses = (held_out.quantiles[:, P05] - observed, observed - held_out.quantiles[:, P95])
        return cls(*(float(np.partition(miss / unit(held_out), rank)[rank]) for miss in misses))

    def across(self, held_out: Spread, observed: Floats, groups: Integers) -> "Margins":
        """The margins for a new group, from rows that were held out with their whole group.

        What they add to these ones is learned from a few groups, however many rows those have.
        So it is stretched as Student's t is beside the normal distribution.
        """
        sizes = np.unique(groups, return_counts=True)[1]
        effective = sizes.sum() ** 2 / np.square(sizes).sum()
        doubt = float(stdtrit(max(effective - 1, 1), GRID[P95]) / _SCORES[P95])
        found = Margins.fit(held_out, observed)

        def stretched(within: float, between: float) -> float:
            return within + (between - within) * (doubt if between > within else 1 / doubt)

        return Margins(stretched(self.below, found.below), stretched(self.above, found.above))


def unit(spread: Spread) -> Floats:
    return spread.mean + 0.02  # A row that is expected to lose nothing may still lose something.


def widened(spread: Spread, below: Floats, above: Floats) -> Spread:
    """Move each row's P5 down and its P95 up. Other quantiles follow, and the median stays.

    Where a narrowing would put quantiles out of order, the one nearer the median stands.
    """
    rows = len(spread.quantiles)
    if (spread.quantiles.shape, below.shape, above.shape) != ((rows, len(GRID)), (rows,), (rows,)):
        raise ValueError("the quantiles do not fit the grid")  # The kernel checks no bounds.
    return replace(spread, quantiles=_moved(spread.quantiles, below, above))


@kernel
def _moved(quantiles: Floats, below: Floats, above: Floats) -> Floats:
    moved = np.empty_like(quantiles)
    for row, old in enumerate(quantiles):
        low = high = moved[row, P50] = np.minimum(np.maximum(old[P50], 0), 1)
        for step in range(1, P50 + 1):
            down, up = P50 - step, P50 + step
            low = min(low, max(old[down] + _REACH[down] * below[row], 0))
            high = max(high, min(old[up] + _REACH[up] * above[row], 1))
            moved[row, down], moved[row, up] = low, high
    return moved
