import numpy as np
import pandas as pd
import pytest
from floods import in_lon_lat, over, raster
from shapely import box
from support import geojson

from floodloss.models import store

approx = pytest.approx


@pytest.fixture
def train(town, ok, write):
    def train(features):
        """On a synthetic survey of six floods."""
        random, rows = np.random.default_rng(0), 240
        survey = pd.DataFrame(
            {
                "event": [f"flood {n % 6}" for n in range(rows)],
                "depth_m": random.uniform(0.1, 3, rows).round(2),
                "floor_height_m": random.uniform(0, 1, rows).round(2),
                "velocity": random.uniform(0, 2, rows).round(2),
                "wall": random.choice(["brick", "timber"], rows),
                "cellar": random.choice(["yes", "no"], rows),
            }
        )
        loss = 0.15 * (survey["depth_m"] - survey["floor_height_m"]) + 0.1 * survey["velocity"]
        loss += 0.2 * (survey["wall"] == "timber") + random.normal(0.1, 0.03, rows)
        text = survey.assign(loss_ratio=loss.clip(0.01, 1).round(3)).to_csv(index=False)
        ok("load", "survey", write("s.csv", text), "--name", "s", "--synthetic")
        ok("dataset", "create", "d", "--survey", "s")
        town.run("train", "m", "--dataset", "d", "--features", features)

    return train


def test_a_forest_is_told_what_it_learned_from(town, train, db, refused, ok, sql, write, tmp_path):
    train("depth_above_floor_m,velocity,wall,cellar")
    speed = raster(tmp_path / "v.tif", [[0.5, 1.5, 1, 40, 0]])
    town.flood([[1, 2, 0, 1, 0]], "--raster", f"velocity:m/s={speed}")
    town.flood([[1]], name="still")
    town.build(over(0, 3, sill=0.5, wall="timber"), over(3, wall="brick"), over(4, wall="brick"))
    told = ["--use", "floor_height_m=sill", "--fill", "floor_height_m=0.2", "--set", "cellar=yes"]

    assert "cellar is needed" in refused(*town.command(*told[:4], model="m"))
    assert "--fill floor_height_m" in refused(*town.command(*told[:2], *told[4:], model="m"))
    assert "brick, timber" in refused(*town.command(*told, "--set", "wall=brik", model="m"))
    assert "no raster" in refused(*town.command(*told, model="m", hazards=["flood", "still"]))
    found = town.assess(*told, model="m")

    model = store.load(db, "m")
    rows = {"depth_above_floor_m": [1.5, 0.8], "velocity": [1.5, 40], "wall": ["timber", "brick"]}
    expected = model.predict(pd.DataFrame(rows).assign(cellar=True))
    for name in ("ratio_mean", "ratio_p05", "ratio_p50", "ratio_p95"):
        assert town.column(name) == approx([*expected[name], 0])
    assert town.column("applicable")[1] is False
    values = np.array([3000, 1000])
    sums = values @ expected["ratio_mean"], values**2 @ expected["ratio_sd"] ** 2, values.sum()
    [total] = found["totals"]
    assert total["loss"] == approx(sums[0])
    assert (total["loss_low"], total["loss_high"]) == approx(
        model.card.shared_error.interval(*sums)
    )
    assert (found["given_damage"], found["synthetic"], found["sampling"]) == (True, True, "max")
    assert "rest on" in refused("models", "delete", "m")

    shapes = {"all": box(-1, -1, 9, 2), "dry": box(4, -1, 9, 2), "one": box(-1, -1, 3, 2)}
    regions = geojson(*((in_lon_lat(shape), {"n": name}) for name, shape in shapes.items()))
    ok("load", "regions", write("r.geojson", regions), "--name-column", "n")
    first = 3000 * expected.iloc[0]
    alone = model.card.shared_error.interval(first["ratio_mean"], first["ratio_sd"] ** 2, 3000)
    ends = sql("SELECT loss_low, loss_high FROM report.region_losses ORDER BY region")
    assert [end for row in ends for end in row.values()] == approx(
        [total["loss_low"], total["loss_high"], 0, 0, *alone], 1e-3
    )
    ok("report", "a", "-o", tmp_path / "a.html")
    assert f"{ends[2]['loss_high']:,.0f})" in (tmp_path / "a.html").read_text()

    gap = raster(tmp_path / "gaps.tif", [[*[np.nan] * 4, 1]])
    town.flood([[1, 2, 0, 1, 0]], "--raster", f"velocity:m/s={gap}", "--nodata-is-dry", name="gap")
    town.assess(*told, model="m", hazards=["gap"], name="gap")
    assert town.column("applicable", of="gap") == [False, False, True]

    town.assess(*told, "--raise-floors", 0.5, model="m", name="raised")
    assert ok("assessment", "compare", "a", "raised")["hazards"][0]["better"] == 2

    by_depth = ("--damage-probability", "1:0.4,2:1")
    assert not town.assess(*told, *by_depth, model="m")["given_damage"]
    assert town.column("ratio_mean") == approx([*expected["ratio_mean"] * [1, 0.4], 0])
    assert town.column("ratio_p50") == approx([expected["ratio_p50"][0], 0, 0])
    assert expected["ratio_p50"][1] < town.column("ratio_p95")[1] < expected["ratio_p95"][1]


def test_a_forest_exports_as_the_mean_curve_of_a_stock(town, train, db, ok, tmp_path):
    train("depth_m,wall")
    town.build(over(0, wall="timber"), over(1, wall="timber"), over(2, wall="brick"))
    export = ("curves", "export", "m", "--format", "damagescanner", "-o", tmp_path / "c.csv")
    assert "synthetic" in ok(*export, "--buildings", "town")["notes"][-1]
    curve = pd.read_csv(tmp_path / "c.csv", index_col=0)["m"]
    stock = pd.DataFrame({"depth_m": 1.5, "wall": ["timber", "timber", "brick"]})
    assert curve[1.5] == approx(store.load(db, "m").predict(stock)["ratio_mean"].mean(), abs=1e-6)
    assert curve[0] == 0 < curve[0.01]

    def at_1_5(*stock):
        written = ok(*export, *stock)
        return np.interp(1.5, written["depth_m"], written["ratio"])

    brick = at_1_5("--buildings", "town", "--set", "wall=brick")
    assert brick < at_1_5("--dataset", "d") < curve[1.5]
    assert at_1_5() == approx(at_1_5("--dataset", "d"), abs=0.03)
