"""Fitting a model's distributions to a few local losses."""

from dataclasses import dataclass, field, replace

import numpy as np
from scipy.optimize import minimize
from scipy.special import bdtrc, ndtr, ndtri

from floodloss.learning.calibration import Margins, unit, widened
from floodloss.learning.kernel import Floats
from floodloss.learning.spread import GRID, P05, P95, Spread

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
    margins: Margins = field(default_factory=Margins)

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
        fitted = shift(best, inflation=(1 + len(PRIOR) / n) ** 0.5)  # For the fit's own error.
        return replace(fitted, margins=_lacking(fitted(spread), observed))

    def __call__(self, spread: Spread) -> Spread:
        quantiles = self._quantiles(spread, _SCORES)
        before, after = (np.trapezoid(each, GRID) for each in (spread.quantiles, quantiles))
        # Clipping and margins part the quantiles' mean from the model's. The gap shrinks too.
        kept = np.divide(after, before, out=np.ones_like(after), where=after < before)
        moved = Spread(np.clip(after + (spread.mean - before) * kept, 0, 1), quantiles)
        if self.margins == Margins():
            return moved
        return widened(moved, self.margins.below * unit(moved), self.margins.above * unit(moved))

    def _quantiles(self, spread: Spread, scores: Floats) -> Floats:
        place = ndtr(self.offset + self.stretch * scores) * (len(GRID) - 1)
        below = np.minimum(place.astype(int), len(GRID) - 2)
        low, high = spread.quantiles[:, below], spread.quantiles[:, below + 1]
        shifted: Floats = np.clip(self.scale * (low + (high - low) * (place - below)), 0, 1)
        return shifted


def _lacking(spread: Spread, observed: Floats) -> Margins:
    """No stretch reaches past the model's last quantile. Widen what still misses beyond chance."""
    misses = (observed < spread.quantiles[:, P05]) | (observed > spread.quantiles[:, P95])
    if bdtrc(misses.sum() - 1, len(observed), 0.1) > 0.02:
        return Margins()
    found = Margins.fit(spread, observed)
    return Margins(max(found.below, 0), max(found.above, 0))


def _penalty(at: Floats) -> float:
    """Less the prior's logarithm. Another country's losses may be a tenth of the model's."""
    usual = np.append(min(abs(at[0]), _USUAL), at[1:])
    return float(np.square(usual).sum() / 2 + np.log(max(abs(at[0]) / _USUAL, 1)))
