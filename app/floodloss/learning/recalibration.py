"""Fitting a model's distributions to a few local losses."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import ndtr, ndtri

from floodloss.learning.kernel import Floats
from floodloss.learning.spread import GRID, Spread

# Before any local evidence: the standard deviations of log(scale), offset and log(stretch).
PRIOR = np.array([0.2, 0.5, 0.2])
_USUAL = 2.5  # Deviations of log(scale). Beyond them the prior has a heavy tail.
_FITTED_LEVELS = (np.arange(20) + 0.5) / 20
_SCORES = ndtri(GRID)


@dataclass(frozen=True)
class Shift:
    """The quantile of normal score z becomes scale × that of offset + stretch × z.

    Moving along the quantiles keeps the losses' shape, such as a cluster of total losses. The
    scale reaches losses that the model has never seen.
    """

    scale: float = 1
    offset: float = 0
    stretch: float = 1

    @classmethod
    def fit(cls, spread: Spread, observed: Floats) -> "Shift":
        """Minimise n × log(CRPS) plus the prior's penalty, so few rows move it little."""
        scores, n = ndtri(_FITTED_LEVELS), len(observed)

        def shift(at: Floats, inflation: float = 1) -> "Shift":
            log_scale, offset, log_stretch = at * PRIOR
            return cls(
                float(np.exp(log_scale)), float(offset), float(np.exp(log_stretch) * inflation)
            )

        def cost(at: Floats) -> float:
            errors = observed[:, None] - shift(at)._quantiles(spread, scores)
            pinball = np.maximum(_FITTED_LEVELS * errors, (_FITTED_LEVELS - 1) * errors).mean()
            return float(n * np.log(pinball + 1e-4) + _penalty(at))

        def search(start: Floats) -> Floats:
            simplex = start + np.vstack([np.zeros(3), np.eye(3) / 2])
            options = {"initial_simplex": simplex, "xatol": 0.01, "fatol": 0.005}
            found: Floats = minimize(cost, start, method="Nelder-Mead", options=options).x
            return found

        far = np.log((observed.mean() + 1e-3) / (spread.mean.mean() + 1e-3)) / PRIOR[0]
        starts = [0, far] if abs(far) > _USUAL else [0]
        best = min((search(np.array([start, 0.0, 0.0])) for start in starts), key=cost)
        return shift(best, inflation=(1 + len(PRIOR) / n) ** 0.5)  # For the fit's own error.

    def __call__(self, spread: Spread) -> Spread:
        quantiles = self._quantiles(spread, _SCORES)
        before, after = (np.trapezoid(each, GRID) for each in (spread.quantiles, quantiles))
        # Clipping and margins part the quantiles' mean from the model's. The gap shrinks too.
        kept = np.divide(after, before, out=np.ones(len(after)), where=after < before)
        return Spread(np.clip(after + (spread.mean - before) * kept, 0, 1), quantiles)

    def _quantiles(self, spread: Spread, scores: Floats) -> Floats:
        place = ndtr(self.offset + self.stretch * scores) * (len(GRID) - 1)
        below = np.minimum(place.astype(int), len(GRID) - 2)
        low, high = spread.quantiles[:, below], spread.quantiles[:, below + 1]
        shifted: Floats = np.clip(self.scale * (low + (high - low) * (place - below)), 0, 1)
        return shifted


def _penalty(at: Floats) -> float:
    """Less the prior's logarithm. Another country's losses may be a tenth of the model's."""
    usual = np.append(min(abs(at[0]), _USUAL), at[1:])
    return float(np.square(usual).sum() / 2 + np.log(max(abs(at[0]) / _USUAL, 1)))
