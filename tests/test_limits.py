"""Input past each limit is refused by a process that has too little memory and time to read it."""

import json
import os
import subprocess
import sys

import numpy as np
import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import rasterio
import shapely
from floods import GRID, UTM
from support import ROOT, geojson, on_earth, synthetic_floods

from floodloss import limits
from floodloss.ingest.hazard import loading

CAPPED = """
import contextlib, io, json, resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (2_000_000_000,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (40,) * 2)
from floodloss import cli
for words in json.load(sys.stdin):
    sys.argv = ["floodloss", *words]
    with contextlib.redirect_stderr(said := io.StringIO()):
        try:
            cli.main()
        except SystemExit as stop:
            print(json.dumps([stop.code, said.getvalue()]))
"""
HEADER = "depth_m,loss_ratio"


def test_input_past_a_limit_is_refused_under_a_cap(ok, write, tmp_path):
    floods = synthetic_floods([1] * 501, rows=20)
    ok("load", "survey", write("floods.csv", floods.to_csv(index=False)), "--name", "floods")
    ok("dataset", "create", "floods", "--survey", "floods")

    def names(count):
        return "".join(f",c{number}" for number in range(count))

    os.truncate(huge := write("huge.csv", HEADER), limits.TABLE_BYTES + 1)
    pq.write_table(pa.table({"depth_m": pa.nulls(10**7)}), parquet := tmp_path / "long.parquet")
    book = openpyxl.Workbook()
    book.active.append(HEADER.split(","))
    book.active["XFD1048576"] = "stray"
    book.save(workbook := tmp_path / "stray.xlsx")
    surveys = {
        "4,000,000,000 bytes": huge,
        "10,000,000 bytes a line": write("line.csv", "," * 10**7),
        "long.csv is past the limit of 5,000,000 rows": write(
            "long.csv", HEADER + "\n1,0" * (limits.ROWS + 2)
        ),
        "long.parquet is past the limit of 5,000,000 rows": parquet,
        "wide.csv is past the limit of 1,000 columns": write(
            "wide.csv", f"{HEADER}{names(999)}\n1,0"
        ),
        "300,000,000 cells": write("both.csv", HEADER + names(900) + "\n1,0" * 400_000),
        "column XFD and row 1,048,576": workbook,
    }
    scribble = on_earth(shapely.Polygon(np.random.default_rng(0).random((20_001, 2)) * 100))
    wide = (on_earth(shapely.box(0, 0, 9, 9)), dict.fromkeys(names(1000).split(","), 1) | {"a": 1})
    footprints = {
        "over 20,000 vertices": write("scribble.geojson", geojson(scribble)),
        "wide.geojson is past the limit of 1,000 columns": write("wide.geojson", geojson(wide)),
    }
    queries = {
        "query is past the limit of 5,000,000 rows": (
            "SELECT 0.5::real AS loss_ratio, a AS depth_m "
            "FROM generate_series(1, 100000) AS a, generate_series(1, 100000) AS b"
        ),
        "10,000 levels": (
            "SELECT 0.5 AS loss_ratio, 'k' || n % 10001 AS wall FROM generate_series(1, 30000) AS n"
        ),
    }
    counts = list(range(19_900, 20_000))
    studies = {
        "200,000 units": f"kind = 'tune'\nmodel = 'm'\nrepeats = 100000\ngrid.trees = {counts}",
        "5,000,000 fits": "models = ['c']\nby_group = true\nsplitter.repeats = 100000",
        "250,000 transfers": "kind = 'transfer'\nmodels = ['m']",
    }
    size = {"width": 200_000, "height": 200_000, "blockxsize": 4096, "blockysize": 4096}
    about = {"count": 1, "dtype": "float32", "crs": UTM, "transform": GRID, "tiled": True}
    rasterio.open(raster := tmp_path / "vast.tif", "w", sparse_ok=True, **size, **about).close()

    commands = {"10,000,000,000 cells": ("load", "hazard", raster, "--unit", "m", "--name", "x")}
    commands |= {said: ("load", "survey", file, "--name", "x") for said, file in surveys.items()}
    for said, file in footprints.items():
        commands[said] = ("load", "buildings", file, "--name", "x")
    commands |= {said: ("dataset", "create", "x", "--sql", sql) for said, sql in queries.items()}
    for number, (said, text) in enumerate(studies.items()):
        models = "[models.m]\n[models.c]\nlearner = 'constant'"
        file = write(f"{number}.toml", f"{models}\n[experiments.e]\n{text}")
        commands[said] = ("study", "run", file, "--dataset", "floods", "--name", "x", "--detach")
    done = subprocess.run(
        [sys.executable, "-c", CAPPED],
        input=json.dumps(list(commands.values()), default=str),
        # Each thread of these libraries reserves memory, however many cores there are.
        env=os.environ | {"OMP_NUM_THREADS": "1", "ARROW_DEFAULT_MEMORY_POOL": "system"},
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert done.returncode == 0, (done.stdout, done.stderr)
    for said, line in zip(commands, done.stdout.splitlines(), strict=True):
        code, message = json.loads(line)
        assert (code, said in message) == (2, True), message


def test_empty_columns_and_formats_far_away_count_for_nothing(ok, write, tmp_path):
    padded = write("padded.csv", f"{HEADER}{',' * 16_382}\n1,0.5{',' * 16_382}\n")
    book = openpyxl.Workbook()
    for row in (HEADER.split(","), (1, 0.5)):
        book.active.append(row)
    book.active["XFD1048576"].number_format = "0.00"
    book.save(formatted := tmp_path / "formatted.xlsx")
    for file in (padded, formatted):
        assert ok("load", "survey", file, "--name", file.stem)["observations"] == 1


def test_the_docs_state_each_limit():
    page = (ROOT / "docs/limits.md").read_text(encoding="utf-8")
    stated = [value for name, value in vars(limits).items() if name.isupper()]
    assert [most for most in (*stated, loading.MAX_CELLS) if f"| {most:,} " not in page] == []
