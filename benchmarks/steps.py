"""Time each step from a survey to a report, on 200 and on 200,000 synthetic rows.

    python benchmarks/steps.py [ROWS ...]

Each is timed as a command, start-up included, and over HTTP, upload included. The model is then
timed from Python, as in stored.py.
"""

import subprocess
import sys
from functools import partial
from pathlib import Path

import httpx
import numpy as np
import pandas as pd

import stored
from commands import best, client_of_stack, floodloss, post, scratch_home


def synthetic_survey(rows: int, seed: int = 0) -> pd.DataFrame:
    random = np.random.default_rng(seed)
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


def steps(client: httpx.Client, home: Path, rows: int) -> None:
    name, twin, file = f"rows_{rows}", f"http_{rows}", home / "survey.csv"
    synthetic_survey(rows).to_csv(file, index_label="record_id")
    send = partial(partial, post, client)
    for title, (words, request) in {
        "load survey": (
            ("load", "survey", file, "--name", name, "--synthetic"),
            send("/surveys", file, name=twin, synthetic=True),
        ),
        "dataset create": (
            ("dataset", "create", name, "--survey", name),
            send("/datasets", name=twin, surveys=[twin]),
        ),
        "train": (("train", name, "--dataset", name), send("/models", name=twin, dataset=twin)),
        "predict a file": (
            ("predict", name, file, "-o", home / "predictions.csv"),
            send("/predictions", file, model=twin, format="csv"),
        ),
        "recalibrate": (
            ("recalibrate", name, "--dataset", "local", "--name", f"{name} here"),
            send("/recalibrations", model=twin, dataset="local", name=f"{twin} here"),
        ),
        "report": (
            ("report", name, "-o", home / "model.html"),
            lambda: client.get(f"/documents/model/{twin}").raise_for_status(),
        ),
        "sql to Parquet": (
            ("sql", f"TABLE datasets.{name}", "-o", home / "rows.parquet"),
            send("/sql", query=f"TABLE datasets.{twin}", format="parquet"),
        ),
    }.items():
        times = f"{best(partial(floodloss, *words), 1):.1f} s | {best(request, 1):.2f} s"
        print(f"| {title} | {rows:,} | {times} |", flush=True)
    unseen = synthetic_survey(stored.PREDICTED, seed=2)
    stored.compare(name, unseen.assign(cellar=unseen["cellar"] == "yes"))


def main() -> None:
    with scratch_home() as home, client_of_stack() as client:
        synthetic_survey(50, seed=1).to_csv(home / "local.csv", index=False)
        floodloss("load", "survey", home / "local.csv", "--name", "local", "--synthetic")
        floodloss("dataset", "create", "local", "--survey", "local")
        floodloss("train", "warm-up", "--dataset", "local")
        program = Path(sys.executable).with_name("floodloss")
        for words in (["--help"], ["sql", "select 1"]):
            seconds = best(partial(subprocess.run, [program, *words], capture_output=True))
            print(f"| {' '.join(words)} | | {seconds:.2f} s |")
        for rows in map(int, sys.argv[1:] or (200, 200_000)):
            steps(client, home, rows)


if __name__ == "__main__":
    main()
