"""Time each command from a survey to a report, on 200 and on 200,000 synthetic rows.

    python benchmarks/steps.py [ROWS ...]

A stored model is also timed from Python, beside scikit-learn's forest with the same settings. That
one gives the quantiles of its trees: it has no calibration and no area of applicability.
"""

import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestRegressor

from commands import floodloss, scratch_home, timed
from floodloss.datasets import store as datasets
from floodloss.models import store
from floodloss.stack.services import open_database
from forest import scikit_quantiles

PEER_TREES = 10  # They are grown once, and used many times over.


def synthetic_survey(rows: int) -> pd.DataFrame:
    random = np.random.default_rng(0)
    value, depth = random.integers(100_000, 900_000, rows), random.uniform(0, 3, rows).round(2)
    return pd.DataFrame(
        {
            "event": random.choice(["Elbe 2002", "Danube 2013"], rows),
            "depth_m": depth,
            "loss": (value * random.beta(1 + depth, 5)).round(2),
            "value": value,
            "lon": random.uniform(6, 7, rows).round(6),
            "lat": random.uniform(50, 51, rows).round(6),
            "street": random.choice([f"Straße {n}" for n in range(900)], rows),
            "house_number": random.integers(1, 99, rows),
            "postcode": "01067",
            "wall": random.choice(["brick", "timber"], rows),
            "cellar": random.choice(["yes", "no"], rows),
            "age": random.integers(0, 120, rows),
            "duration": random.uniform(0, 200, rows).round(1),
            "floor_area": random.uniform(40, 400, rows).round(3),
        }
    )


def best(work: Callable[[], object], runs: int = 5) -> float:
    def once() -> float:
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    return min(once() for _ in range(runs))


def commands(home: Path, rows: int) -> None:
    name, file = f"rows_{rows}", home / "survey.csv"
    synthetic_survey(rows).to_csv(file, index_label="record_id")
    for title, words in {
        "load survey": ("load", "survey", file, "--name", name, "--synthetic"),
        "dataset create": ("dataset", "create", name, "--survey", name),
        "train": ("train", name, "--dataset", name),
        "predict a file": ("predict", name, file, "-o", home / "predictions.csv"),
        "recalibrate": ("recalibrate", name, "--dataset", "local", "--name", f"{name} here"),
        "report": ("report", name, "-o", home / "model.html"),
        "sql to Parquet": ("sql", f"TABLE datasets.{name}", "-o", home / "rows.parquet"),
    }.items():
        print(f"| {title} | {rows:,} | {timed(*words)[0]:.1f} s |", flush=True)


def stored_model(name: str) -> None:
    with open_database() as db:
        model = store.load(db, name)
        frame = datasets.read(db, db.named("datasets", "dataset", name)).frame
    X, settings = model.core.encoder(model.coded(frame)), model.card.settings
    same = {"max_features": settings["mtry"], "min_samples_leaf": settings["min_samples_leaf"]}
    peer = RandomForestRegressor(PEER_TREES, **same).fit(X, frame["loss_ratio"])
    trees = peer.estimators_ * (settings["trees"] // PEER_TREES)
    for count in (1, min(len(frame), 20_000)):
        ours = best(lambda count=count: model.predict(frame[:count]), 3)
        theirs = best(lambda count=count: scikit_quantiles(trees, X[:count]), 3)
        times = f"{ours * 1000:,.1f} ms; scikit-learn {theirs * 1000:,.1f} ms"
        print(f"| Model.predict of {count:,} | {len(frame):,} | {times} |", flush=True)


def main() -> None:
    with scratch_home() as home:
        synthetic_survey(51)[1:].to_csv(home / "local.csv", index=False)
        floodloss("load", "survey", home / "local.csv", "--name", "local", "--synthetic")
        floodloss("dataset", "create", "local", "--survey", "local")
        floodloss("train", "warm-up", "--dataset", "local")
        program = Path(sys.executable).with_name("floodloss")
        for words in (["--help"], ["sql", "select 1"]):
            seconds = best(lambda w=words: subprocess.run([program, *w], capture_output=True))
            print(f"| {' '.join(words)} | | {seconds:.2f} s |")
        for rows in map(int, sys.argv[1:] or (200, 200_000)):
            commands(home, rows)
            stored_model(f"rows_{rows}")


if __name__ == "__main__":
    main()
