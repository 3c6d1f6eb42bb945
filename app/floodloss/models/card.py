"""All that is known of a model, apart from its arrays. It travels with an exported model."""

from typing import Any, Literal, Self

import pandas as pd
from pydantic import BaseModel, ConfigDict, Field

from floodloss import __version__
from floodloss.columns import Column
from floodloss.learning.totals import SharedError

SHOWN_LEVELS = 12

Scheme = Literal["buildings", "event", "region", "original", "recalibrated"]
"""What was held out. The last two are a recalibration's scores on its local rows."""


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Predictor(Column):
    levels: tuple[str, ...] = ()
    """A category's, in the order of their codes."""
    low: float | None = None
    high: float | None = None

    @classmethod
    def of(cls, column: Column, values: pd.Series) -> Self:
        known = values.dropna()
        if column.kind == "category":
            return cls(**column.model_dump(), levels=column.order or tuple(sorted(known.unique())))
        return cls(**column.model_dump(), low=float(known.min()), high=float(known.max()))

    @property
    def range(self) -> str:
        """What it learned from, in a few words."""
        if self.kind == "number":
            return " to ".join(f"{round(end or 0, 3):,.10g}" for end in (self.low, self.high))
        if self.kind == "boolean":
            return ", ".join(dict.fromkeys("yes" if end else "no" for end in (self.low, self.high)))
        return ", ".join(self.levels[:SHOWN_LEVELS]) + ", …" * (len(self.levels) > SHOWN_LEVELS)


class Score(_Part):
    """Of all a scheme's held-out rows, or of one `level` of what they are split `by`."""

    scheme: Scheme
    by: str | None = None
    level: str | None = None
    rows: int
    mae: float
    hit_rate: float
    interval_score: float
    crps: float
    bias: float | None
    """The predicted mean over the observed one, less 1."""


class DepthCurve(_Part):
    """The mean loss of a stock of buildings at each depth, and the quantiles of their losses."""

    column: str
    depth_m: tuple[float, ...]
    mean: tuple[float, ...]
    p05: tuple[float, ...] = ()
    p50: tuple[float, ...] = ()
    p95: tuple[float, ...] = ()


class Card(_Part):
    learner: str
    predictors: tuple[Predictor, ...] = Field(min_length=1)
    sampling: Literal["max", "mean"]
    """Which depth under a footprint it expects."""
    given_damage: bool
    """Whether it learned from damaged buildings alone, and so predicts the loss given damage."""
    synthetic: bool = False
    source: str = ""
    settings: dict[str, Any] = Field(default_factory=dict)
    dataset: str | None = None
    dataset_hash: str | None = None
    rows: int | None = None
    seed: int | None = None
    version: str = __version__
    recalibrations: tuple[dict[str, Any], ...] = ()

    familiar: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    """A row has the narrower intervals if each of these columns has one of these values."""
    shared_error: SharedError | None = None
    flagged_in_training: float | None = None
    importance: dict[str, float] = Field(default_factory=dict)
    scores: tuple[Score, ...] = ()
    calibration: dict[Scheme, tuple[float, ...]] = Field(default_factory=dict)
    """The share of held-out losses below the predicted quantile, at levels 0, 0.05, … 1."""
    curve: DepthCurve | None = None

    @property
    def dataset_hashes(self) -> list[str]:
        """Of all that it has learned from."""
        hashes = self.dataset_hash, *(step["dataset_hash"] for step in self.recalibrations)
        return [each for each in hashes if each]

    def has_intervals(self, scheme: Scheme) -> bool:
        """Not a table before its first recalibration, which is scored as one certain number."""
        return (scheme, self.learner, len(self.recalibrations)) != ("original", "table", 1)
