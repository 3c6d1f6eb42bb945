"""The trees themselves: against scikit-learn's, and on awkward data."""

import numpy as np
import pytest
from sklearn.ensemble import RandomForestRegressor
from sklearn.tree import DecisionTreeRegressor

from floodloss.learning import Forest


def sample(n, seed=0):
    """Two continuous columns, two of few levels and two of 0/1. float32 holds them exactly."""
    random = np.random.default_rng(seed)
    X = np.column_stack([random.integers(k, size=n) / k for k in (2, 4096, 4, 2, 4096, 8)])
    return X, X[:, 0] + np.sin(5 * X[:, 1]) + X[:, 2] * X[:, 3] + random.normal(0, 0.3, n)


def exact_tree(**settings):
    return Forest(1, max_features=None, min_samples_split=2, bootstrap=False, **settings)


def assert_same_tree(nodes, theirs, X):
    """Walk both trees. Columns that cut a node's rows alike are a tie: either may win."""
    pending = [(0, 0, X)]
    while pending:
        ours, other, rows = pending.pop()
        value, column, left = nodes[ours].tolist()
        children = [theirs.children_left[other], theirs.children_right[other]]
        assert (left == 0) == (children[0] == -1)
        if left == 0:
            assert value == pytest.approx(theirs.value[other, 0, 0], abs=1e-12)
            continue
        goes_left = rows[:, column] <= value
        theirs_left = rows[:, theirs.feature[other]] <= theirs.threshold[other]
        if column == theirs.feature[other]:
            assert value == theirs.threshold[other]
        elif goes_left[0] != theirs_left[0]:
            theirs_left, children = ~theirs_left, children[::-1]
        assert (goes_left == theirs_left).all()
        pending += [(left, children[0], rows[goes_left]), (left + 1, children[1], rows[~goes_left])]


@pytest.mark.parametrize("bootstrap", [False, True])
@pytest.mark.parametrize(("split", "leaf"), [(2, 1), (6, 1), (2, 5), (30, 4)])
@pytest.mark.parametrize("columns", [[0, 1, 2, 3, 4, 5], [1], [0, 3], [0, 2, 5]], ids=str)
def test_it_grows_scikit_learns_tree(bootstrap, split, leaf, columns):
    X, y = sample(400)
    X = X[:, columns]
    limits = {"min_samples_split": split, "min_samples_leaf": leaf, "random_state": 0}
    forest = Forest(3, max_features=None, bootstrap=bootstrap, **limits).fit(X, y)
    for root, counts in zip(forest.roots_, forest.bootstrap_counts(), strict=True):
        rows = np.repeat(np.arange(len(y)), counts)
        theirs = DecisionTreeRegressor(**limits).fit(X[rows], y[rows]).tree_
        assert_same_tree(forest.nodes_[root:], theirs, X[rows])


@pytest.mark.parametrize("mtry", [1, 2])
def test_its_error_and_size_match_scikit_learns_across_seeds(mtry):
    """Fully grown, since only then do the two count a node's rows alike."""
    (X, y), (new_X, new_y) = sample(300), sample(1000, seed=1)
    ours, theirs = [], []
    for seed in range(8):
        settings = {"max_features": mtry, "min_samples_split": 2, "random_state": seed}
        forest = Forest(60, **settings).fit(X, y)
        peer = RandomForestRegressor(60, **settings).fit(X, y)
        peer_leaves = sum(tree.get_n_leaves() for tree in peer)
        ours.append([abs(forest.predict(new_X) - new_y).mean(), (forest.nodes_["left"] == 0).sum()])
        theirs.append([abs(peer.predict(new_X) - new_y).mean(), peer_leaves])
    assert np.mean(ours, axis=0) == pytest.approx(np.mean(theirs, axis=0), rel=0.015)


def test_the_bootstrap_draws_n_rows_evenly():
    counts = Forest(2000, random_state=0).fit(*sample(50)).bootstrap_counts()
    assert (counts.sum(axis=1) == 50).all()
    assert (counts == 0).mean() == pytest.approx((1 - 1 / 50) ** 50, abs=0.005)
    assert counts.mean(axis=0) == pytest.approx(np.ones(50), abs=0.1)


@pytest.mark.parametrize(("n", "splits"), [(5, False), (6, True)])
def test_by_default_five_rows_are_not_split_and_six_are(n, splits):
    forest = Forest(50, random_state=0).fit(np.c_[np.arange(n)], np.arange(n))
    assert ((forest.nodes_["left"][forest.roots_] != 0) == splits).all()


@pytest.mark.parametrize(
    ("settings", "mtry"),
    [
        ({}, 6),
        ({"max_features": "sqrt"}, 4),
        ({"max_features": "log2"}, 4),
        ({"max_features": 0.5}, 10),
        ({"max_features": 0.01}, 1),
        ({"max_features": 7}, 7),
        ({"max_features": 99}, 20),
        ({"max_features": 1.0}, 20),
        ({"max_features": None}, 20),
    ],
    ids=str,
)
def test_max_features_sets_how_often_the_best_column_is_drawn(settings, mtry):
    X = np.random.default_rng(0).random((40, 20))
    forest = Forest(5000, random_state=0, bootstrap=False, **settings).fit(X, X[:, 11] > 0.5)
    share = (forest.nodes_["column"][forest.roots_] == 11).mean()
    assert share == pytest.approx(mtry / 20, abs=0.02)


@pytest.mark.parametrize("levels", [2, 30])
def test_equal_columns_win_equally_often(levels):
    x = np.arange(30) % levels
    forest = Forest(2000, max_features=None, random_state=0).fit(np.tile(np.c_[x], 4), x)
    shares = np.bincount(forest.nodes_["column"][forest.roots_]) / 2000
    assert shares == pytest.approx([0.25] * 4, abs=0.03)


def test_rounding_does_not_decide_between_columns_that_cut_alike():
    """The columns order the rows differently, but all separate the same two groups."""
    random = np.random.default_rng(0)
    group = np.arange(60) % 2
    X = np.c_[group, group + random.random(60) / 2, group, -group + random.random(60) / 2]
    forest = Forest(2000, max_features=None, random_state=0).fit(X, 9 * group + random.random(60))
    shares = np.bincount(forest.nodes_["column"][forest.roots_]) / 2000
    assert shares == pytest.approx([0.25] * 4, abs=0.03)


def test_it_draws_on_past_constant_columns():
    X = np.zeros((64, 12))
    X[:, 4], X[:, 7] = np.arange(64) // 2, np.arange(64) % 2
    forest = exact_tree(random_state=0).set_params(n_estimators=20, max_features=1)
    assert (forest.fit(X, np.arange(64)).predict(X) == np.arange(64)).all()


def test_only_constant_columns_give_the_mean():
    forest = exact_tree().fit(np.ones((4, 3)), [1, 2, 3, 6])
    assert forest.predict([[0, 1, 2]]).tolist() == [3]


def test_heavy_ties_give_the_means_of_equal_rows():
    random = np.random.default_rng(0)
    X, y = random.integers(3, size=(2000, 2)), random.random(2000)
    cell = X @ [3, 1]
    means = np.bincount(cell, y) / np.bincount(cell)
    assert exact_tree().fit(X, y).predict(X) == pytest.approx(means[cell])


@pytest.mark.parametrize("method", ["trees", "leaves"])
def test_one_row(method):
    forest = Forest(5).fit([[1.0]], [0.3])
    assert forest.predict([[9.0]]).tolist() == [0.3]
    assert forest.predict_quantiles([[9.0]], [0, 0.5, 1], method).tolist() == [[0.3] * 3]


@pytest.mark.parametrize("start", [1.0, -1.0, 0.0, -1e-323, 1.7e308])
def test_adjacent_floats_are_told_apart(start):
    x = [start]
    for _ in range(5):
        x.append(np.nextafter(x[-1], np.inf))
    y = [0, 1, 0, 1, 0, 1]
    with np.errstate(over="ignore"):  # scikit-learn sums X to look for NaN.
        assert exact_tree().fit(np.c_[x], y).predict(np.c_[x]).tolist() == y


def test_a_huge_offset_in_y_changes_no_split():
    X, y = sample(300)
    y = np.round(y * 2**20) / 2**20  # So that adding the offset rounds nothing.
    plain, shifted = (
        Forest(10, min_samples_leaf=10, random_state=0).fit(X, y + offset) for offset in (0, 2**30)
    )
    assert shifted.predict(X) - 2**30 == pytest.approx(plain.predict(X), abs=1e-6)


@pytest.mark.parametrize("method", ["trees", "leaves"])
def test_equal_responses_give_exactly_their_value(method):
    values = np.array([0.0, 0.1, 1.0, 1 / 3])
    X, y = np.c_[np.repeat(np.arange(4), 37)], np.repeat(values, 37)
    forest = Forest(33, random_state=0).fit(X, y)
    assert (forest.predict(X) == y).all()
    assert (forest.predict_quantiles(X, [0.05, 0.5, 0.95], method) == np.c_[y]).all()
    assert len(forest.nodes_) == 33 * 7, "a node of equal responses is a leaf"


def test_a_tree_as_deep_as_it_has_rows():
    X, y = np.c_[np.arange(200)], 4.0 ** np.arange(200)
    assert (exact_tree().fit(X, y).predict(X) == y).all()


@pytest.mark.parametrize("n", [2**16, 2**16 + 1])
def test_rows_are_told_apart_on_both_sides_of_the_narrow_entries_limit(n):
    X = np.random.default_rng(0).permutation(n)[:, None] / n
    forest = Forest(1, min_samples_split=2, bootstrap=False).fit(X, X[:, 0])
    assert (forest.predict(X) == X[:, 0]).all()
