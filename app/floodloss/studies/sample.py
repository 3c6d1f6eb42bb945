"""A dataset as the arrays that experiments work on."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd

from floodloss.columns import DEPTHS, MEASURES, Column
from floodloss.datasets.store import CACHED_DATASETS, Dataset
from floodloss.errors import BadInput, unknown
from floodloss.learning.kernel import Floats, Integers

NEAR_COPY = 0.98  # Rank correlation with the target.


@dataclass(frozen=True, eq=False)
class Sample:
    dataset: Dataset
    y: Floats
    buildings: Integers
    """Equal for rows of one building, which must stay on one side of a split."""
    coded: dict[str, Floats]
    """Every column that could predict, with levels as codes and NaN where it is missing."""

    def matrix(self, features: Sequence[str]) -> Floats:
        return np.column_stack([self.coded[name] for name in features])

    def nominal(self, features: Sequence[str]) -> list[bool]:
        columns = [self.dataset.columns[name] for name in features]
        return [column.kind == "category" and not column.order for column in columns]

    def expand(self, features: Sequence[str]) -> list[str]:
        """The columns that a list of names and @sets stands for."""
        predictors = self.dataset.named("predictor")
        sets = {
            "@all": predictors,
            "@measures": [name for name in predictors if name in MEASURES],
            "@survey": [name for name in predictors if name not in MEASURES],
        }
        names: list[str] = []
        for feature in features:
            if feature in sets and not sets[feature]:
                raise BadInput(f"The dataset has no predictors in the set {feature}.")
            if feature not in sets and feature not in self.dataset.columns:
                raise unknown("column", feature, [*self.dataset.columns, *sets])
            names += sets.get(feature, [feature])
        return list(dict.fromkeys(names))

    def refuse_leaks(self, features: Sequence[str]) -> None:
        for name in features:
            column = self.dataset.columns[name]
            if column.role == "target" or name == "loss":
                raise BadInput(f"Column {name!r} is the loss itself, so it cannot predict it.")
            if name not in self.coded:
                raise BadInput(f"Column {name!r} is an id or free text, which cannot predict.")
            if name not in DEPTHS and self._follows_target(name):
                raise BadInput(f"Column {name!r} is nearly a copy of the loss. Leave it out.")

    def _follows_target(self, name: str) -> bool:
        pairs = pd.DataFrame({"x": self.coded[name], "y": self.y}).dropna()
        return len(pairs) >= 10 and abs(pairs.corr("spearman").iat[0, 1]) > NEAR_COPY


@lru_cache(maxsize=CACHED_DATASETS)
def sample_of(dataset: Dataset) -> Sample:
    [target] = dataset.named("target")
    coded = {
        name: _code(column, dataset.frame[name])
        for name, column in dataset.columns.items()
        if column.kind in ("number", "boolean", "category")
        and column.role not in ("target", "id", "building")
    }
    return Sample(dataset, dataset.frame[target].to_numpy(), _buildings(dataset), coded)


def _code(column: Column, values: pd.Series) -> Floats:
    if column.kind == "category":
        levels = column.order or sorted(values.dropna().unique())
        values = values.map({level: code for code, level in enumerate(levels)})
    coded: Floats = values.to_numpy(dtype=float, na_value=np.nan)
    return coded


def _buildings(dataset: Dataset) -> Integers:
    """A row is known by its building; failing that by its footprint, its record, or itself."""
    frame = dataset.frame
    footprint = ["area", "perimeter"] if {"area", "perimeter"} <= set(frame) else []
    record = [name for name in ("survey", "record_id") if name in frame and "record_id" in frame]
    keys = pd.Series(np.nan, frame.index)
    for offset, names in enumerate((dataset.named("building"), footprint, record)):
        if names:
            keys = keys.fillna(frame.groupby(names).ngroup() + (offset + 1) * len(frame))
    codes: Integers = pd.factorize(keys.fillna(frame.index.to_series()))[0]
    return codes
