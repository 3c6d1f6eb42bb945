"""Time fitting a forest and predicting its 5, 50 and 95% quantiles, beside other libraries.

    python benchmarks/forest.py [--repeats 3] [SHAPE ...]

Everything runs on one thread, and a time is the least CPU time of the repeats. oneDAL is included
when scikit-learn-intelex is installed; it predicts only the mean.

scikit-learn's `min_samples_split` counts distinct rows where ours counts bootstrap copies, so equal
settings would grow unequal trees. Each peer gets the setting that comes nearest our tree size.
"""

import argparse
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import numpy as np
from sklearn.ensemble import RandomForestRegressor

from floodloss.learning import Forest
from floodloss.learning.kernel import Floats
from floodloss.learning.scores import LEVELS

ERROR_TOLERANCE = 0.02
SIZE_TOLERANCE = 0.1

Predict = Callable[[Any, Floats], object]


def continuous(latent: Floats) -> Floats:
    return latent


def five_levels(latent: Floats) -> Floats:
    return np.floor(latent * 5)


def one_hot(latent: Floats) -> Floats:
    """The first column as it is, and five 0/1 columns for each of the others."""
    indicators = five_levels(latent[:, 1:])[:, :, None] == np.arange(5)
    return np.hstack([latent[:, :1], indicators.reshape(len(latent), -1)])


@dataclass(frozen=True)
class Shape:
    n_rows: int
    n_predicted: int
    n_trees: int
    n_variables: int = 10
    encode: Callable[[Floats], Floats] = continuous

    def draw(self, n_rows: int, seed: int) -> tuple[Floats, Floats]:
        """Loss ratios that rise with the root of depth, with some zeros and much noise."""
        random = np.random.default_rng(seed)
        latent = random.random((n_rows, self.n_variables))
        signal = 0.4 * np.sqrt(latent[:, 0]) + 0.2 * latent[:, 1:3].prod(axis=1) - 0.1
        return self.encode(latent), np.clip(signal + random.normal(0, 0.1, n_rows), 0, 1)


SHAPES = {
    "survey": Shape(989, 660, 500),
    "large": Shape(30_000, 20_000, 50),
    "huge": Shape(200_000, 50_000, 10),
    "tiny": Shape(57, 200, 500),
    "one-predictor": Shape(989, 660, 500, n_variables=1),
    "forty-predictors": Shape(989, 660, 500, n_variables=40),
    "ties": Shape(989, 660, 500, encode=five_levels),
    "one-hot": Shape(989, 660, 500, n_variables=7, encode=one_hot),
    "large-one-hot": Shape(30_000, 20_000, 50, n_variables=7, encode=one_hot),
}


def our_quantiles(model: Forest, X: Floats) -> object:
    return model.predict_quantiles(X, LEVELS)


def scikit_quantiles(model: Any, X: Floats) -> object:
    rows = X.astype(np.float32)
    return np.quantile([tree.predict(rows, check_input=False) for tree in model], LEVELS, axis=0)


def mean_only(model: Any, X: Floats) -> object:
    return model.predict(X)


def peers() -> dict[str, tuple[Any, Predict]]:
    found: dict[str, tuple[Any, Predict]] = {
        "scikit-learn": (RandomForestRegressor, scikit_quantiles)
    }
    if find_spec("sklearnex"):
        found["oneDAL"] = import_module("sklearnex.ensemble").RandomForestRegressor, mean_only
    return found


def nodes_per_tree(model: Any) -> float:
    if isinstance(model, Forest):
        return len(model.nodes_) / len(model.roots_)
    return float(np.mean([tree.tree_.node_count for tree in model.estimators_]))


def matching_split(peer: Callable[..., Any], target: float, X: Floats, y: Floats) -> int:
    """The peer's `min_samples_split` whose trees come nearest to `target` nodes."""

    def gap(split: int) -> float:
        model = peer(n_estimators=max(50_000 // len(y), 1), min_samples_split=split)
        return abs(nodes_per_tree(model.fit(X, y)) - target)

    return min(range(3, 8), key=gap)


def compare(name: str, shape: Shape, repeats: int) -> bool:
    """Print a row for each library, and tell whether their errors agree."""
    X, y = shape.draw(shape.n_rows, seed=1)
    new_X, new_y = shape.draw(shape.n_predicted, seed=2)
    common: dict[str, Any] = {"max_features": max(X.shape[1] // 3, 1), "random_state": 0}
    ours = Forest(shape.n_trees, n_jobs=1, **common).fit(X, y)
    our_quantiles(ours, new_X)  # Compiles, or loads the compiled code.
    entrants: dict[str, tuple[Any, Predict]] = {"floodloss": (ours, our_quantiles)}
    for library, (estimator, predict) in peers().items():
        peer = partial(estimator, n_jobs=1, **common)
        split = matching_split(peer, nodes_per_tree(ours), X, y)
        entrants[library] = peer(n_estimators=shape.n_trees, min_samples_split=split), predict

    # Taking turns lets a change in the machine's load touch all libraries alike.
    seconds, predicting = dict.fromkeys(entrants, np.inf), dict.fromkeys(entrants, np.inf)
    for _ in range(repeats):
        for library, (model, predict) in entrants.items():
            start = time.process_time()
            predict(model.fit(X, y), new_X)
            seconds[library] = min(seconds[library], time.process_time() - start)
            start = time.process_time()
            model.predict(new_X)
            predicting[library] = min(predicting[library], time.process_time() - start)

    errors = {}
    for library, (model, _predict) in entrants.items():
        errors[library] = np.abs(model.predict(new_X) - new_y).mean()
        print(
            f"| {name} | {library} | {model.min_samples_split} | {nodes_per_tree(model):.0f} "
            f"| {errors[library]:.4f} | {seconds[library]:.3f} "
            f"| {seconds[library] / seconds['floodloss']:.1f} "
            f"| {predicting[library] / predicting['floodloss']:.1f} |",
            flush=True,
        )
    if "oneDAL" in entrants:
        # It cuts only between 256 bins a column. With few columns, that makes a smaller model.
        size = nodes_per_tree(entrants["oneDAL"][0]) / nodes_per_tree(ours)
        if size < 1 - SIZE_TOLERANCE:
            print(f"{name}: oneDAL's error is not checked: its trees are smaller", file=sys.stderr)
            del errors["oneDAL"]
    return all(abs(errors["floodloss"] / e - 1) <= ERROR_TOLERANCE for e in errors.values())


def main() -> None:
    parser = argparse.ArgumentParser(description="Time the forest beside other libraries.")
    parser.add_argument("shapes", nargs="*", metavar="SHAPE", help=", ".join(SHAPES))
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    if unknown := set(arguments.shapes) - set(SHAPES):
        parser.error(f"unknown shapes: {', '.join(sorted(unknown))}")
    print("| Shape | Library | Split | Nodes | MAE | Seconds | Times ours | The mean alone |")
    print("|---" * 8 + "|")
    names = arguments.shapes or SHAPES
    differing = [name for name in names if not compare(name, SHAPES[name], arguments.repeats)]
    if differing:
        sys.exit(f"errors differ by more than {ERROR_TOLERANCE:.0%} on: {', '.join(differing)}")


if __name__ == "__main__":
    main()
