"""Forecasts for learners that predict one number a row."""

from dataclasses import replace

import numpy as np

from floodloss.learning.kernel import Floats
from floodloss.learning.scores import Forecast, ensemble_forecast

# Linear interpolation between 201 members puts the 5, 50 and 95% quantiles on members.
_LEVELS = np.linspace(0, 1, 201)


def spread_of(values: Floats) -> Floats:
    """Equally likely members that stand for the distribution of a new draw like `values`.

    A new draw is equally likely to fall in any of the n + 1 gaps, hence Weibull's positions.
    """
    return np.quantile(values, _LEVELS, method="weibull")


def residual_forecast(predicted: Floats, residuals: Floats, observed: Floats) -> Forecast:
    """The prediction stands as mean and median. The residuals, added to it, give the spread."""
    members = np.clip(predicted[:, None] + spread_of(residuals), 0, 1)
    return replace(ensemble_forecast(members, observed), mean=predicted, p50=predicted)
