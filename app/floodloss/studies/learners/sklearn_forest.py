"""scikit-learn's forest, to check ours against."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from sklearn.ensemble import RandomForestRegressor

from floodloss.learning.kernel import Floats, Integers
from floodloss.learning.scores import Forecast, ensemble_forecast
from floodloss.studies.learners.forest import BaseForest, FittedForest


class SklearnForestModel(BaseForest):
    learner: Literal["sklearn-forest"]

    def fit(self, X: Floats, y: Floats, buildings: Integers, seed: int) -> FittedForest:
        forest = RandomForestRegressor(
            self.trees,
            max_features=self.columns_drawn(X.shape[1]),
            min_samples_split=self.min_samples_split,
            min_samples_leaf=self.min_samples_leaf,
            random_state=seed,
        )
        return _Fitted(forest.fit(X, y), X, y)

    def seconds(self, rows: int, columns: int) -> float:
        return self.trees * (8e-4 + rows * (5 + columns) * 5e-8)


@dataclass(frozen=True)
class _Fitted:
    forest: RandomForestRegressor
    X: Floats
    y: Floats

    def predict(self, X: Floats) -> Floats:
        mean: Floats = self._members(X).mean(axis=1)
        return mean

    def forecast(self, X: Floats, observed: Floats) -> Forecast:
        return ensemble_forecast(self._members(X), observed)

    def oob_error(self) -> float:
        total, count = np.zeros((2, len(self.y)))
        for tree, unseen in self._out_of_bag():
            total[unseen] += _predict(tree, self.X[unseen])
            count[unseen] += 1
        return float(np.square(total[count > 0] / count[count > 0] - self.y[count > 0]).mean())

    def oob_importance(self, groups: Sequence[Sequence[int]]) -> Floats:
        random, rises = np.random.default_rng(self.forest.random_state), []
        for tree, unseen in self._out_of_bag():
            versions = np.tile(self.X[unseen], (1 + len(groups), 1, 1))
            for version, group in zip(versions[1:], groups, strict=True):
                version[:, group] = random.permutation(version[:, group])
            predicted = _predict(tree, np.vstack(list(versions))).reshape(len(versions), -1)
            errors = np.square(predicted - self.y[unseen]).mean(axis=1)
            rises.append(errors[1:] - errors[0])
        importance: Floats = np.mean(rises, axis=0)
        return importance

    def _members(self, X: Floats) -> Floats:
        rows = np.ascontiguousarray(X, np.float32)
        return np.column_stack([_predict(tree, rows) for tree in self.forest.estimators_])

    def _out_of_bag(self) -> Iterator[tuple[Any, Integers]]:
        for tree, drawn in zip(
            self.forest.estimators_, self.forest.estimators_samples_, strict=True
        ):
            if len(unseen := np.flatnonzero(np.bincount(drawn, minlength=len(self.y)) == 0)):
                yield tree, unseen


def _predict(tree: Any, X: Any) -> Floats:
    predicted: Floats = tree.predict(np.ascontiguousarray(X, np.float32), check_input=False)
    return predicted
