"""Time a stored model's predictions, beside other libraries' forests with the same settings.

    python benchmarks/stored.py [SHAPE ...]

The model is the default one, trained on the synthetic shapes of forest.py. Its `predict` gives
calibrated quantiles and the area of applicability, from a data frame. scikit-learn gives only the
quantiles of its trees' means, and oneDAL only the mean, both from an array. All use one thread.
"""

import sys
from copy import deepcopy
from functools import partial

import pandas as pd

from commands import best, floodloss, scratch_home
from floodloss.datasets import store as datasets
from floodloss.models import store
from floodloss.stack.services import open_database
from forest import SHAPES, peers

SCIKIT_TREES = 10  # It grows only these, and the rest of its forest are copies.
PREDICTED = 20_000


def compare(name: str, unseen: pd.DataFrame) -> None:
    """The model and its dataset both have this name."""
    with open_database() as db:
        model = store.load(db, name)
        learned = datasets.read(db, db.named("datasets", "dataset", name)).frame
    X, new_X = (model.core.encoder(model.coded(frame)) for frame in (learned, unseen))
    trees, mtry, leaf = map(model.card.settings.get, ("trees", "mtry", "min_samples_leaf"))
    entrants = {}
    for library, (estimator, predict) in peers().items():
        grown = SCIKIT_TREES if library == "scikit-learn" else trees
        peer = estimator(grown, max_features=mtry, min_samples_leaf=leaf, n_jobs=1)
        peer.fit(X, learned["loss_ratio"].to_numpy())
        if grown < trees:
            peer = [deepcopy(peer[tree % grown]) for tree in range(trees)]
        entrants[library] = partial(predict, peer)
    for count in (1, 200, PREDICTED):
        runs = 3 if count == PREDICTED else 20
        ours = best(partial(model.predict, unseen[:count]), runs)
        times = {key: best(partial(work, new_X[:count]), runs) for key, work in entrants.items()}
        theirs = " | ".join(f"{key} {t * 1e3:.1f} ms ({t / ours:.1f}×)" for key, t in times.items())
        print(f"| {name} | {count:,} | {ours * 1e3:.1f} ms | {theirs} |", flush=True)


def drawn(name: str, rows: int, seed: int) -> pd.DataFrame:
    X, y = SHAPES[name].draw(rows, seed)
    return pd.DataFrame(X).add_prefix("x").rename(columns={"x0": "depth_m"}).assign(loss_ratio=y)


def main() -> None:
    with scratch_home() as home:
        for name in sys.argv[1:] or [name for name in SHAPES if name != "huge"]:
            drawn(name, SHAPES[name].n_rows, seed=3).to_csv(file := home / "rows.csv", index=False)
            floodloss("load", "survey", file, "--name", name, "--synthetic")
            floodloss("dataset", "create", name, "--survey", name)
            floodloss("train", name, "--dataset", name)
            compare(name, drawn(name, PREDICTED, seed=4))


if __name__ == "__main__":
    main()
