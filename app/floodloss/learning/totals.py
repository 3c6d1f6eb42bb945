"""The interval of a total loss, with the error that all buildings of one flood share."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy.optimize import brentq
from scipy.special import ndtr, softmax

from floodloss.learning.kernel import Floats, Integers
from floodloss.learning.spread import Spread

# The standard deviations that the shared error may have, and how likely each is beforehand.
_SIZES = np.linspace(0.005, 2, 200)
_LOG_PRIOR = -np.log1p(np.square(_SIZES / 0.5))  # Half-Cauchy.
_LEAST_RATIO = 1e-3  # A logarithm needs more than no loss at all.


@dataclass(frozen=True)
class SharedError:
    """log(true total / predicted total) is normal: one draw for the flood, plus buildings' noise.

    The size of that draw is known only from a few floods, and its posterior carries that doubt.
    """

    errors: tuple[float, ...]
    """That logarithm, for each flood that was held out."""
    noises: tuple[float, ...]
    """The variance that each would have if its buildings were independent."""

    @classmethod
    def fit(cls, held_out: Spread, observed: Floats, events: Integers) -> Self:
        _, event, rows = np.unique(events, return_inverse=True, return_counts=True)
        true, predicted = (
            np.maximum(np.bincount(event, ratios), _LEAST_RATIO * rows)
            for ratios in (observed, held_out.mean)
        )
        noises = np.log1p(np.bincount(event, held_out.quantiles.var(axis=1)) / predicted**2)
        return cls(tuple(np.log(true / predicted).tolist()), tuple(noises.tolist()))

    def interval(self, total: float, variance: float, ceiling: float) -> tuple[float, float]:
        """The 5% and 95% quantiles of a total whose mean is `total` and whose most is `ceiling`.

        `variance` is that of the total if its buildings were independent.
        """
        if total <= 0:
            return 0.0, 0.0
        noise = np.log1p(variance / total**2)
        widths, weights = np.sqrt(_SIZES**2 + noise), self._posterior
        reach = brentq(lambda x: weights @ ndtr(x / widths) - 0.95, 0, 2 * widths[-1])
        low, high = total * np.exp(np.array([-reach, reach]) - noise / 2)
        return float(low), float(min(high, ceiling))

    @cached_property
    def _posterior(self) -> Floats:
        variances = _SIZES[:, None] ** 2 + np.array(self.noises)
        fit = -(np.log(variances) + np.square(self.errors) / variances).sum(axis=1) / 2
        # Each flood was predicted from the others, so k errors hold the evidence of k - 1.
        weights: Floats = softmax(_LOG_PRIOR + fit * (1 - 1 / len(self.errors)))
        return weights
