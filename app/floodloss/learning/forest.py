"""A random regression forest behind scikit-learn's estimator protocol."""

import math
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from typing import Literal, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from floodloss.learning import descent, distributions, growing
from floodloss.learning.kernel import NODE, Floats, Integers, Nodes
from floodloss.learning.scores import LEVELS, Forecast, per_row

Method = Literal["trees", "leaves"]
Result = TypeVar("Result")

# Work is cut into pieces of about this many rows × trees. That bounds memory, and since the pieces
# do not depend on `n_jobs`, neither do results.
GROWING_CELLS = 2**15
PREDICTING_CELLS = 2**20

NO_OOB_ROWS = "no tree left a training row out of its sample: use bootstrap=True and more rows"

MTRY_RULES: dict[str, Callable[[int], float]] = {
    "third": lambda p: p // 3,
    "sqrt": math.sqrt,
    "log2": math.log2,
}


class Forest(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """A random regression forest with quantiles, and the defaults of R's randomForest.

    Args:
        n_estimators: The number of trees.
        max_features: How many of the p columns a node draws, at least one: "third" (⌊p/3⌋),
            "sqrt", "log2", a count, a share, or None for all, as in scikit-learn.
        min_samples_split: The fewest rows that a node may split, bootstrap copies counted.
        min_samples_leaf: The fewest rows in a leaf, bootstrap copies counted.
        random_state: As in scikit-learn.
        n_jobs: Threads; -1 for one a core. Results do not depend on it.
        bootstrap: Whether a tree learns from n rows drawn with replacement, or from all rows.

    Attributes:
        nodes_: All trees' nodes, end to end, as described at `kernel.NODE`.
        roots_: Where each tree starts in `nodes_`.
        seeds_: Each tree's seed, from which its bootstrap sample can be drawn again.
        X_, y_: The training rows, for `method="leaves"` and the out-of-bag methods.
    """

    def __init__(
        self,
        n_estimators: int = 500,
        max_features: float | str | None = "third",
        min_samples_split: int = 6,
        min_samples_leaf: int = 1,
        random_state: int | np.random.RandomState | None = None,
        n_jobs: int | None = None,
        bootstrap: bool = True,
    ) -> None:
        self.n_estimators = n_estimators
        self.max_features = max_features
        self.min_samples_split = min_samples_split
        self.min_samples_leaf = min_samples_leaf
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.bootstrap = bootstrap

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Grow the trees. NaN and infinity are refused: impute first."""
        n_trees = _whole("n_estimators", self.n_estimators, 1)
        min_split = _whole("min_samples_split", self.min_samples_split, 2)
        min_leaf = _whole("min_samples_leaf", self.min_samples_leaf, 1)
        if not isinstance(self.bootstrap, bool | np.bool_):
            raise ValueError(f"bootstrap must be True or False, not {self.bootstrap!r}")
        rows, responses = validate_data(self, X, y, dtype=np.float64, y_numeric=True)
        mtry = _mtry(self.max_features, rows.shape[1])
        rules = growing.Rules(mtry, max(min_split, 2 * min_leaf), min_leaf)
        self.X_: Floats = np.array(rows, order="C")
        self.y_ = per_row(responses, len(rows), "y")
        random = check_random_state(self.random_state)
        self.seeds_ = random.randint(2**64, size=n_trees, dtype=np.uint64)
        columns = growing.presort(self.X_)
        self.__dict__.pop("leaf_responses", None)

        def grow(trees: slice) -> tuple[Nodes, Integers]:
            return growing.grow(columns, self.y_, self._counts(trees), self.seeds_[trees], rules)

        nodes, sizes = zip(*self._map_trees(grow, n_trees), strict=True)
        # As bytes, because numpy joins structured arrays field by field, ten times slower.
        self.nodes_: Nodes = np.concatenate([part.view(np.uint8) for part in nodes]).view(NODE)
        n_nodes = np.concatenate(sizes)
        self.roots_: Integers = np.cumsum(n_nodes) - n_nodes
        return self

    def predict(self, X: ArrayLike) -> Floats:
        """The mean of the trees' predictions."""
        rows = self._validate(X)

        def mean(block: slice) -> Floats:
            return distributions.ensemble_mean(self._descend(rows[block])[1])

        return np.concatenate(self._map_rows(mean, len(rows)))

    def predict_quantiles(
        self, X: ArrayLike, quantiles: ArrayLike, method: Method = "trees"
    ) -> Floats:
        """Rows × quantiles of the predicted distribution.

        With "trees" that is the single trees' predictions. With "leaves" it is the training
        responses, weighted by how often they share the row's leaf (Meinshausen 2006).
        """
        rows = self._validate(X)
        levels = np.array(quantiles, dtype=np.float64, ndmin=1)
        if levels.ndim != 1 or not ((levels >= 0) & (levels <= 1)).all():
            raise ValueError(f"quantiles must be a list of numbers from 0 to 1, not {quantiles!r}")
        return self._describe(rows, levels, np.zeros(len(rows)), method)[1]

    def forecast(self, X: ArrayLike, observed: ArrayLike, method: Method = "trees") -> Forecast:
        """`predict`, the 5, 50 and 95% quantiles and each row's CRPS, from one descent."""
        rows = self._validate(X)
        actual = per_row(observed, len(rows), "observed")
        mean, quantiles, crps = self._describe(rows, np.array(LEVELS), actual, method)
        p05, p50, p95 = quantiles.T
        return Forecast(mean, p05, p50, p95, crps)

    def bootstrap_counts(self) -> Integers:
        """How often each tree drew each training row: trees × rows."""
        check_is_fitted(self)
        return self._counts(slice(None)).astype(np.int64)

    def oob_predictions(self) -> Floats:
        """Each training row's mean over the trees that did not draw it; NaN if all did."""
        check_is_fitted(self)
        total, n_trees = np.zeros(len(self.y_)), np.zeros(len(self.y_))
        for trees in _pieces(len(self.roots_), len(self.y_), GROWING_CELLS):
            unseen = self._counts(trees).T == 0
            _, values = descent.find_leaves(self.nodes_, self.roots_[trees], self.X_)
            total += (values * unseen).sum(axis=1)
            n_trees += unseen.sum(axis=1)
        if not n_trees.any():
            raise ValueError(NO_OOB_ROWS)
        return total / np.where(n_trees > 0, n_trees, np.nan)

    def oob_error(self) -> float:
        """The mean squared error of `oob_predictions`, over the rows that have one."""
        return float(np.nanmean(np.square(self.oob_predictions() - self.y_)))

    def oob_importance(self, groups: Sequence[Sequence[int]] | None = None) -> Floats:
        """The rise in a tree's out-of-bag mean squared error when a column is permuted.

        This is the mean over trees, unscaled: one value a column, or one for each of `groups`,
        which list the numbers of columns to permute together, such as a category's one-hot columns.
        """
        check_is_fitted(self)
        members = _membership(groups, self.X_.shape[1])

        def rises(trees: slice) -> list[Floats]:
            random = np.random.default_rng(self.seeds_[trees])
            found = []
            for root, counts in zip(self.roots_[trees], self._counts(trees), strict=True):
                unseen = np.flatnonzero(counts == 0)
                if len(unseen):
                    tree, X, y = self.nodes_[root:], self.X_[unseen], self.y_[unseen]
                    order = random.permutation(len(unseen))
                    found.append(descent.permutation_rises(tree, X, y, members, order))
            return found

        by_tree = [rise for piece in self._map_trees(rises, len(self.roots_)) for rise in piece]
        if not by_tree:
            raise ValueError(NO_OOB_ROWS)
        importance: Floats = np.mean(by_tree, axis=0)
        return importance

    def _describe(
        self, rows: Floats, levels: Floats, observed: Floats, method: Method
    ) -> tuple[Floats, Floats, Floats]:
        """The rows' means, quantiles and CRPS."""
        if method not in ("trees", "leaves"):
            raise ValueError(f"method must be 'trees' or 'leaves', not {method!r}")
        responses = self.leaf_responses if method == "leaves" else None

        def describe(block: slice) -> tuple[Floats, Floats, Floats]:
            leaves, members = self._descend(rows[block])
            mean = distributions.ensemble_mean(members)
            if responses is None:
                return mean, *distributions.ensemble_summary(members, levels, observed[block])
            return mean, *distributions.weighted_summary(responses, leaves, levels, observed[block])

        mean, quantiles, crps = zip(*self._map_rows(describe, len(rows)), strict=True)
        return np.concatenate(mean), np.concatenate(quantiles), np.concatenate(crps)

    @cached_property
    def leaf_responses(self) -> distributions.LeafResponses:
        """Send all training rows down every tree, also those that it did not draw."""
        order = np.argsort(self.y_)
        X, (values, ranks) = self.X_[order], np.unique(self.y_[order], return_inverse=True)
        n_rows, n_trees = len(self.y_), len(self.roots_)
        filed = np.empty(n_rows * n_trees, np.uint32)
        starts = np.full(len(self.nodes_) + 1, len(filed))
        bounds = np.append(self.roots_, len(self.nodes_))

        def file(trees: slice) -> None:
            first, last = bounds[trees.start], bounds[trees.stop]
            leaves, _ = descent.find_leaves(self.nodes_[first:], bounds[trees] - first, X)
            sizes = np.bincount(leaves.ravel(), minlength=last - first)
            starts[first:last] = trees.start * n_rows + np.cumsum(sizes)
            distributions.file_by_leaf(leaves, ranks, starts[first:last], filed)

        self._map_trees(file, n_trees)
        return distributions.LeafResponses(values, filed, starts)

    def _validate(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        rows: Floats = validate_data(self, X, dtype=np.float64, reset=False)
        return rows

    def _counts(self, trees: slice) -> Floats:
        seeds, n_rows = self.seeds_[trees], len(self.y_)
        if self.bootstrap:
            return growing.bootstrap_counts(seeds, n_rows)
        return np.ones((len(seeds), n_rows))

    def _descend(self, rows: Floats) -> tuple[Integers, Floats]:
        # The copy gives the kernel one type of array, so it is compiled only once.
        return descent.find_leaves(self.nodes_, self.roots_, np.array(rows, order="C"))

    def _map_trees(self, work: Callable[[slice], Result], n_trees: int) -> list[Result]:
        return self._map(work, _pieces(n_trees, len(self.y_), GROWING_CELLS))

    def _map_rows(self, work: Callable[[slice], Result], n_rows: int) -> list[Result]:
        return self._map(work, _pieces(n_rows, len(self.roots_), PREDICTING_CELLS))

    def _map(self, work: Callable[[slice], Result], pieces: list[slice]) -> list[Result]:
        n_threads = min(_threads(self.n_jobs), len(pieces))
        if n_threads == 1:
            return [work(piece) for piece in pieces]
        with ThreadPoolExecutor(n_threads) as pool:
            return list(pool.map(work, pieces))


def _pieces(length: int, width: int, cells: int) -> list[slice]:
    """Cut `length` items of `width` cells each into pieces of at most `cells`, or of one item."""
    step = max(cells // width, 1)
    return [slice(start, min(start + step, length)) for start in range(0, length, step)]


def _whole(name: str, value: object, least: int) -> int:
    if isinstance(value, bool) or not isinstance(value, int | np.integer) or value < least:
        raise ValueError(f"{name} must be a whole number of at least {least}, not {value!r}")
    return int(value)


def _mtry(max_features: float | str | None, p: int) -> int:
    """How many of `p` columns a node draws."""
    if max_features is None:
        return p
    if isinstance(max_features, str) and max_features in MTRY_RULES:
        return max(int(MTRY_RULES[max_features](p)), 1)
    if isinstance(max_features, float | np.floating) and 0 < max_features <= 1:
        return max(int(max_features * p), 1)
    if isinstance(max_features, int | np.integer):
        return min(_whole("max_features", max_features, 1), p)
    raise ValueError(
        "max_features must be 'third', 'sqrt', 'log2', a count, a share above 0 and up to 1, "
        f"or None, not {max_features!r}"
    )


def _threads(n_jobs: int | None) -> int:
    """As in scikit-learn, -1 is one thread a core, -2 is one fewer, and so on."""
    if n_jobs is None:
        return 1
    if isinstance(n_jobs, int | np.integer) and n_jobs < 0:
        return max((os.cpu_count() or 1) + 1 + int(n_jobs), 1)
    return _whole("n_jobs", n_jobs, 1)


def _membership(groups: Sequence[Sequence[int]] | None, p: int) -> NDArray[np.bool_]:
    """Groups × columns, true where the column is in the group."""
    if groups is None:
        return np.eye(p, dtype=np.bool_)
    members = np.zeros((len(groups), p), np.bool_)
    for member, group in zip(members, groups, strict=True):
        columns = np.asarray(group)
        if columns.dtype.kind not in "iu" or not ((columns >= 0) & (columns < p)).all():
            raise ValueError(f"a group must list column numbers from 0 to {p - 1}, not {group!r}")
        member[columns] = True
    return members
