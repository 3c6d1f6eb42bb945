"""The random forest."""

import math
import re
from collections.abc import Sequence
from typing import Annotated, Literal, Protocol

from pydantic import Field

from floodloss.learning import Forest
from floodloss.learning.kernel import Floats, Integers
from floodloss.learning.scores import Forecast
from floodloss.studies.learners.base import BaseModel, Fitted

CAPPED_THIRD = "min(10, ceil(p/3))"
_SHARE = r"([1-9]?)p/([1-9][0-9]?)"

Mtry = (
    Annotated[int, Field(ge=1)]
    | Annotated[str, Field(pattern=f"^({_SHARE}|{re.escape(CAPPED_THIRD)})$")]
)
Trees = Annotated[int, Field(ge=1, le=20_000)]


class FittedForest(Fitted, Protocol):
    def oob_error(self) -> float: ...

    def oob_importance(self, groups: Sequence[Sequence[int]]) -> Floats: ...


class BaseForest(BaseModel[FittedForest]):
    trees: Trees = 500
    mtry: Mtry = "p/3"
    min_samples_split: int = Field(default=6, ge=2)
    min_samples_leaf: int = Field(default=1, ge=1)
    tuned_by: str | None = None
    """An earlier experiment, whose best `trees` and `mtry` replace these."""

    def columns_drawn(self, p: int) -> int:
        if isinstance(self.mtry, int):
            return min(self.mtry, p)
        if share := re.fullmatch(_SHARE, self.mtry):
            return min(max(int(share[1] or 1) * p // int(share[2]), 1), p)
        return min(10, math.ceil(p / 3))


class ForestModel(BaseForest):
    learner: Literal["forest"] = "forest"
    quantiles: Literal["trees", "leaves"] = "trees"

    def fit(self, X: Floats, y: Floats, buildings: Integers, seed: int) -> FittedForest:
        drawn = self.columns_drawn(X.shape[1])
        kind = _QuantileForest if self.quantiles == "leaves" else Forest
        return kind(self.trees, drawn, self.min_samples_split, self.min_samples_leaf, seed).fit(
            X, y
        )

    def seconds(self, rows: int, columns: int) -> float:
        return self.trees * rows * (5 + columns) * 0.8e-8


class _QuantileForest(Forest):
    def forecast(self, X: Floats, observed: Floats) -> Forecast:  # type: ignore[override]
        return super().forecast(X, observed, "leaves")
