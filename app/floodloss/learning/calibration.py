"""Conformal calibration: moving an interval's ends until they hold their share of unseen losses."""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.special import ndtri, stdtrit

from floodloss.learning.kernel import Floats, Integers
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
    quantiles = spread.quantiles + _REACH * np.where(_REACH < 0, below[:, None], above[:, None])
    lower, upper = quantiles[:, P50::-1], quantiles[:, P50:]
    np.minimum.accumulate(lower, axis=1, out=lower)
    np.maximum.accumulate(upper, axis=1, out=upper)
    return replace(spread, quantiles=quantiles.clip(0, 1, out=quantiles))
