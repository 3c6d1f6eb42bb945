"""Measure each step's processor time and memory at a usual size and at ten times that.

    python benchmarks/growth.py

The data are synthetic. Time is that of the command, PostgreSQL and the worker together. Memory is
the peak of the command, or of the worker's process for a job. Linux only.
"""

import subprocess
import sys
from pathlib import Path

import geopandas
import numpy as np
import pandas as pd
import rasterio
import shapely
from affine import Affine

from commands import floodloss, scratch_home
from floodloss.stack import postgres, services
from scaling import processor_seconds

BUILDINGS = 30_000
RECORDS_A_BUILDING = 0.1
SPACING_M, CELL_M = 30, 3
UTM, EAST, NORTH = "EPSG:32632", 500_000, 5_600_000
STUDY = "[models.m]\ntrees = 100\n[experiments.e]\nsplitter = {kind = 'random', repeats = 20}"


def write_inputs(folder: Path, count: int) -> None:
    random, side = np.random.default_rng(1), int(np.ceil(count**0.5))
    row, column = np.divmod(np.arange(count), side)
    x, y = EAST + SPACING_M * column, NORTH - SPACING_M * (row + 1)
    shapes = shapely.box(x, y, x + random.uniform(7, 20, count), y + random.uniform(7, 20, count))
    town = geopandas.GeoDataFrame({"building": "house"}, range(count), geometry=shapes, crs=UTM)
    town.to_parquet(folder / "town.parquet")

    asked = town.sample(frac=RECORDS_A_BUILDING, random_state=1).centroid.to_crs(4326)
    depth = random.uniform(0.1, 3, len(asked)).round(2)
    loss = (0.2 * depth**0.5 * random.lognormal(0, 0.3, len(asked))).clip(0, 1).round(4)
    answers = {f"answer_{n}": random.integers(1, 6, len(asked)) for n in range(20)}
    columns = {"lon": asked.x, "lat": asked.y, "depth_m": depth, "loss_ratio": loss}
    pd.DataFrame(columns | answers).to_csv(folder / "survey.csv", index=False)

    cells = side * SPACING_M // CELL_M
    grid = {"crs": UTM, "transform": Affine(CELL_M, 0, EAST, 0, -CELL_M, NORTH), "tiled": True}
    with rasterio.open(
        folder / "flood.tif", "w", "GTiff", cells, cells, 1, dtype="float32", **grid
    ) as file:
        file.write(random.uniform(0.1, 2, (1, cells, cells)).astype("float32"))
    (folder / "study.toml").write_text(STUDY)


def steps(folder: Path, name: str) -> dict[str, tuple[object, ...]]:
    named = ("--name", name, "--synthetic")
    where = ("--buildings", name, "--hazard", name, "--value-per-m2", 1000)
    return {
        "load buildings": ("load", "buildings", folder / "town.parquet", *named),
        "load survey": ("load", "survey", folder / "survey.csv", *named),
        "load hazard": ("load", "hazard", folder / "flood.tif", "--unit", "m", *named),
        "match": ("match", name, "--buildings", name),
        "dataset create": ("dataset", "create", name, "--survey", name),
        "study run": ("study", "run", folder / "study.toml", "--dataset", name, "--name", name),
        "train": ("train", name, "--dataset", name, "--features", "depth_m,area,perimeter"),
        "assess": ("assess", name, *where, "--model", name),
        "backup": ("backup", folder / f"{name}.backup"),
    }


def measure(words: tuple[object, ...]) -> tuple[float, float]:
    """Processor seconds, and megabytes."""
    servers = postgres.PROCESS.pid(), (worker := services.WORKER.pid())
    pool = Path(f"/proc/{worker}/task/{worker}/children").read_text().split()
    for pid in pool:
        Path(f"/proc/{pid}/clear_refs").write_text("5")  # Forgets the peak.
    before = sum(map(processor_seconds, servers))
    # GNU time, because a child of this process would inherit its peak.
    command = ["/usr/bin/time", "--format=%U %S %M", sys.executable, "-m", "floodloss"]
    done = subprocess.run([*command, *map(str, words)], capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    user, system, kilobytes = map(float, done.stderr.split()[-3:])
    if words[0] in ("study", "train", "assess"):
        states = (Path(f"/proc/{pid}/status").read_text() for pid in pool)
        kilobytes = max(int(state.partition("VmHWM:")[2].split()[0]) for state in states)
    return user + system + sum(map(processor_seconds, servers)) - before, kilobytes / 1000


def main() -> None:
    found: dict[str, list[float]] = {}
    for count in (BUILDINGS, 10 * BUILDINGS):
        with scratch_home() as home:
            write_inputs(home, count)
            floodloss("up")
            for step, words in steps(home, "town").items():
                found.setdefault(step, []).extend(measure(words))
    print(f"{'':16}{'seconds':>18}{'ratio':>7}{'MB':>14}")
    for step, (usual_s, usual_mb, large_s, large_mb) in found.items():
        times = f"{usual_s:9.1f}{large_s:9.1f}{large_s / usual_s:7.1f}"
        print(f"{step:16}{times}{usual_mb:7.0f}{large_mb:7.0f}")


if __name__ == "__main__":
    main()
