"""A model, and its predictions for a data frame."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from floodloss.columns import DEPTHS, Column
from floodloss.errors import BadInput
from floodloss.ingest.values import BOOLEANS, as_text
from floodloss.learning.applicability import Area
from floodloss.learning.calibrated import Calibrated
from floodloss.learning.kernel import Floats
from floodloss.learning.spread import P05, P50, P95, Spread
from floodloss.models.card import Card, Predictor

BATCH_ROWS = 20_000  # Each has 201 quantiles for a moment.
PREDICTED = ("ratio_mean", "ratio_p05", "ratio_p50", "ratio_p95", "ratio_sd", "dissimilarity")


@dataclass(frozen=True, eq=False)
class Model:
    card: Card
    core: Calibrated
    area: Area | None = None
    """A published curve has none: it is applicable up to its last depth."""

    def predict(self, frame: pd.DataFrame) -> pd.DataFrame:
        """The columns PREDICTED and `applicable`. A row with no depth gets NaN, and is not."""
        X, is_new = self.coded(frame), self.is_new(frame)
        values, applicable = np.full((len(X), len(PREDICTED)), np.nan), np.zeros(len(X), np.bool_)
        usable = np.flatnonzero(self.has_depth(X))
        for start in range(0, len(usable), BATCH_ROWS):
            rows = usable[start : start + BATCH_ROWS]
            spread = self.core.spread(X[rows], is_new[rows])
            index, applicable[rows] = self._judge(X[rows])
            quantiles = spread.quantiles[:, [P05, P50, P95]]
            sd = spread.quantiles.std(axis=1)
            values[rows] = np.column_stack([spread.mean, quantiles, sd, index])
        columns = dict(zip(PREDICTED, values.T, strict=True))
        return pd.DataFrame(columns | {"applicable": applicable}, frame.index)

    def spread(self, frame: pd.DataFrame) -> Spread:
        return self.core.spread(self.coded(frame), self.is_new(frame))

    def require(self, columns: Mapping[str, Column]) -> None:
        """Refuse a dataset whose units differ from the predictors'."""
        for wanted in self.card.predictors:
            unit = columns[wanted.name].unit if wanted.name in columns else None
            if unit and wanted.unit and unit != wanted.unit:
                raise BadInput(
                    f"Column {wanted.name!r} is in {unit}, and the model takes {wanted.unit}."
                )

    def coded(self, frame: pd.DataFrame) -> Floats:
        if missing := [each for each in self.card.predictors if each.name not in frame]:
            named = ", ".join(f"{each.name!r} ({each.describe()})" for each in missing)
            raise BadInput(f"The model needs {named}, which the rows do not have.")
        return np.column_stack([_coded(each, frame[each.name]) for each in self.card.predictors])

    def has_depth(self, X: Floats) -> NDArray[np.bool_]:
        """Other gaps are filled in, but a loss for an unknown depth would be an invention."""
        depths = [n for n, each in enumerate(self.card.predictors) if each.name in DEPTHS]
        return np.asarray(~np.isnan(X[:, depths]).all(axis=1) | (not depths))

    def is_new(self, frame: pd.DataFrame) -> NDArray[np.bool_]:
        """Rows are of a new flood unless they say otherwise."""
        is_new = np.zeros(len(frame), np.bool_)
        for name, known in self._familiar.items():
            levels = frame[name].tolist() if name in frame else [None]
            is_strange = {level: as_text(level) not in known for level in set(levels)}
            is_new |= np.array([is_strange[level] for level in levels], np.bool_)
        return is_new

    @cached_property
    def _familiar(self) -> dict[str, set[str]]:
        return {name: set(levels) for name, levels in self.card.familiar.items()}

    def _judge(self, X: Floats) -> tuple[Floats, NDArray[np.bool_]]:
        if self.area:
            return self.area.judge(X)
        return np.full(len(X), np.nan), X[:, 0] <= (self.card.predictors[0].high or 0)


def _coded(predictor: Predictor, values: pd.Series) -> Floats:
    if predictor.kind == "category":
        places, distinct = values.array.factorize()
        codes = [_code(predictor, _spelled(predictor, level)) for level in distinct.tolist()]
        return np.asarray(np.array([*codes, np.nan])[places], np.float64)
    numeric = values if values.dtype.kind in "biuf" else pd.to_numeric(values, errors="coerce")
    numbers: Floats = numeric.to_numpy(float, na_value=np.nan)
    is_valid = np.isin(numbers, (0, 1)) if predictor.kind == "boolean" else np.isfinite(numbers)
    if not is_valid.all() and len(faulty := values[values.notna().to_numpy() & ~is_valid]):
        raise BadInput(
            f"The model takes {predictor.name!r} as {predictor.describe()}, "
            f"not as {as_text(faulty.iloc[0])!r}."
        )
    return numbers


def _spelled(predictor: Predictor, level: object) -> str:
    """Of "yes", "no" and "partly", a survey that has only the first two holds booleans."""
    alike = (known for known in predictor.levels if BOOLEANS.get(known.lower()) is level)
    return next(alike, str(as_text(level)))


def _code(predictor: Predictor, level: str) -> int:
    """Case and spacing make no new level. A new one has the code after the last."""
    if level in predictor.levels:
        return predictor.levels.index(level)
    folded = [known.casefold().split() for known in predictor.levels]
    if level.casefold().split() in folded:
        return folded.index(level.casefold().split())
    if predictor.order:
        raise BadInput(
            f"The model takes {predictor.name!r} as {predictor.describe()}, not as {level!r}."
        )
    return len(folded)
