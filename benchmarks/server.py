"""Time the HTTP API with 500,000 buildings, a million losses and a million stored scores.

    python benchmarks/server.py [--buildings 500000] [--requests 40]

All data are synthetic. The buildings stand in towns whose centres have 2,500 a km². They, a survey,
regions and two flood maps are loaded and assessed over HTTP. A forest is trained. One study is run,
and its scores are copied in SQL up to the size of a full `events` study, and then to a million.
Requests are sent one at a time, each with other parameters.
"""

import argparse
import math
import os
import random
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import geopandas
import httpx
import numpy as np
import pandas as pd
import rasterio
import shapely

from commands import best, client_of_stack, post, scratch_home
from floodloss.stack.services import open_database

TOWNS = 10
SPACING_M = 20
CRS, EAST, NORTH, TOWN_M = "EPSG:25832", 350_000, 5_650_000, 12_000
RECORDS = 10_000
SCORE_ROWS = 1_000_000
SPLITS = 1000
TARGETS_MS = {"lists": 100, "results": 100, "maps": 200, "predict": 20}

MODELS = [f"m{n}" for n in range(8)]
DESIGN = {
    "group_by": "event",
    "models": {name: {"learner": "curve"} for name in MODELS},
    "experiments": {"splits": {"by_group": True, "splitter": {"kind": "random", "repeats": 1}}},
}

GROW = """
INSERT INTO scores
SELECT split.* FROM scores, generate_series(1, %(splits)s - 1) AS n, jsonb_populate_record(
    scores, jsonb_build_object('repeat', n, 'mae', mae + random() / 100)
) AS split;
TRUNCATE score_means, score_differences;
UPDATE jobs SET status = 'running', finished_at = NULL WHERE kind = 'study';
"""
FINISH = "UPDATE jobs SET status = 'succeeded', finished_at = now() WHERE kind = 'study'"
COPY = """
DO $$
DECLARE
    first bigint := (SELECT job_id FROM studies);
    copy bigint;
    part text;
BEGIN
    FOR n IN 1..ceil(%(rows)s::float8 / (SELECT count(*) FROM scores)) - 1 LOOP
        INSERT INTO jobs (kind, name, status, seed, version, work_total_s, finished_at)
        VALUES ('study', 'study-' || n, 'succeeded', 1, '', 1, now()) RETURNING id INTO copy;
        INSERT INTO studies SELECT copy, 'study-' || n, dataset_id, settings, quick, skipped
        FROM studies WHERE job_id = first;
        FOREACH part IN ARRAY '{scores, score_means, score_differences, predictions}'::text[] LOOP
            EXECUTE format(
                'CREATE TEMP TABLE copied AS SELECT * FROM %%I WHERE job_id = %%s', part, first
            );
            UPDATE copied SET job_id = copy;
            EXECUTE format('INSERT INTO %%I TABLE copied; DROP TABLE copied', part);
        END LOOP;
    END LOOP;
END $$
"""


def write_files(folder: Path, count: int) -> np.ndarray:
    """Returns each building's longitude and latitude."""
    draw = np.random.default_rng(1)
    town = np.arange(count) % TOWNS
    side = math.ceil(math.sqrt(count / TOWNS))
    place = np.arange(count) // TOWNS
    grid = np.c_[place % side, place // side] - side / 2
    grid *= SPACING_M * (1 + (np.hypot(*grid.T)[:, None] / side) ** 2)  # Sparser at the edge.
    centres = grid + np.c_[EAST + town % 5 * TOWN_M, NORTH + town // 5 * TOWN_M]
    corners = np.array([[-1, -1], [1, -1], [1, 0], [0.3, 0], [0.3, 1], [-1, 1], [-1, -1]])
    shapes = shapely.polygons(centres[:, None] + corners * draw.uniform(4, 8, (count, 1, 2)))
    frame = geopandas.GeoDataFrame({"id": np.arange(count), "building": "house"}, geometry=shapes)
    frame.set_crs(CRS).to_parquet(folder / "buildings.parquet")

    west, south = EAST - TOWN_M / 2, NORTH - TOWN_M / 2
    boxes = [(west + n % 5 * TOWN_M, south + n // 5 * TOWN_M) for n in range(TOWNS)]
    regions = [shapely.box(x, y, x + TOWN_M, y + TOWN_M) for x, y in boxes]
    names = {"name": [f"town-{n}" for n in range(TOWNS)]}
    geopandas.GeoDataFrame(names, geometry=regions, crs=CRS).to_file(folder / "regions.gpkg")

    rows, columns = np.indices((2 * TOWN_M // 50, 5 * TOWN_M // 50))
    where = {"crs": CRS, "transform": rasterio.Affine(50, 0, west, 0, -50, south + 2 * TOWN_M)}
    size = {"height": rows.shape[0], "width": rows.shape[1], "count": 1, "dtype": "float32"}
    for years, level in ((10, 0), (100, 1)):
        with rasterio.open(folder / f"{years}.tif", "w", **where, **size) as raster:
            raster.write((np.sin(rows / 15) + np.cos(columns / 23) + level).clip(0), 1)

    points = geopandas.GeoSeries.from_xy(*centres.T, crs=CRS).to_crs(4326).get_coordinates()
    records = points.sample(min(RECORDS, count), random_state=1).set_axis(["lon", "lat"], axis=1)
    depth = draw.uniform(0.1, 3, len(records))
    loss = (0.2 * np.sqrt(depth) + draw.normal(0, 0.05, len(records))).clip(0, 1)
    survey = records.assign(depth_m=depth, loss_ratio=loss, event=draw.choice([*"abc"], len(depth)))
    pd.DataFrame(survey).to_csv(folder / "survey.csv", index=False)
    return points.to_numpy()


def fill(client: httpx.Client, folder: Path) -> None:
    def run(path: str, file: str | None = None, **request: Any) -> None:
        seconds = best(partial(post, client, path, folder / file if file else None, **request), 1)
        print(f"POST {path:<13} {seconds:6.1f} s", flush=True)

    run("/buildings", "buildings.parquet", name="towns", synthetic=True)
    run("/regions", "regions.gpkg", name_column="name")
    run("/surveys", "survey.csv", name="survey", synthetic=True)
    run("/matches", survey="survey", buildings="towns")
    run("/datasets", name="dataset", surveys=["survey"])
    for years in (10, 100):
        run("/hazards", f"{years}.tif", name=f"h{years}", unit="m", return_period=years)
    money = {"model": "jrc-europe", "value_per_m2": 1000}
    run("/assessments", name="flood", buildings="towns", hazards=["h10", "h100"], **money)
    run("/models", name="forest", dataset="dataset")
    run("/studies", name="study-0", dataset="dataset", design=DESIGN)
    with open_database() as db:
        db.execute(GROW, {"splits": SPLITS})
        db.execute("ANALYZE scores")
        start = time.perf_counter()
        db.execute(FINISH)
        print(f"summing up a study {time.perf_counter() - start:6.1f} s")
        db.execute(COPY, {"rows": SCORE_ROWS})
        db.execute("VACUUM ANALYZE")  # As autovacuum would, within minutes.


def requests(places: np.ndarray, studies: int) -> Iterator[tuple[str, str, Callable[[], str]]]:
    """Each kind of request: its group, its name, and a maker of addresses."""

    def study() -> str:
        return f"study-{random.randrange(studies)}"

    def building() -> int:
        return random.randrange(len(places))

    def tile(layer: str, query: str, zooms: range) -> Callable[[], str]:
        def address() -> str:
            (lon, lat), z = places[building()], random.choice(zooms)
            y = (1 - math.asinh(math.tan(math.radians(lat))) / math.pi) / 2
            return f"/maps/{layer}/{z}/{int((lon + 180) / 360 * 2**z)}/{int(y * 2**z)}?{query}"

        return address

    for name in ("jobs", "buildings", "surveys", "regions", "datasets", "studies", "models"):
        yield "lists", name, f"/{name}".__str__
    for name in (
        "hazards",
        "assessments",
        "assessments/flood",
        "surveys/survey",
        "buildings/towns",
    ):
        yield "lists", name, f"/{name}".__str__
    yield "results", "studies/NAME", lambda: f"/studies/{study()}"
    for view in ("scores", "comparisons", "repeat_scores", "predictions"):
        yield "results", view, lambda v=view: f"/report/{v}?offset={random.randrange(1000)}"
        yield "results", f"{view}?study", lambda v=view: f"/report/{v}?study={study()}"
    for view, query in {
        "buildings": "collection=towns",
        "losses": "assessment=flood&hazard=h100",
        "annual_losses": "assessment=flood",
    }.items():
        start = f"/report/{view}?{query}"
        yield "results", view, lambda s=start: f"{s}&offset={random.randrange(10_000)}"
        yield "results", f"{view}?source_id", lambda s=start: f"{s}&source_id={building()}"
    yield "results", "observations", lambda: f"/report/observations?offset={random.randrange(1000)}"
    for view in ("attrition", "loss_totals", "region_losses", "region_annual_losses"):
        yield "results", view, f"/report/{view}".__str__
    for layer, query in {
        "buildings": "collection=towns&measure=area",
        "losses": "assessment=flood&hazard=h100",
        "losses, ead": "assessment=flood&measure=ead",
        "observations": "survey=survey",
    }.items():
        path = layer.partition(",")[0]
        yield "maps", f"{layer}: TileJSON", f"/maps/{path}?{query}".__str__
        yield "maps", f"{layer}: zoom 6–13", tile(path, query, range(6, 14))
        yield "maps", f"{layer}: zoom 14–16", tile(path, query, range(14, 17))


def time_kind(group: str, name: str, send: Callable[[], httpx.Response], count: int) -> None:
    times: list[float] = []
    while len(times) <= count and sum(times[1:]) < 10_000:
        answer = send().raise_for_status()
        if group != "maps" and not answer.json().get("items", True):
            sys.exit(f"{answer.url} gives no rows.")
        times.append(answer.elapsed.total_seconds() * 1000)
    median, p95 = np.percentile(times[1:], [50, 95])
    missed = "  over the target" * int(p95 > TARGETS_MS[group])
    print(f"{group:<8}{name:<28}{times[0]:8.0f}{median:8.0f}{p95:8.0f}{missed}", flush=True)


def measure(client: httpx.Client, places: np.ndarray, count: int) -> None:
    random.seed(1)
    studies = len(client.get("/studies").json()["items"])
    predictors = client.get("/models/forest").json()["predictors"]

    def get(address: Callable[[], str]) -> httpx.Response:
        return client.get(address())

    def predict() -> httpx.Response:
        row = {each["name"]: random.uniform(each["low"], each["high"]) for each in predictors}
        return client.post("/predictions", json={"model": "forest", "rows": [row]})

    print(f"\n{'ms':<36}{'first':>8}{'median':>8}{'p95':>8}")
    for group, name, address in requests(places, studies):
        time_kind(group, name, partial(get, address), count)
    time_kind("predict", "one row, by a forest", predict, count)
    print(f"Load average: {os.getloadavg()[0]:.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--buildings", type=int, default=500_000)
    parser.add_argument("--requests", type=int, default=40, help="of each kind")
    options = parser.parse_args()
    with scratch_home() as home, client_of_stack() as client:
        places = write_files(home, options.buildings)
        fill(client, home)
        measure(client, places, options.requests)


if __name__ == "__main__":
    main()
