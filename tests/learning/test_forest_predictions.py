"""Means, quantiles, CRPS and out-of-bag results, against plain Python on the stored trees."""

import tracemalloc
from fractions import Fraction

import numpy as np
import pytest

from floodloss.learning import Forest

LEVELS = [0.5, 0.0, 0.05, 0.25, 0.95, 1.0]


def sample(n, seed=0):
    """Columns 1 and 3 matter. Responses are rounded, so that some repeat."""
    random = np.random.default_rng(seed)
    X = random.random((n, 5))
    return X, np.round(2 * X[:, 3] + X[:, 1] + random.normal(0, 0.2, n), 2)


def walk(forest, X, roots=None):
    """Rows × trees of leaves, found one row and one node at a time."""
    nodes = forest.nodes_

    def leaf(row, root):
        at = root
        while nodes[at]["left"]:
            threshold, column, left = nodes[at].tolist()
            at = root + (left if row[column] <= threshold else left + 1)
        return at

    roots = forest.roots_ if roots is None else roots
    return np.array([[leaf(row, root) for root in roots] for row in X])


def crps(values, weights, observed):
    """E|X − O| − E|X − X'| / 2."""
    return weights @ abs(values - observed) - weights @ abs(np.c_[values] - values) @ weights / 2


@pytest.fixture(params=[1, 8], ids="leaves of {}".format)
def forest(request, monkeypatch):
    # Small pieces, so that these small forests cross the seams between them.
    monkeypatch.setattr("floodloss.learning.forest.GROWING_CELLS", 1000)
    monkeypatch.setattr("floodloss.learning.forest.PREDICTING_CELLS", 140)
    return Forest(20, min_samples_leaf=request.param, random_state=0).fit(*sample(150))


def test_the_trees_method(forest):
    X, y = sample(30, seed=1)
    members = forest.nodes_["value"][walk(forest, X)]
    assert forest.predict(X) == pytest.approx(members.mean(axis=1))
    assert forest.predict_quantiles(X, LEVELS) == pytest.approx(np.quantile(members, LEVELS, 1).T)
    expected = [crps(row, np.full(20, 1 / 20), o) for row, o in zip(members, y, strict=True)]
    assert forest.forecast(X, y).crps == pytest.approx(expected)


def test_the_leaves_method(forest):
    X, y = sample(30, seed=1)
    train_X, train_y = sample(150)
    order = np.argsort(train_y)
    responses, homes = train_y[order], walk(forest, train_X[order])
    quantiles = forest.predict_quantiles(X, LEVELS, "leaves")
    scores = forest.forecast(X, y, "leaves").crps
    for row, leaves in enumerate(walk(forest, X)):
        together = homes == leaves
        weights = together @ np.array([Fraction(1, 20 * int(n)) for n in together.sum(axis=0)])
        reached = [(weights.cumsum() >= Fraction(str(q))) & (weights > 0) for q in LEVELS]
        assert quantiles[row].tolist() == [responses[where][0] for where in reached]
        assert scores[row] == pytest.approx(crps(responses, weights.astype(float), y[row]))


def test_a_weight_that_just_reaches_a_level_counts():
    forest = Forest(7).fit(np.zeros((20, 1)), np.arange(1, 21))
    quantiles = forest.predict_quantiles([[0]], np.arange(1, 21) / 20, "leaves")
    assert quantiles.tolist() == [list(range(1, 21))]


@pytest.mark.parametrize("method", ["trees", "leaves"])
def test_a_forecast_holds_the_mean_and_the_quantiles(forest, method):
    X, y = sample(30, seed=1)
    forecast = forest.forecast(X, y, method)
    quantiles = forest.predict_quantiles(X, [0.05, 0.5, 0.95], method)
    assert (forecast.mean == forest.predict(X)).all()
    assert (np.c_[forecast.p05, forecast.p50, forecast.p95] == quantiles).all()


@pytest.mark.parametrize("method", ["trees", "leaves"])
def test_many_rows_are_predicted_in_bounded_memory(method):
    forest = Forest(200, min_samples_split=10, random_state=0).fit(*sample(20))
    X, y = sample(200_000, seed=1)
    last = forest.forecast(X[-9:], y[-9:], method)
    tracemalloc.start()
    try:
        forecast = forest.forecast(X, y, method)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 50e6, "all rows × trees at once would take 320 MB"
    assert (forecast.crps[-9:] == last.crps).all()


def test_out_of_bag_predictions_use_only_trees_that_did_not_draw_the_row():
    X, y = sample(60)
    forest = Forest(4, random_state=0).fit(X, y)
    members = np.ma.array(forest.nodes_["value"][walk(forest, X)], mask=forest.bootstrap_counts().T)
    expected = members.mean(axis=1)
    assert expected.mask.any()
    assert forest.oob_predictions() == pytest.approx(expected.filled(np.nan), nan_ok=True)
    assert forest.oob_error() == pytest.approx(((expected - y) ** 2).mean())


def test_importance_finds_the_planted_columns():
    importance = Forest(100, max_features=None, random_state=0).fit(*sample(2000)).oob_importance()
    # Permuting x in a·x raises the squared error by 2a² · Var(x) = a² / 6.
    assert importance[[3, 1]] == pytest.approx([4 / 6, 1 / 6], rel=0.1)
    assert abs(importance[[0, 2, 4]]).max() < 0.002


def test_importance_is_the_mean_rise_in_each_trees_out_of_bag_error():
    """Against its expectation: under a permutation, a row gets any row's value equally often."""
    X, y = sample(20)
    forest = Forest(300, random_state=0).fit(X, y)
    rises = []
    for root, counts in zip(forest.roots_, forest.bootstrap_counts(), strict=True):
        rows, actual = X[counts == 0], y[counts == 0]
        pairs = np.repeat(rows, len(rows), axis=0)
        pairs[:, 3] = np.tile(rows[:, 3], len(rows))
        predicted = forest.nodes_["value"][walk(forest, pairs, [root])]
        errors = predicted.reshape(len(rows), -1) - np.c_[actual]
        rises.append((errors**2).mean() - (errors.diagonal() ** 2).mean())
    assert forest.oob_importance([[3]] * 50).mean() == pytest.approx(np.mean(rises), rel=0.03)


def test_a_groups_columns_are_permuted_together():
    random = np.random.default_rng(0)
    level, effects = random.integers(3, size=1500), np.array([0.0, 1.0, 5.0])
    X, y = np.c_[np.eye(3)[level], random.random(1500)], effects[level]
    importance = Forest(60, None, random_state=0).fit(X, y).oob_importance([[3], [0, 1, 2]])
    assert importance == pytest.approx([0, 2 * y.var()], rel=0.02)


def test_a_group_shares_one_permutation():
    X = np.random.default_rng(0).integers(2, size=(1000, 1)).repeat(2, axis=1)
    X[:100, 1] ^= 1
    y = X[:, 0] != X[:, 1]
    # Moved as a pair, the columns still differ in 10% of the rows; moved apart, in half of them.
    importance = Forest(60, None, random_state=0).fit(X, y).oob_importance([[0, 1]])
    assert importance == pytest.approx([2 * 0.1 * 0.9], rel=0.05)
