"""XGBoost, stopped early."""

from typing import Literal

from pydantic import Field
from sklearn.model_selection import GroupShuffleSplit

from floodloss.learning.kernel import Floats, Integers
from floodloss.learning.points import Boosted, PointPredictor
from floodloss.learning.spread import spread_of
from floodloss.studies.learners.base import BaseModel
from floodloss.studies.learners.forest import Trees


class BoostingModel(BaseModel[PointPredictor]):
    learner: Literal["xgboost"]
    trees: Trees = 100
    max_depth: int = Field(default=6, ge=1, le=30)
    patience: int = Field(default=10, ge=1)
    learning_rate: float = Field(default=0.3, gt=0, le=1)
    validation_share: float = Field(default=0.2, gt=0, le=0.5)
    """Of the training buildings. They decide when to stop, and give the residuals."""

    def fit(self, X: Floats, y: Floats, buildings: Integers, seed: int) -> PointPredictor:
        import xgboost  # Its OpenMP must not be started before a worker forks.

        splitter = GroupShuffleSplit(1, test_size=self.validation_share, random_state=seed)
        learn, watch = next(splitter.split(X, groups=buildings))
        booster = xgboost.train(
            {"max_depth": self.max_depth, "eta": self.learning_rate, "nthread": 1, "seed": seed},
            xgboost.DMatrix(X[learn], y[learn], nthread=1),
            self.trees,
            evals=[(xgboost.DMatrix(X[watch], y[watch], nthread=1), "held_out")],
            early_stopping_rounds=self.patience,
            verbose_eval=False,
        )
        best = Boosted.of(booster[: booster.best_iteration + 1])
        return PointPredictor(best, spread_of(y[watch] - best(X[watch])))

    def seconds(self, rows: int, columns: int) -> float:
        return 0.015 + rows * columns * 1e-6


def interval_ends(X: Floats, y: Floats, seed: int) -> Boosted:
    """Boosted P5 and P95."""
    import xgboost

    settings = {"objective": "reg:quantileerror", "quantile_alpha": [0.05, 0.95], "eta": 0.2}
    settings |= {"max_depth": 4, "min_child_weight": 40, "subsample": 0.7, "max_bin": 64}
    data = xgboost.DMatrix(X, y, nthread=1)
    return Boosted.of(xgboost.train(settings | {"nthread": 1, "seed": seed}, data, 40))
