from dataclasses import asdict, replace

import numpy as np
import pytest

from floodloss.columns import METRICS
from floodloss.learning.scores import Forecast, ensemble_forecast, score

# Inside the interval; 0.1 below it; 0.2 above it; on its edge, with a median of 0.
OBSERVED = [0.3, 0.1, 0.8, 0.0]
FORECAST = Forecast(
    mean=np.array([0.3, 0.5, 0.4, 0.1]),
    p05=np.array([0.1, 0.2, 0.3, 0.0]),
    p50=np.array([0.2, 0.4, 0.5, 0.0]),
    p95=np.array([0.5, 0.8, 0.6, 0.3]),
    crps=np.array([0.1, 0.2, 0.3, 0.0]),
)
EXPECTED = {
    "mae": (0.1 + 0.3 + 0.3 + 0) / 4,
    "mbe": (-0.1 + 0.3 - 0.3 + 0) / 4,
    "mse": (0.01 + 0.09 + 0.09 + 0) / 4,
    "qr": (0.4 + 0.6 + 0.3 + 0.3) / 4,
    "qr_relative": (2 + 1.5 + 0.6) / 3,
    "hit_rate": 2 / 4,
    "interval_score": 0.4 + 20 * (0.1 + 0.2) / 4,
    "interval_score_relative": 4.1 / 3 + 1.5,
    "crps": 0.15,
}


def test_scores_are_those_worked_out_on_paper():
    assert asdict(score(OBSERVED, FORECAST)) == pytest.approx(EXPECTED | {"zero_medians": 1})
    assert tuple(EXPECTED) == METRICS


def test_the_mean_as_point_changes_only_the_errors():
    errors = {"mae": 0.9 / 4, "mbe": 0.1 / 4, "mse": 0.33 / 4, "zero_medians": 1}
    assert asdict(score(OBSERVED, FORECAST, point="mean")) == pytest.approx(EXPECTED | errors)


def test_both_ends_of_the_interval_are_hits():
    assert score(FORECAST.p05, FORECAST).hit_rate == score(FORECAST.p95, FORECAST).hit_rate == 1
    assert score(np.nextafter(FORECAST.p95, 1), FORECAST).hit_rate == 0


def test_relative_scores_are_none_when_every_median_is_zero():
    scores = score(OBSERVED, replace(FORECAST, p50=np.zeros(4)))
    assert (scores.qr_relative, scores.interval_score_relative) == (None, None)
    assert scores.zero_medians == 4
    assert scores.interval_score == pytest.approx(1.9)


def test_an_ensemble_worked_out_on_paper():
    members = np.array([[4.0, 0.0, 2.0], [1.0, 1.0, 1.0]])
    forecast = ensemble_forecast(members, [1.0, 3.0])
    assert forecast.mean == pytest.approx([2, 1])
    assert forecast.p05 == pytest.approx([0.2, 1])
    assert forecast.p50 == pytest.approx([2, 1])
    assert forecast.p95 == pytest.approx([3.8, 1])
    assert forecast.crps == pytest.approx([5 / 3 - 16 / 9 / 2, 2])
    assert members[0].tolist() == [4, 0, 2], "the caller's matrix must stay unsorted"


@pytest.mark.parametrize("n_members", [1, 7])
def test_members_that_agree_give_exactly_their_value(n_members):
    forecast = ensemble_forecast(np.full((1, n_members), 0.1), [0.1])
    assert np.ravel(list(asdict(forecast).values())).tolist() == [0.1, 0.1, 0.1, 0.1, 0]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: score([0.1], FORECAST), r"observed must have shape \(4,\)"),
        (lambda: score(np.c_[OBSERVED], FORECAST), r"observed must have shape \(4,\)"),
        (lambda: score([0, 0, 0, np.nan], FORECAST), "observed contains NaN"),
        (lambda: score(OBSERVED, replace(FORECAST, p95=np.full(4, np.inf))), "p95 contains"),
        (lambda: score(OBSERVED, FORECAST, point="mode"), "point must be"),
        (lambda: score([], ensemble_forecast(np.empty((0, 3)), [])), "no rows"),
        (lambda: ensemble_forecast([1, 2], [1, 2]), "rows × members"),
        (lambda: ensemble_forecast(np.empty((2, 0)), [1, 2]), "rows × members"),
        (lambda: ensemble_forecast([[1, np.nan]], [1]), "members contains NaN"),
        (lambda: ensemble_forecast([[1, 2]], [1, 2]), "observed must have shape"),
    ],
)
def test_bad_input_is_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()
