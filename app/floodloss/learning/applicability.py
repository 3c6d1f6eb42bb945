"""The area of applicability (Meyer and Pebesma 2021): is a row like any that were learned from?"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree
from scipy.spatial.distance import pdist

from floodloss.learning.archive import Array
from floodloss.learning.encoding import Encoder
from floodloss.learning.kernel import Floats, Integers

FOLDS = 10
MOST_ROWS_A_FOLD = 1000  # Enough to place two quartiles.


@dataclass(frozen=True, eq=False)
class Area:
    encoder: Encoder
    rows: Array
    """The distinct training rows, encoded."""
    weights: Array
    """They standardise, weight by importance, and make the mean distance between rows 1."""
    threshold: float = 0
    flagged_in_training: float = 0
    """The share of the distinct training rows that are outside it when they are held out."""

    @classmethod
    def fit(
        cls, X: Floats, nominal: Sequence[bool], importance: Floats, buildings: Integers, seed: int
    ) -> Self:
        encoder = Encoder.fit(X, np.zeros(len(X)), nominal, "one-hot")
        # With duplicates, coded data would give a threshold of 0.
        rows, first = np.unique(encoder(X), axis=0, return_index=True)
        weights = importance.clip(0) if (importance > 0).any() else np.ones(len(importance))
        # A variable's columns are standardised together, or a rare level would outweigh all else.
        deviations = np.sqrt(np.bincount(encoder.owners, rows.var(axis=0)))
        varies = np.bincount(encoder.owners, np.ptp(rows, axis=0)) > 0
        weights = (weights / np.where(varies, deviations, 1))[encoder.owners]
        random = np.random.default_rng(seed)
        _, building = np.unique(buildings[first], return_inverse=True)
        if not building.any():
            return cls(encoder, rows, weights)
        weights /= pdist(random.permutation(rows)[:1000] * weights).mean() or 1
        folds = random.permutation(building.max() + 1)[building] % FOLDS
        area = cls(encoder, rows, weights)
        indexes = np.concatenate(
            [
                replace(area, rows=rows[folds != fold])._distances(
                    random.permutation(rows[folds == fold])[:MOST_ROWS_A_FOLD]
                )
                for fold in np.unique(folds)
            ]
        )
        q1, q3 = np.quantile(indexes, [0.25, 0.75])
        threshold = float(min(q3 + 1.5 * (q3 - q1), indexes.max()))
        share = float(np.mean(~_within(indexes, threshold)))
        return replace(area, threshold=threshold, flagged_in_training=share)

    def judge(self, X: Floats) -> tuple[Floats, NDArray[np.bool_]]:
        """Each row's dissimilarity index, and whether it is applicable.

        A level or a gap that training never had is outside, whatever the distance. So is a change
        in what was constant, whose importance training could not show.
        """
        rows = self.encoder(X)
        never_missing = [c for c in self.encoder.numbers if c not in self.encoder.flagged]
        is_known = ~np.isnan(X[:, never_missing]).any(axis=1)
        for column, scale in enumerate(self._scales):
            rows[:, column] = scale.snapped(rows[:, column])
            if len(scale.values) == 1:
                is_known &= np.isclose(rows[:, column], scale.values[0])
        index = self._distances(rows)
        for lookup in self.encoder.lookups:
            is_known &= lookup(X).any(axis=1)
        return index, is_known & _within(index, self.threshold)

    def _distances(self, rows: Floats) -> Floats:
        distances: Floats = self._tree.query(rows * self.weights)[0]
        return distances

    @cached_property
    def _tree(self) -> KDTree:
        return KDTree(self.rows * self.weights, balanced_tree=False)

    @cached_property
    def _scales(self) -> list["_Scale"]:
        return [_Scale(column) for column in self.rows.T[: len(self.encoder.numbers)]]


class _Scale:
    """A number's distinct values in training, and the usual step between them."""

    def __init__(self, column: Floats) -> None:
        self.values = np.unique(column)
        self.halfway = (self.values[1:] + self.values[:-1]) / 2
        self.step = float(np.median(np.diff(self.values))) if len(self.values) > 2 else 0

    def snapped(self, given: Floats) -> Floats:
        """Round as the training data were: 0.4 m is no stranger to depths in whole feet."""
        nearest = self.values[self.halfway.searchsorted(given)]
        return np.where(np.abs(nearest - given) <= self.step / 2 * (1 + 1e-9), nearest, given)


def _within(index: Floats, threshold: float) -> NDArray[np.bool_]:
    return index <= threshold * (1 + 1e-9)  # Evenly coded data put many rows right on it.
