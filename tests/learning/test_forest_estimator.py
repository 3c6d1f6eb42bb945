"""The forest as an estimator: scikit-learn's protocol, threads, stored state and bad input."""

import io
import os
import subprocess
import sys

import numpy as np
import pytest
from sklearn.exceptions import NotFittedError
from sklearn.utils.estimator_checks import parametrize_with_checks

from floodloss.learning import Forest

X = np.random.default_rng(0).random((700, 4))
Y = X[:, 0] + np.random.default_rng(1).normal(0, 0.1, 700)


def results(forest):
    return [
        forest.nodes_.tolist(),
        forest.predict(X).tolist(),
        forest.predict_quantiles(X, [0.1, 0.9]).tolist(),
        forest.forecast(X, Y, "leaves").crps.tolist(),
        forest.oob_error(),
        forest.oob_importance().tolist(),
    ]


@parametrize_with_checks([Forest(n_estimators=10)])
def test_scikit_learns_checks(estimator, check, monkeypatch):
    monkeypatch.setenv("SCIPY_ARRAY_API", "1")  # Without it, the array API check skips itself.
    check(estimator)


@pytest.mark.parametrize("n_jobs", [2, 5, -1])
def test_results_do_not_depend_on_threads(n_jobs, monkeypatch):
    monkeypatch.setattr("floodloss.learning.forest.PREDICTING_CELLS", 10_000)
    alone, shared = (Forest(150, random_state=3, n_jobs=n).fit(X, Y) for n in (None, n_jobs))
    assert results(alone) == results(shared)


def test_another_seed_grows_another_forest():
    first, second = (Forest(5, random_state=seed).fit(X, Y).predict(X) for seed in (0, 1))
    assert (first != second).mean() > 0.9


def test_fitted_state_is_stored_without_pickle():
    forest, restored, file = Forest(10, random_state=0).fit(X, Y), Forest(), io.BytesIO()
    state = {name: value for name, value in vars(forest).items() if name.endswith("_")}
    np.savez(file, allow_pickle=False, **state)
    file.seek(0)
    with np.load(file, allow_pickle=False) as stored:
        vars(restored).update(stored)
    assert results(restored) == results(forest)


def test_changing_the_training_arrays_later_changes_nothing():
    rows, responses = X.copy(), Y.copy()
    forest = Forest(10, random_state=0).fit(rows, responses)
    before = results(forest)
    rows[:], responses[:] = 0, 0
    assert results(forest) == before


COUNT_COMPILATIONS = """
import numpy as np
from numba.core.event import install_recorder
from floodloss.learning import Forest

with install_recorder("numba:compile") as compilations:
    X = np.random.default_rng(0).random((30, 3))
    forest = Forest(5).fit(X, X[:, 0])
    forest.forecast(X, X[:, 0], "trees")
    forest.forecast(X, X[:, 0], "leaves")
    forest.oob_importance()
print(len(compilations.buffer))
"""


def test_a_second_process_compiles_nothing(tmp_path):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    command = [sys.executable, "-c", COUNT_COMPILATIONS]
    first, second = (int(subprocess.check_output(command, env=environment)) for _ in range(2))
    assert first > 0
    assert second == 0


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("n_estimators", 0),
        ("n_estimators", 2.5),
        ("max_features", 0),
        ("max_features", 1.5),
        ("max_features", True),
        ("max_features", "auto"),
        ("min_samples_split", 1),
        ("min_samples_leaf", 0),
        ("n_jobs", 0),
        ("bootstrap", "no"),
    ],
)
def test_a_bad_setting_is_named(name, value):
    with pytest.raises(ValueError, match=f"^{name} must be"):
        Forest(**{name: value}).fit(X, Y)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda forest: forest.fit([[np.nan]], [1]), "contains NaN"),
        (lambda forest: forest.predict_quantiles([[np.nan] * 4], [0.5]), "contains NaN"),
        (lambda forest: forest.forecast(X[:, :3], Y), "expecting 4 features"),
        (lambda forest: forest.forecast(X, Y[:5]), "observed must have shape"),
        (lambda forest: forest.forecast(X, Y, method="forest"), "method must be"),
        (lambda forest: forest.predict_quantiles(X, [5, 95]), "from 0 to 1"),
        (lambda forest: forest.predict_quantiles(X, [np.nan]), "from 0 to 1"),
        (lambda forest: forest.oob_importance([[4]]), "from 0 to 3"),
        (lambda forest: forest.oob_importance([[-1]]), "from 0 to 3"),
        (lambda forest: forest.oob_importance([[]]), "from 0 to 3"),
        (lambda forest: forest.fit([[1]], [1]).oob_importance(), "no tree left"),
        (lambda forest: forest.set_params(bootstrap=False).fit(X, Y).oob_error(), "no tree left"),
    ],
)
def test_bad_input_is_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call(Forest(2).fit(X, Y))


@pytest.mark.parametrize("method", ["oob_error", "oob_importance", "bootstrap_counts"])
def test_an_unfitted_forest_says_so(method):
    with pytest.raises(NotFittedError):
        getattr(Forest(), method)()
