"""Missing values and categories, made ordinary for learners that take only numbers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np

from floodloss.learning.archive import Array
from floodloss.learning.kernel import Floats

Categories = Literal["by-loss", "one-hot"]
MAX_LEVELS = 50  # In one-hot columns, rarer levels share one.
MISSING = -1  # As the code of a level.


@dataclass(frozen=True, eq=False)
class Lookup:
    """What stands for each level of one column."""

    column: int
    codes: Array
    """Those seen in training, ascending."""
    table: Array
    """A row for each, and a last one for any other."""

    def __call__(self, X: Floats) -> Floats:
        codes = _codes(X[:, self.column])
        at = np.searchsorted(self.codes, codes).clip(max=len(self.codes) - 1)
        rows: Floats = self.table[np.where(self.codes[at] == codes, at, -1)]
        return rows


@dataclass(frozen=True, eq=False)
class Encoder:
    """Turns rows into finite numbers. A missing number becomes the median, and is flagged."""

    numbers: list[int]
    medians: Array
    flagged: list[int]
    """The columns that had gaps in training."""
    lookups: list[Lookup]

    @classmethod
    def fit(cls, X: Floats, y: Floats, nominal: Sequence[bool], categories: Categories) -> Self:
        """The `nominal` columns hold codes, of which "missing" is one.

        "by-loss" replaces each by its mean loss, so that a category stays one variable whose
        levels a tree can group, as in R's randomForest.
        """
        numbers = [column for column, is_nominal in enumerate(nominal) if not is_nominal]
        gaps = np.isnan(X)
        known = (X[~gaps[:, column], column] for column in numbers)
        medians = np.array([np.median(values) if len(values) else 0.0 for values in known])
        flagged = [column for column in numbers if gaps[:, column].any()]
        columns = np.flatnonzero(nominal).tolist()
        learn = _by_loss if categories == "by-loss" else _one_hot
        tables = learn(_codes(X[:, columns]), y) if columns else []
        lookups = [Lookup(column, *pair) for column, pair in zip(columns, tables, strict=True)]
        return cls(numbers, medians, flagged, lookups)

    @property
    def owners(self) -> list[int]:
        """For each encoded column, the given column that it came of."""
        looked_up = [each.column for each in self.lookups for _ in range(each.table.shape[1])]
        return [*self.numbers, *self.flagged, *looked_up]

    @property
    def groups(self) -> list[list[int]]:
        """For each given column, the encoded columns that came of it."""
        owners = np.array(self.owners)
        return [np.flatnonzero(owners == column).tolist() for column in range(owners.max() + 1)]

    def __call__(self, X: Floats) -> Floats:
        numbers = X[:, self.numbers]
        filled = np.where(np.isnan(numbers), self.medians, numbers)
        return np.hstack(
            [filled, np.isnan(X[:, self.flagged]), *(lookup(X) for lookup in self.lookups)]
        )


def _codes(values: Floats) -> Floats:
    return np.where(np.isnan(values), MISSING, values)


def _by_loss(codes: Floats, y: Floats) -> list[tuple[Floats, Floats]]:
    from sklearn.preprocessing import TargetEncoder  # Slow to import, and only fitting needs it.

    means = TargetEncoder(target_type="continuous").fit(codes, y)
    return [
        (seen, np.append(encodings, means.target_mean_)[:, None])
        for seen, encodings in zip(means.categories_, means.encodings_, strict=True)
    ]


def _one_hot(codes: Floats, y: Floats) -> list[tuple[Floats, Floats]]:
    tables = []
    for column in codes.T:
        seen, counts = np.unique(column, return_counts=True)
        places = np.argsort(np.argsort(-counts, kind="stable")).clip(max=MAX_LEVELS - 1)
        tables.append((seen, np.equal.outer([*places, -1], np.arange(places.max() + 1)) * 1.0))
    return tables
