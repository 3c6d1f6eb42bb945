"""Time a whole study through the queue, beside the same on scikit-learn's forest and XGBoost.

    python benchmarks/study.py footprints|events [--fraction 0.05]

The data are synthetic, and shaped like the paper's. Both sides run the same study file on all
cores, with every split. scikit-learn runs twice, with 1% of the trees and with a larger fraction.
The difference gives its time for a tree, which is scaled up; all else is counted once.
"""

import argparse
import copy
import sys
import tomllib
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import tomli_w

from commands import floodloss, scratch_home, timed

RECORDS, EXTRA_PREDICTORS = 1649, 22
EVENTS = (57, 110, 160, 250)
LEVELS = {"dwelling": 3, "frame": 4, "foundation": 4, "period": 5, "cladding": 6}
LEAST, ERROR_TOLERANCE = 0.01, 0.05
CHECKED = {"footprints": ("benchmarks", "A_published"), "events": ("splits", "forest")}

Design = dict[str, Any]


def footprints(home: Path) -> None:
    floodloss("demo")
    # Half are continuous and half have five levels. All are noise, but the same every time.
    noise = [
        f"abs(hashtext(record_id || ' {n}')) % {5 if n % 2 else 1000}"
        for n in range(EXTRA_PREDICTORS)
    ]
    extras = ", ".join(f"{value} AS answer_{n}" for n, value in enumerate(noise))
    query = f'SELECT *, {extras} FROM datasets."synthetic-demo" ORDER BY _row LIMIT {RECORDS}'
    assert floodloss("dataset", "create", "paper", "--sql", query)["rows"] == RECORDS


def events(home: Path) -> None:
    """Thirteen variables, which make 30 columns."""
    random, n = np.random.default_rng(0), sum(EVENTS)
    frame = pd.DataFrame(
        {
            "event": np.repeat([f"flood of {size}" for size in EVENTS], EVENTS),
            "depth_m": random.gamma(3, 0.4, n).round(2),
            "floor_height_m": random.uniform(0, 0.8, n).round(2),
            "floor_area": random.uniform(60, 260, n).round(),
            "storeys": random.integers(1, 3, n),
            **{name: random.choice(["yes", "no"], n) for name in ("fast", "debris", "polluted")},
            **{name: random.choice(list("abcdef"[:count]), n) for name, count in LEVELS.items()},
        }
    )
    loss = 0.4 * np.sqrt((frame["depth_m"] - frame["floor_height_m"]).clip(0)) / frame["storeys"]
    frame["loss_ratio"] = (loss + random.normal(0, 0.08, n)).clip(0, 1).round(3)
    frame.to_csv(file := home / "events.csv", index=False)
    floodloss("load", "survey", file, "--name", "paper", "--synthetic")
    floodloss("dataset", "create", "paper", "--survey", "paper")


def published(name: str) -> Design:
    """Without the calibrated model, which is not the paper's and has no peer."""
    design: Design = tomllib.loads(floodloss("study", "show", name)["toml"])
    del design["models"]["calibrated"]
    design["experiments"].pop("intervals", None)
    if compare := design["experiments"].get("cross_validation"):
        compare["models"].remove("calibrated")
        compare["headline"].remove(["calibrated", "forest"])
    return design


def on_scikit_learn(design: Design, fraction: float) -> Design:
    design = copy.deepcopy(design)
    for model in design["models"].values():
        if model.setdefault("learner", "sklearn-forest") == "sklearn-forest":
            model["trees"] = round(model.get("trees", 500) * fraction)
    for grid in (each["grid"] for each in design["experiments"].values() if "grid" in each):
        grid["trees"] = [round(trees * fraction) for trees in grid["trees"]]
    return design


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("study", choices=CHECKED)
    parser.add_argument("--fraction", type=float, default=0.05)
    study, fraction = vars(parser.parse_args()).values()
    if not 0.02 <= fraction <= 1:
        parser.error("--fraction is from 0.02 to 1")
    with scratch_home() as home:
        {"footprints": footprints, "events": events}[study](home)
        design = published(study)

        def run(name: str, design: Design) -> tuple[float, float]:
            (path := home / f"{name}.toml").write_text(tomli_w.dumps(design))
            seconds, result = timed("study", "run", path, "--dataset", "paper", "--name", name)
            keys = ("experiment", "model", "trained_on", "metric")
            means = {tuple(row[key] for key in keys): row["mean"] for row in result["scores"]}
            print(f"{name}: {seconds:.1f} s", file=sys.stderr, flush=True)
            return seconds, means[(*CHECKED[study], "all", "mae")]

        ours, our_mae = run("ours", design)
        least, _ = run("least", on_scikit_learn(design, LEAST))
        part, their_mae = run("part", on_scikit_learn(design, fraction))

    theirs = part + (part - least) / (fraction - LEAST) * (1 - fraction)
    print(f"floodloss     {ours:7.1f} s")
    print(f"scikit-learn  {theirs:7.1f} s ({part:.1f} s for {fraction:.0%}, {least:.1f} s for 1%)")
    print(f"ratio         {theirs / ours:7.1f}")
    print(f"MAE of {CHECKED[study][1]}: {our_mae:.4f} and {their_mae:.4f}")
    if abs(our_mae / their_mae - 1) > ERROR_TOLERANCE:
        sys.exit("The two forests disagree.")


if __name__ == "__main__":
    main()
