"""Time the whole `footprints` study through the queue, beside the same on scikit-learn's forest.

    python benchmarks/study.py [--fraction 0.1]

The data are 1,649 synthetic records, with 23 survey predictors as in the paper. Both sides run the
same study file on all cores. scikit-learn runs a fraction of the splits and of the ranking's trees,
and their time is scaled up; start-up and the steps that have no repeats are counted once.
"""

import argparse
import copy
import sys
import tomllib
from typing import Any

import tomli_w

from commands import floodloss, scratch_home, timed

RECORDS = 1649
EXTRA_PREDICTORS = 22
ERROR_TOLERANCE = 0.05
REPEATED = ("importance", "selection", "benchmarks")

Design = dict[str, Any]


def make_dataset() -> None:
    floodloss("demo")
    # Half are continuous and half have five levels. All are noise, but the same every time.
    noise = [
        f"abs(hashtext(record_id || ' {n}')) % {5 if n % 2 else 1000}"
        for n in range(EXTRA_PREDICTORS)
    ]
    extras = ", ".join(f"{value} AS answer_{n}" for n, value in enumerate(noise))
    query = f'SELECT *, {extras} FROM datasets."synthetic-demo" ORDER BY _row LIMIT {RECORDS}'
    assert floodloss("dataset", "create", "paper", "--sql", query)["rows"] == RECORDS


def on_scikit_learn(design: Design, fraction: float) -> Design:
    design = copy.deepcopy(design)
    for model in design["models"].values():
        model.setdefault("learner", "sklearn-forest")
    ranking, *resampling = (design["experiments"][name] for name in REPEATED)
    ranking["grid"]["trees"] = [round(trees * fraction) for trees in ranking["grid"]["trees"]]
    for experiment in resampling:
        experiment["splitter"]["repeats"] = round(experiment["splitter"]["repeats"] * fraction)
    return design


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--fraction", type=float, default=0.1)
    fraction = parser.parse_args().fraction
    if not 0.02 <= fraction <= 1:
        parser.error("--fraction is from 0.02 to 1")
    with scratch_home() as home:
        make_dataset()
        design = tomllib.loads(floodloss("study", "show", "footprints")["toml"])
        del design["experiments"]["intervals"]  # It is not the paper's, and has no peer.

        def run(name: str, design: Design) -> tuple[float, dict[str, float]]:
            (path := home / f"{name}.toml").write_text(tomli_w.dumps(design))
            seconds, study = timed("study", "run", path, "--dataset", "paper", "--name", name)
            rows = [row for row in study["scores"] if row["experiment"] == "benchmarks"]
            return seconds, {row["model"]: row["mean"] for row in rows if row["metric"] == "mae"}

        ours, our_mae = run("ours", design)
        # Two sizes tell the time that grows with the repeats from the time that does not.
        least, _ = run("least", on_scikit_learn(design, 0.01))
        part, their_mae = run("part", on_scikit_learn(design, fraction))

    theirs = part + (part - least) / (fraction - 0.01) * (1 - fraction)
    print(f"floodloss     {ours:7.1f} s")
    print(f"scikit-learn  {theirs:7.1f} s ({part:.1f} s for {fraction:.0%}, {least:.1f} s for 1%)")
    print(f"ratio         {theirs / ours:7.1f}")
    for model in ("A_published", "B_published", "BMu", "BMl"):
        print(f"MAE of {model}: {our_mae[model]:.4f} and {their_mae[model]:.4f}")
        if abs(our_mae[model] / their_mae[model] - 1) > ERROR_TOLERANCE:
            sys.exit("The two forests disagree.")


if __name__ == "__main__":
    main()
