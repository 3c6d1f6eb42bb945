"""A dataset, or some of its rows, as the arrays that experiments work on."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from floodloss.columns import DEPTHS, MEASURES, POOL, STANDARD, Column
from floodloss.datasets.store import CACHED_DATASETS, Dataset
from floodloss.errors import BadInput, unknown
from floodloss.learning.kernel import Floats, Integers

NEAR_COPY = 0.98  # Rank correlation with the target.
FEWEST_FOR_COPY = 10
MOST_RECORDS_A_BUILDING = 8  # On average.


class Unsupported(BadInput):
    """The study is sound, but this dataset lacks what one of its steps needs."""


@dataclass(frozen=True, eq=False)
class Sample:
    dataset: Dataset
    rows: Integers
    """Their positions in the dataset."""
    y: Floats
    buildings: Integers
    """Equal for rows of one building, which must stay on one side of a split."""
    coded: dict[str, Floats]
    """Every column that could predict, with levels as codes and NaN where it is missing."""
    _groups: dict[str, dict[str, "Sample"]] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, chosen: Integers) -> "Sample":
        coded = {name: values[chosen] for name, values in self.coded.items()}
        return Sample(
            self.dataset, self.rows[chosen], self.y[chosen], self.buildings[chosen], coded
        )

    def matrix(self, features: Sequence[str]) -> Floats:
        return np.column_stack([self.coded[name] for name in features])

    def is_nominal(self, name: str) -> bool:
        column = self.dataset.columns[name]
        return column.kind == "category" and not column.order

    def require(self, name: str) -> Column:
        """A standard column that is absent is the dataset's lack; any other is a typing slip."""
        if name in self.dataset.columns:
            return self.dataset.columns[name]
        if name in STANDARD:
            raise Unsupported(f"the dataset has no {'footprints' if name in MEASURES else name}")
        raise unknown("column", name, self.dataset.columns)

    def groups(self, name: str) -> dict[str, "Sample"]:
        """The rows of each level of a column, largest first. Regions may nest, and so overlap."""
        if name not in self._groups:
            self.require(name)
            frame = self.dataset.frame
            levels = frame["regions" if name == "region" and "regions" in frame else name]
            labels = levels.iloc[self.rows].reset_index(drop=True).explode().dropna().map(_label)
            members = sorted(labels.groupby(labels).groups.items(), key=lambda pair: -len(pair[1]))
            self._groups[name] = {label: self.take(rows.to_numpy()) for label, rows in members}
        return self._groups[name]

    @cached_property
    def sets(self) -> dict[str, tuple[list[str], str]]:
        """The columns of each @set, and what the dataset lacks if there are none."""
        predictors = self.dataset.named("predictor")
        survey = [name for name in predictors if name not in MEASURES]
        return {
            "@all": (predictors, "predictors"),
            "@measures": ([name for name in predictors if name in MEASURES], "footprints"),
            "@survey": (survey, "predictors from a survey"),
            "@extra": ([name for name in survey if name != "depth_m"], "extra predictors"),
        }

    def expand(self, features: Sequence[str]) -> tuple[str, ...]:
        """The columns that a list of names and @sets stands for."""
        names: list[str] = []
        for feature in features:
            if feature in self.sets:
                members, lack = self.sets[feature]
                if not members:
                    raise Unsupported(f"the dataset has no {lack}")
                names += members
            elif feature.startswith("@") and feature not in self.dataset.columns:
                raise unknown("set", feature, self.sets)
            else:
                names.append(self.require(feature).name)
        return tuple(dict.fromkeys(names))

    def refuse_leak(self, name: str) -> None:
        if self.require(name).role == "target" or name == "loss":
            raise BadInput(f"Column {name!r} is the loss itself, so it cannot predict it.")
        if name not in self.coded:
            raise BadInput(f"Column {name!r} is an id or free text, which cannot predict.")
        if name not in DEPTHS and self._likeness(name) > NEAR_COPY:
            raise BadInput(
                f"Column {name!r} is nearly a copy of the loss. Leave it out of the model's "
                "features, or make the dataset with --features."
            )

    def _likeness(self, name: str) -> float:
        """The size of its rank correlation with the loss; for a category, the correlation ratio."""
        values = pd.Series(self.coded[name])
        if self.is_nominal(name):
            ranks = pd.Series(self.y)[values.notna()].rank()
            spare = len(ranks) - values.nunique()  # A level of one row fits any loss.
            if spare < max(FEWEST_FOR_COPY, len(ranks) / 2) or not ranks.var():
                return 0
            within = np.square(ranks - ranks.groupby(values).transform("mean")).sum() / spare
            return float(max(1 - within / ranks.var(), 0) ** 0.5)
        # An amount of money gives the ratio away once it is divided by the value.
        versions = pd.DataFrame({"as_is": values, "share": values / self.coded.get("value", 1)})
        correlations = versions.assign(y=self.y).corr("spearman", min_periods=FEWEST_FOR_COPY)
        return float(correlations["y"].drop("y").abs().max())


@lru_cache(maxsize=CACHED_DATASETS)
def sample_of(dataset: Dataset) -> Sample:
    [target] = dataset.named("target")
    coded = {
        name: _code(column, dataset.frame[name])
        for name, column in dataset.columns.items()
        if column.kind in ("number", "boolean", "category")
        and column.role not in ("target", "id", "building")
    }
    y = dataset.frame[target].to_numpy()
    return Sample(dataset, np.arange(len(y)), y, _buildings(dataset), coded)


def one_of_each(sample: Sample, seed: int) -> Integers:
    """One record of each building, or a tree would learn from a twin of its out-of-bag rows."""
    order = np.random.default_rng(seed).permutation(len(sample))
    return np.sort(order[np.unique(sample.buildings[order], return_index=True)[1]])


def _label(level: object) -> str:
    text = str(level).removesuffix(".0") if isinstance(level, float) else str(level)
    return f"{text} (group)" if text == POOL else text


def _code(column: Column, values: pd.Series) -> Floats:
    if column.kind == "category":
        levels = column.order or sorted(values.dropna().unique())
        values = values.map({level: code for code, level in enumerate(levels)})
    coded: Floats = values.to_numpy(dtype=float, na_value=np.nan)
    return coded


def _buildings(dataset: Dataset) -> Integers:
    """Rows that share a building's id, a record's id, a footprint or a position are linked."""
    frame = dataset.frame
    ids = [[name] for name in dataset.named("building")]
    ids += [list(frame.filter(["survey", "record_id"]))] if "record_id" in frame else []
    # Rounded measures and town centres are shared by many buildings, and identify none.
    traces = [
        names
        for names in (list(frame.filter(MEASURES)), list(frame.filter(["lon", "lat"])))
        if names and frame.groupby(names).size().mean() <= MOST_RECORDS_A_BUILDING
    ]
    rows = pd.Series(np.arange(len(frame)))
    firsts = [rows.groupby([frame[n] for n in names]).transform("min") for names in ids + traces]
    ends = pd.concat([rows, *firsts]).dropna().astype(int)
    links = coo_array((np.ones(len(ends)), (ends.index, ends)))
    labels: Integers = connected_components(links, directed=False)[1]
    return labels
