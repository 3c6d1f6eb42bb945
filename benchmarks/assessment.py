"""Time `floodloss assess` on Kampen beside DamageScanner, and its memory at ten times the size.

    python benchmarks/assessment.py DATA PYTHON [--runs 5]

DATA is the folder of real test data. PYTHON is an interpreter that has damagescanner 1.0.1, which
reads the curve as `floodloss curve export` writes it. The curve is proportional to depth, the one
case in which both tools' totals must agree. The forest learns from the demo's synthetic survey.
The two sides take turns, and each time is the best of the runs. Memory is read from Linux's /proc.
"""

import argparse
import json
import subprocess
import sys
import time
from datetime import datetime
from pathlib import Path

import geopandas
import pandas as pd

from commands import floodloss, scratch_home, timed

VALUE_PER_M2 = 600
TOLERANCE = 0.01
MODELS = {"curve": "line", "forest": "synthetic-demo-model"}

Times = dict[str, float]


def prepare(kampen: Path, folder: Path) -> None:
    floodloss("demo")
    floodloss("load", "buildings", kampen / "kampen.osm.pbf", "--name", "kampen")
    floodloss("load", "hazard", kampen / "inundation_map.tif", "--name", "flood", "--unit", "m")
    (folder / "line.csv").write_text("depth_m,line\n0,0\n15,1\n")
    kind = ("--format", "damagescanner")
    floodloss("curves", "import", folder / "line.csv", "--name", "line", *kind)
    floodloss("curves", "export", "line", *kind, "--curve", "building", "-o", folder / "out.csv")
    query = "SELECT geom AS geometry FROM report.buildings WHERE collection = 'kampen'"
    floodloss("sql", query, "-o", folder / "kampen.gpkg")


def ours(buildings: str, model: str, name: str) -> Times:
    what = ("--buildings", buildings, "--hazard", "flood", "--model", model)
    seconds, done = timed("assess", name, *what, "--value-per-m2", VALUE_PER_M2, "--all-buildings")
    began, ended = (datetime.fromisoformat(done[key]) for key in ("created_at", "finished_at"))
    floodloss("assessment", "delete", name)
    job = (ended - began).total_seconds()
    return {"process_s": seconds, "call_s": job, "loss": done["totals"][0]["loss"]}


def theirs(python: Path, kampen: Path, folder: Path) -> Times:
    script = Path(__file__).with_name("damagescanner_run.py")
    files = kampen / "inundation_map.tif", folder / "kampen.gpkg", folder / "out.csv"
    start = time.perf_counter()
    done = subprocess.run([python, script, *files, str(VALUE_PER_M2)], capture_output=True)
    if done.returncode:
        sys.exit(done.stderr.decode())
    return {"process_s": time.perf_counter() - start, **json.loads(done.stdout.splitlines()[-1])}


def worker_peak_mb() -> float:
    """The most that any one of the worker's processes has held."""
    [pid] = (worker["pid"] for worker in floodloss("status")["workers"])
    children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    lines = (
        line for each in children for line in Path(f"/proc/{each}/status").read_text().split("\n")
    )
    return max(int(line.split()[1]) for line in lines if line.startswith("VmHWM")) / 1024


def scale_up(folder: Path) -> None:
    """Each copy lies 70 m east of the last, so that all are on the map."""
    town = geopandas.read_file(folder / "kampen.gpkg")
    copies = pd.concat([town.translate(0.001 * copy) for copy in range(10)], ignore_index=True)
    copies.to_frame("geometry").to_parquet(folder / "tenfold.parquet")
    floodloss("load", "buildings", folder / "tenfold.parquet", "--name", "tenfold")
    print(f"\n{'A fresh worker, then':24}{'command':>10}{'peak memory':>14}")
    for title, model in MODELS.items():
        floodloss("down")
        ours("kampen", model, "warm-up")
        for buildings in ("kampen", "tenfold"):
            seconds = ours(buildings, model, "scale")["process_s"]
            print(f"{title + ', ' + buildings:24}{seconds:8.2f} s{worker_peak_mb():11.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("python", type=Path)
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    kampen = options.data / "kampen"
    with scratch_home() as folder:
        prepare(kampen, folder)
        runs = [
            {"DamageScanner": theirs(options.python, kampen, folder)}
            | {title: ours("kampen", model, title) for title, model in MODELS.items()}
            for _ in range(options.runs)
        ]
        best = {side: pd.DataFrame(run[side] for run in runs).min() for side in runs[0]}
        peer = best["DamageScanner"]
        print(f"{'':16}{'job or call':>20}{'whole process':>20}{'total loss':>16}")
        for side, own in best.items():
            times = (f"{own[k]:10.2f} s {peer[k] / own[k]:6.1f}×" for k in ("call_s", "process_s"))
            print(f"{side:16}{''.join(times)}{own['loss']:16,.0f}")
        print(f"DamageScanner's call took {peer['cpu_s']:.2f} s of CPU time.")
        if abs(best["curve"]["loss"] / peer["loss"] - 1) > TOLERANCE:
            sys.exit("The totals disagree.")
        scale_up(folder)


if __name__ == "__main__":
    main()
