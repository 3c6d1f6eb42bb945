"""Write this version's backup and exported model, which every later version must open.

    python tests/make_fixtures.py

Run it once for each release, and keep the folders of earlier ones. All the data are synthetic.
"""

import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import shapely
from deployment import FLOODLOSS
from floods import buildings, over, raster
from support import synthetic_survey

from floodloss import __version__
from floodloss.stack import services

HOMES = 40
STUDY = "[models.m]\ntrees = 20\n[experiments.e]\nsplitter = {kind = 'random', repeats = 2}"
OWN_VIEW = """
    CREATE SCHEMA "Our work";
    CREATE VIEW "Our work".deep AS SELECT record_id FROM report.observations WHERE depth_m > 2
"""
QUERIES = [
    "SELECT source_id, area FROM report.buildings ORDER BY 1 LIMIT 3",
    "SELECT record_id, source_id, depth_m, loss_ratio FROM report.observations ORDER BY 1 LIMIT 3",
    "SELECT count(*) AS rows, sum(loss_ratio) AS total FROM datasets.synthetic",
    "SELECT metric, mean FROM report.scores ORDER BY 1",
    "SELECT source_id, loss FROM report.losses ORDER BY 1 LIMIT 3",
]


def floodloss(*words):
    command = [*FLOODLOSS, *map(str, words), "--json"]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


def fill(folder):
    homes = [over(2 * number, building="house") for number in range(HOMES)]
    (town := folder / "town.geojson").write_text(buildings(*homes))
    lon, lat = shapely.get_coordinates([shape.centroid for shape, _ in homes]).T
    synthetic_survey(HOMES).assign(lon=lon, lat=lat).to_csv(survey := folder / "s.csv", index=False)
    (study := folder / "study.toml").write_text(STUDY)
    flood = raster(folder / "flood.tif", np.linspace(0.1, 2, 2 * HOMES))
    name = "synthetic"
    floodloss("load", "buildings", town, "--name", name, "--synthetic")
    floodloss("load", "survey", survey, "--name", name, "--synthetic")
    floodloss("load", "hazard", flood, "--name", name, "--unit", "m", "--synthetic")
    floodloss("match", name, "--buildings", name)
    floodloss("dataset", "create", name, "--survey", name)
    floodloss("study", "run", study, "--dataset", name, "--name", name)
    floodloss("train", name, "--dataset", name, "--features", "depth_m,wall")
    where = ("--buildings", name, "--hazard", name, "--set", "wall=brick")
    floodloss("assess", name, *where, "--model", name, "--value-per-m2", 1000)


def main():
    kept = Path(__file__).parent / "fixtures" / __version__
    shutil.rmtree(kept, ignore_errors=True)
    kept.mkdir(parents=True)
    with tempfile.TemporaryDirectory() as folder:
        for name in ("DATABASE_URL", "BROKER_URL", "READER_URL"):
            os.environ.pop(f"FLOODLOSS_{name}", None)
        os.environ["FLOODLOSS_HOME"] = folder
        try:
            fill(Path(folder))
            (homes := kept / "homes.csv").write_text("depth_m,wall\n0.3,brick\n1.2,timber\n2.5,\n")
            floodloss("predict", "synthetic", homes, "-o", kept / "predictions.csv")
            floodloss("models", "export", "synthetic", "-o", kept / "synthetic.model")
            answers = {query: floodloss("sql", query) for query in QUERIES}
            (kept / "answers.json").write_text(json.dumps(answers, indent=1) + "\n")
            with services.open_database() as db:
                db.execute(OWN_VIEW)
                db.execute("UPDATE installation SET reader_password = NULL")
            floodloss("backup", kept / "synthetic.backup")
        finally:
            floodloss("down")


if __name__ == "__main__":
    main()
