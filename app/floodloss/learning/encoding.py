"""Missing values and categories, made ordinary for learners that take only numbers."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import OneHotEncoder, TargetEncoder

from floodloss.learning.kernel import Floats

Categories = Literal["by-loss", "one-hot"]
MAX_LEVELS = 50  # In one-hot columns, rarer levels share one.


class Encoder:
    """Turns rows into finite numbers, by rules learned from `X` and `y` alone.

    A missing number becomes the median, and is flagged in a column of its own. The `nominal`
    columns hold codes, of which "missing" is one. "by-loss" replaces each by its mean loss, so
    that a category stays one variable whose levels a tree can group, as in R's randomForest.
    """

    def __init__(self, X: Floats, y: Floats, nominal: Sequence[bool], categories: Categories):
        self._numbers = np.flatnonzero(np.logical_not(nominal))
        self._nominal = np.flatnonzero(nominal)
        self._training = X[:, self._numbers]
        self._imputer = self._fitted_imputer() if np.isnan(self._training).any() else None
        owners = list(self._numbers)
        if self._imputer:
            owners += list(self._numbers[self._imputer.indicator_.features_])
        if any(nominal) and categories == "by-loss":
            self._levels = TargetEncoder(target_type="continuous").fit(X[:, self._nominal], y)
            owners += list(self._nominal)
        elif any(nominal):
            self._levels = OneHotEncoder(
                handle_unknown="ignore", max_categories=MAX_LEVELS, sparse_output=False
            ).fit(X[:, self._nominal])
            widths = [min(len(levels), MAX_LEVELS) for levels in self._levels.categories_]
            owners += list(np.repeat(self._nominal, widths))
        self.groups = [np.flatnonzero(np.equal(owners, n)).tolist() for n in range(len(nominal))]
        """For each given column, the encoded columns that came of it."""

    def __call__(self, X: Floats) -> Floats:
        numbers = X[:, self._numbers]
        # Most splits have no gaps, and an imputer costs as much as a small forest.
        if self._imputer or np.isnan(numbers).any():
            numbers = (self._imputer or self._fitted_imputer()).transform(numbers)
        if not len(self._nominal):
            return numbers
        return np.hstack([numbers, self._levels.transform(X[:, self._nominal])])

    def _fitted_imputer(self) -> SimpleImputer:
        imputer = SimpleImputer(strategy="median", add_indicator=True, keep_empty_features=True)
        return imputer.fit(self._training)
