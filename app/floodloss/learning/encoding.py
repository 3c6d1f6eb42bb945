"""Missing values and categories, made ordinary for learners that take only numbers."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import OneHotEncoder, TargetEncoder

from floodloss.learning.kernel import Floats

Categories = Literal["by-loss", "one-hot"]
MAX_LEVELS = 50  # In one-hot columns, rarer levels share one.


def encode(
    X: Floats, y: Floats, new: Floats, nominal: Sequence[bool], categories: Categories
) -> tuple[Floats, Floats]:
    """`X` and `new` as finite numbers, by rules learned from `X` and `y` alone.

    A missing number becomes the median, and is flagged in a column of its own. The `nominal`
    columns hold codes, of which "missing" is one. "by-loss" replaces each by its mean loss, so
    that a category stays one variable whose levels a tree can group, as in R's randomForest.
    """
    if not any(nominal) and not np.isnan(X).any() and not np.isnan(new).any():
        return X, new
    levels = (
        TargetEncoder(target_type="continuous")
        if categories == "by-loss"
        else OneHotEncoder(handle_unknown="ignore", max_categories=MAX_LEVELS, sparse_output=False)
    )
    numbers = SimpleImputer(strategy="median", add_indicator=True, keep_empty_features=True)
    mask = np.array(nominal)
    parts = [
        (step, columns) for step, columns in ((numbers, ~mask), (levels, mask)) if any(columns)
    ]
    for step, columns in parts:
        step.fit(X[:, columns], y)

    def encoded(rows: Floats) -> Floats:
        return np.hstack([step.transform(rows[:, columns]) for step, columns in parts])

    return encoded(X), encoded(new)
