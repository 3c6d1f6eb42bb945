"""Depth-damage curves: fitted by least squares, or given as a table."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from scipy.optimize import minimize_scalar

from floodloss.learning.archive import Array
from floodloss.learning.kernel import Floats

Shape = Literal["linear", "power", "polynomial", "sqrt"]
POWER_BOUNDS = (0.01, 5.0)
REWEIGHTINGS = 20


@dataclass(frozen=True, eq=False)
class Curve:
    """Σ coefficient × depth^exponent, clipped to 0 to 1.

    >>> curve = fit("sqrt", np.array([0.0, 1, 4]), np.array([0.1, 0.3, 0.5]))
    >>> curve(np.array([-1.0, 9, 100])).round(3).tolist()
    [0.1, 0.7, 1.0]
    """

    shape: Shape
    exponents: tuple[float, ...]
    coefficients: Array
    kind: Literal["curve"] = "curve"

    def __call__(self, depth: Floats) -> Floats:
        return np.clip(_terms(self.shape, self.exponents, depth) @ self.coefficients, 0, 1)


@dataclass(frozen=True, eq=False)
class Table:
    """Straight lines between points. Below the first depth there is no loss.

    >>> Table((0, 1), (0.2, 0.6))(np.array([-0.1, 0, 0.5, 9])).tolist()
    [0.0, 0.2, 0.4, 0.6]
    """

    depths: tuple[float, ...]
    ratios: tuple[float, ...]
    kind: Literal["table"] = "table"

    def __call__(self, depth: Floats) -> Floats:
        return np.interp(depth, self.depths, self.ratios, left=0)


def fit(shape: Shape, depth: Floats, loss: Floats) -> Curve:
    """a + b·d, a·d^b, a + b·d + c·d², or a + b·√d."""

    def solve(*exponents: float) -> tuple[Curve, float]:
        terms = _terms(shape, exponents, depth)
        # Where all depths are equal, only the first term can be told from the data.
        usable = len(exponents) if np.ptp(terms[:, -1]) > 0 else 1
        coefficients = np.zeros(len(exponents))
        coefficients[:usable] = np.linalg.lstsq(terms[:, :usable], loss)[0]
        return Curve(shape, exponents, coefficients), float(
            np.square(terms @ coefficients - loss).sum()
        )

    if shape == "power":
        best = minimize_scalar(lambda b: solve(b)[1], bounds=POWER_BOUNDS, method="bounded")
        return solve(float(best.x))[0]
    return solve(*{"linear": (0, 1), "polynomial": (0, 1, 2), "sqrt": (0, 0.5)}[shape])[0]


def median_of(curve: Curve, depth: Floats, loss: Floats) -> Curve:
    """The same terms, fitted by least absolute error through reweighted least squares.

    >>> depth, loss = np.repeat([0.0, 1], 3), np.array([0.1, 0.1, 0.7, 0.2, 0.2, 0.8])
    >>> median_of(fit("linear", depth, loss), depth, loss).coefficients.round(3).tolist()
    [0.1, 0.1]
    """
    terms, coefficients = _terms(curve.shape, curve.exponents, depth), curve.coefficients.copy()
    used = coefficients != 0
    for _ in range(REWEIGHTINGS):
        weights = np.maximum(np.abs(terms @ coefficients - loss), 1e-6) ** -0.5
        coefficients[used] = np.linalg.lstsq(terms[:, used] * weights[:, None], loss * weights)[0]
    return replace(curve, coefficients=coefficients)


def _terms(shape: Shape, exponents: tuple[float, ...], depth: Floats) -> Floats:
    """Under a root or a power, a negative depth counts as 0."""
    base = np.maximum(depth, 0) if shape in ("power", "sqrt") else depth
    return np.power(base[:, None], exponents)
