"""The default model: a quantile forest tuned out of bag, with intervals calibrated on unseen rows.

Everything is chosen inside the training rows, so a study's scores of it are not optimistic.
"""

import math
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from floodloss.learning import Forest, curves
from floodloss.learning.calibrated import Calibrated, Learner
from floodloss.learning.calibration import Margins
from floodloss.learning.grown import GrownForest
from floodloss.learning.kernel import Floats, Integers
from floodloss.learning.scores import Forecast
from floodloss.learning.spread import Spread
from floodloss.learning.totals import SharedError
from floodloss.studies import holdouts
from floodloss.studies.learners.base import BaseModel, Trained
from floodloss.studies.learners.boosting import BoostingModel, interval_ends
from floodloss.studies.learners.curve import CurveModel
from floodloss.studies.learners.forest import Trees
from floodloss.studies.sample import Sample, one_of_each
from floodloss.studies.splitters.base import Split

LEAF_SIZES = (5, 10, 15, 30, 60)
FEWEST_FOR_BOOSTING = 3000  # On a few hundred rows it does harm.
CALIBRATION_ROWS = 5000  # They place a coverage to ±0.4%.


@dataclass(frozen=True)
class Calibration(Trained[Learner]):
    settings: "CalibratedModel"
    """With what was left open filled in."""
    calibrated: Calibrated
    across: str | None
    """The column whose groups were held out in turn."""
    shared_error: SharedError | None
    is_new: NDArray[np.bool_]
    """Which of the sample's rows are of a group that it did not learn from."""

    def spread(self, rows: Integers) -> Spread:
        return self.calibrated.spread(self.X[rows], self.is_new[rows])

    def forecast(self, rows: Integers) -> Forecast:
        return self.spread(rows).forecast(self.y[rows])


class CalibratedModel(BaseModel[Learner]):
    learner: Literal["calibrated"] = "calibrated"
    base: Literal["forest", "xgboost", "curve"] = "forest"
    shape: curves.Shape = "sqrt"
    trees: Trees = 300
    mtry: int | None = Field(default=None, ge=1)
    min_samples_leaf: int | None = Field(default=None, ge=1)
    boosted_ends: bool | None = None
    """These three are chosen from the data unless they are given."""

    def check(self, sample: Sample) -> None:
        if self.base == "curve":
            CurveModel(learner="curve", features=self.features).check(sample)

    def fit(self, X: Floats, y: Floats, buildings: Integers, seed: int) -> Learner:
        if self.base == "curve":
            curve = CurveModel(learner="curve", shape=self.shape, point="mean")
            return curve.fit(X, y, buildings, seed)
        if self.base == "xgboost":
            gentle = BoostingModel(
                learner="xgboost", trees=self.trees, max_depth=4, learning_rate=0.1
            )
            return gentle.fit(X, y, buildings, seed)
        ends = interval_ends(X, y, seed) if self.boosted_ends else None
        return GrownForest.of(self._forest(seed).fit(X, y), ends)

    def train(self, sample: Sample, rows: Integers, seed: int) -> Calibration:
        own = sample.take(rows)
        trial = self.as_trial(len(own))._tuned(own, seed)
        within, across, shared_error = Margins(), None, None
        if splits := holdouts.by_building(own, seed, CALIBRATION_ROWS):
            spread, tested = trial._held_out(own, splits, seed)
            within = Margins.fit(spread, tested.y)
        column, splits = holdouts.by_group(own, seed)
        if column:
            spread, tested = trial._held_out(own, splits, seed)
            groups = np.unique(tested.coded[column], return_inverse=True)[1]
            across = within.across(spread, tested.y, groups)
            if column == "event":
                shared_error = SharedError.fit(spread, tested.y, groups)
        settings = trial.model_copy(update={"trees": self.trees})
        trained = settings.train_plain(sample, rows, seed)
        calibrated = Calibrated(trained.encoder, trained.fitted, within, across)
        is_new = np.zeros(len(sample), np.bool_)
        for name in holdouts.deciding(sample, column):
            is_new |= ~np.isin(sample.coded[name], own.coded[name])
        return Calibration(
            **vars(trained),
            settings=settings,
            calibrated=calibrated,
            across=column,
            shared_error=shared_error,
            is_new=is_new,
        )

    def train_plain(self, sample: Sample, rows: Integers, seed: int) -> Trained[Learner]:
        """Without tuning or calibration."""
        return super().train(sample, rows, seed)

    def seconds(self, rows: int, columns: int) -> float:
        trees = self.trees + 14 * self.as_trial(rows).trees
        return 0.05 + (trees * rows * (5 + columns) * 1e-8 if self.base != "curve" else 0)

    def _forest(self, seed: int) -> Forest:
        return Forest(self.trees, self.mtry, 2, self.min_samples_leaf or 10, seed)

    def as_trial(self, rows: int) -> Self:
        """The many forests that tune and calibrate need fewer trees, the more rows they have."""
        trees = min(max(200_000 // rows, 50), 150, self.trees)
        return self.model_copy(update={"trees": trees}) if self.base == "forest" else self

    def _tuned(self, sample: Sample, seed: int) -> Self:
        """Choose each open setting in turn, by the out-of-bag error."""
        rows = one_of_each(sample, seed)
        if self.base != "forest" or len(rows) < 2 * LEAF_SIZES[0]:
            return self
        X, encoder = self.encode(sample, rows, seed)
        X, y, best = encoder(X[rows]), sample.y[rows], self
        if self.boosted_ends is None:
            best = best.model_copy(update={"boosted_ends": len(rows) >= FEWEST_FOR_BOOSTING})
        thirds = sorted({math.ceil(X.shape[1] * third / 3) for third in (1, 2, 3)})
        for name, values in {"mtry": thirds, "min_samples_leaf": LEAF_SIZES}.items():
            if getattr(self, name) is None:
                candidates = [best.model_copy(update={name: value}) for value in values]
                best = min(candidates, key=lambda each: each._forest(seed).fit(X, y).oob_error())
        return best

    def _held_out(self, sample: Sample, splits: list[Split], seed: int) -> tuple[Spread, Sample]:
        spreads = []
        for train, test, _ in splits:
            trained = self.train_plain(sample, train, seed)
            spreads.append(trained.fitted.spread(trained.encoded(test)))
        means, quantiles = zip(*((each.mean, each.quantiles) for each in spreads), strict=True)
        tested = sample.take(np.concatenate([split.test for split in splits]))
        return Spread(np.concatenate(means), np.vstack(quantiles)), tested
