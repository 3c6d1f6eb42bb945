"""A stored forest's picks, against the whole of Meinshausen's distribution."""

from dataclasses import replace

import numpy as np
import pytest

from floodloss.learning import Forest
from floodloss.learning.calibration import widened
from floodloss.learning.grown import GrownForest
from floodloss.learning.picks import PICKS, bin_losses, pooled_quantiles
from floodloss.learning.spread import GRID, P05, P50, P95, Spread


def grown(n, leaf, scale=1.0):
    """Synthetic losses, of which many are none and many are total."""
    random = np.random.default_rng(0)
    X = random.random((n, 3))
    y = scale * np.clip(1.2 * X[:, 0] + random.normal(0, 0.2, n), 0, 1)
    forest = Forest(300, 2, 2, leaf, random_state=0).fit(X, y)
    return forest, GrownForest.of(forest, None)


@pytest.mark.parametrize(("n", "leaf", "scale"), [(57, 5, 1), (3000, 60, 1), (3000, 5, 0.01)])
def test_quantiles_are_those_of_nearly_the_right_levels(n, leaf, scale):
    forest, stored = grown(n, leaf, scale)
    X = np.random.default_rng(1).random((600, 3))
    spread, places = stored.spread(X), [P05, P50, P95]
    low, high = (forest.predict_quantiles(X, GRID[places] + by, "leaves") for by in (-0.01, 0.01))
    found = spread.quantiles[:, places]
    assert ((found >= low - 0.001 * scale**0.5) & (found <= high + 0.001 * scale**0.5)).all()
    exact = forest.predict_quantiles(X, GRID[places], "leaves")
    assert (found - exact).mean(axis=0) == pytest.approx(0, abs=0.001 * scale)
    assert spread.mean.tolist() == stored.predict(X).tolist() == forest.predict(X).tolist()


def test_a_rows_prediction_does_not_depend_on_the_others():
    _, stored = grown(500, 10)
    X = np.random.default_rng(1).random((600, 3))
    alone = [stored.spread(row[None]).quantiles[0] for row in X]
    assert (stored.spread(X).quantiles == alone).all()


def test_pooled_quantiles_are_numpys():
    random = np.random.default_rng(0)
    losses = np.sort(random.random(300))
    picks = random.integers(20, 280, (40, 7, PICKS), np.uint16)
    expected = np.quantile(losses[picks], GRID, axis=(1, 2), method="inverted_cdf").T
    assert (pooled_quantiles(losses, picks, GRID) == expected).all()


def test_bins_keep_no_loss_total_loss_and_round_figures_exact():
    y = np.array([0, 1e-9, 1e-9, 0.2499, 0.25, 0.25, 0.25, 0.9999, 0.9999, 1])
    losses, bins = bin_losses(y)
    assert losses[bins].tolist() == [0, 1e-9, 0.25, 0.25, 0.9999, 1]


def test_arrays_that_would_crash_a_kernel_or_give_wrong_losses_are_refused():
    _, stored = grown(57, 5)
    stored.check(3)
    inflated = stored.nodes.copy()
    inflated["value"][-1] = 2
    for cause, damage in [
        ("lacks its losses", {"picks": stored.picks[1:]}),
        ("lacks its losses", {"losses": stored.losses[1:]}),
        ("overlap", {"roots": np.array([0, 2**62, -(2**63) + 5, -(2**62) + 9])}),
        ("in order", {"losses": stored.losses[::-1]}),
        ("in order", {"losses": stored.losses * 100}),
        ("in order", {"losses": stored.losses * np.nan}),
        ("in order", {"nodes": inflated}),
    ]:
        with pytest.raises(ValueError, match=cause):
            replace(stored, **damage).check(3)
    with pytest.raises(ValueError, match="do not fit the grid"):
        widened(Spread(np.zeros(1), np.zeros((1, 191))), np.zeros(1), np.zeros(1))
