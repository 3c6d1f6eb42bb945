"""Forecasts, and their scores against what was observed."""

from dataclasses import dataclass, fields
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from floodloss.learning.distributions import ensemble_mean, ensemble_summary
from floodloss.learning.kernel import Floats

LEVELS = (0.05, 0.5, 0.95)
BETA = 0.1  # The probability that the interval from P5 to P95 leaves out.


@dataclass(frozen=True, eq=False)
class Forecast:
    """A predicted distribution for each row: its mean, three quantiles and CRPS.

    With F the distribution and O the observation, `crps` is ∫ (F(x) − [x ≥ O])² dx, which equals
    E|X − O| − E|X − X'| / 2 for independent draws X and X' from F.
    """

    mean: Floats
    p05: Floats
    p50: Floats
    p95: Floats
    crps: Floats


@dataclass(frozen=True)
class Scores:
    """Means over rows, with O observed, P the point prediction and β = 0.1.

    Attributes:
        mae: |P − O|.
        mbe: P − O, so positive when the model overestimates.
        mse: (P − O)².
        qr: P95 − P5.
        qr_relative: (P95 − P5) / P50 over the rows where P50 ≠ 0; None if there are none.
        hit_rate: The share of rows with P5 ≤ O ≤ P95.
        interval_score: `qr` plus the penalty (2/β) · (max(P5 − O, 0) + max(O − P95, 0)).
        interval_score_relative: `qr_relative` plus the same penalty, taken over all rows.
        crps: The continuous ranked probability score.
        zero_medians: How many rows `qr_relative` leaves out.
    """

    mae: float
    mbe: float
    mse: float
    qr: float
    qr_relative: float | None
    hit_rate: float
    interval_score: float
    interval_score_relative: float | None
    crps: float
    zero_medians: int


def per_row(values: ArrayLike, n_rows: int, name: str) -> Floats:
    """`values` as one finite float a row. Broadcasting would turn a wrong shape into a score."""
    array = np.array(values, dtype=np.float64)
    if array.shape != (n_rows,):
        raise ValueError(f"{name} must have shape ({n_rows},), not {array.shape}")
    if not np.isfinite(array).all():
        raise ValueError(f"{name} contains NaN or infinity")
    return array


def ensemble_forecast(members: ArrayLike, observed: ArrayLike) -> Forecast:
    """The forecast made by rows × members of equally likely predictions.

    Quantiles are interpolated linearly between members, as by `numpy.quantile`.
    """
    matrix = np.array(members, dtype=np.float64, order="C")
    if matrix.ndim != 2 or matrix.shape[1] == 0:
        raise ValueError(f"members must be a rows × members matrix, not of shape {matrix.shape}")
    if not np.isfinite(matrix).all():
        raise ValueError("members contains NaN or infinity")
    mean = ensemble_mean(matrix)
    actual = per_row(observed, len(matrix), "observed")
    quantiles, crps = ensemble_summary(matrix, np.array(LEVELS), actual)
    p05, p50, p95 = quantiles.T
    return Forecast(mean, p05, p50, p95, crps)


def score(
    observed: ArrayLike, forecast: Forecast, point: Literal["median", "mean"] = "median"
) -> Scores:
    """Score a forecast; `point` chooses the P of `mae`, `mbe` and `mse`. See `Scores`."""
    if point not in ("median", "mean"):
        raise ValueError(f"point must be 'median' or 'mean', not {point!r}")
    n_rows = len(forecast.mean)
    if n_rows == 0:
        raise ValueError("there are no rows to score")
    actual = per_row(observed, n_rows, "observed")
    mean, p05, p50, p95, crps = (
        per_row(getattr(forecast, field.name), n_rows, field.name) for field in fields(Forecast)
    )
    error = (p50 if point == "median" else mean) - actual
    width = p95 - p05
    miss = np.maximum(p05 - actual, 0) + np.maximum(actual - p95, 0)
    penalty = 2 / BETA * float(miss.mean())
    nonzero = p50 != 0
    qr = float(width.mean())
    qr_relative = float((width[nonzero] / p50[nonzero]).mean()) if nonzero.any() else None
    return Scores(
        mae=float(np.abs(error).mean()),
        mbe=float(error.mean()),
        mse=float(np.square(error).mean()),
        qr=qr,
        qr_relative=qr_relative,
        hit_rate=float((miss == 0).mean()),
        interval_score=qr + penalty,
        interval_score_relative=None if qr_relative is None else qr_relative + penalty,
        crps=float(crps.mean()),
        zero_medians=int((~nonzero).sum()),
    )
