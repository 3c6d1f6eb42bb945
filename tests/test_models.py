import io
import json
import re
import zipfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from support import synthetic_floods

from floodloss.columns import STANDARD
from floodloss.datasets.store import Dataset
from floodloss.models import files, store
from floodloss.models.recalibration import shared_rows

RATIOS = ["ratio_mean", "ratio_p05", "ratio_p50", "ratio_p95"]
HOUSES = "record_id,depth_m,wall,value\n007,1.5,brick,100000\nb,0.5,timber,200000\n"


@pytest.fixture
def dataset(ok, write):
    def dataset(name, frame):
        file = write(f"{name}.csv", frame.to_csv(index=False))
        ok("load", "survey", file, "--name", name, "--synthetic")
        ok("dataset", "create", name, "--survey", name)

    return dataset


@pytest.fixture
def predict(ok, write):
    def predict(model, text=HOUSES, *options):
        return ok("predict", model, write("houses.csv", text), *options)

    return predict


def ratios(result):
    return pd.DataFrame(result["predictions"])[RATIOS].to_numpy(float)


def rewritten(path, change):
    """A model's file with its JSON changed."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(buffer, "w") as new:
        for name in old.namelist():
            content = old.read(name)
            new.writestr(name, change(content) if name == "model.json" else content)
    return buffer.getvalue()


def test_a_model_from_training_to_its_report(
    ok, run, refused, sql, db, dataset, predict, write, start_worker, tmp_path
):
    start_worker()
    dataset("d", synthetic_floods([0.7, 1, 1.3], 100).assign(flood_type=["river", "sea"] * 150))
    card = ok("train", "m", "--dataset", "d")
    assert card["dataset_hash"] == ok("dataset", "show", "d")["hash"]
    depth, wall = card["predictors"]
    assert (depth["unit"], wall["levels"], card["synthetic"]) == ("m", ["brick", "timber"], True)
    assert 0.1 <= depth["low"] < 0.2 < 2.9 < depth["high"] <= 3
    [stored] = sql("SELECT * FROM model_scores WHERE scheme = 'buildings' AND split_by IS NULL")
    [by_hand] = sql(
        "SELECT avg(abs(ratio_p50 - observed)) AS mae, count(*) AS rows,"
        " avg((observed BETWEEN ratio_p05 AND ratio_p95)::int) AS hit_rate"
        " FROM model_predictions WHERE scheme = 'buildings'"
    )
    assert {name: stored[name] for name in by_hand} == pytest.approx(by_hand)
    assert "brick, timber" in run("models", "show", "m").out
    assert "never change" in refused("train", "m", "--dataset", "d")
    assert "model m" in refused("dataset", "delete", "d")

    clean = predict("m")
    assert [row["record_id"] for row in clean["predictions"]] == ["007", "b"]
    assert ratios(clean)[:, 0] == pytest.approx([0.12 * 1.5**0.5, 0.192 * 0.5**0.5], rel=0.2)
    [total] = clean["totals"]
    assert total["total"] == pytest.approx(ratios(clean)[:, 0] @ [1e5, 2e5])
    assert total["p05"] < total["total"] < total["p95"] <= 3e5
    messy = (
        "Town\n\nID;Water depth (cm);WALL ;Street\n007;150,0;Brick;a\nb;50; timber;b\nTotal;;;\n"
    )
    assert np.array_equal(ratios(predict("m", messy)), ratios(clean))

    odd = predict("m", "depth_m,wall\n1.5,brick\n9,brick\n1.5,straw\n,brick\ndeep,brick\n1,brick\n")
    assert [row["applicable"] for row in odd["predictions"]] == [True, *[False] * 4, True]
    assert np.isnan(ratios(odd)).any(axis=1).tolist() == [False] * 3 + [True] * 2 + [False]
    assert (odd["not_applicable"], odd["not_predicted"], odd["totals"][0]["left_out"]) == (2, 2, 2)
    assert "'wall'" in refused("predict", "m", write("x.csv", "depth_m,floors\n1,2\n"))
    assert "--depth-unit" in refused("predict", "m", write("x.csv", "depth,wall\n1,brick\n"))
    assert "overwrite" in refused("predict", "m", tmp_path / "x.csv", "-o", tmp_path / "x.csv")

    events = predict("m", "event,depth_m,wall\nflood 1,1.5,brick\nnext,1.5,brick\n")
    seen, new = ratios(events)
    assert (new[1] < seen[1], new[3] > seen[3], new[0]) == (True, True, seen[0])
    assert (events["new_flood"], len(events["totals"])) == (1, 2)
    ok("predict", "m", "--dataset", "d", "-o", tmp_path / "p.parquet")
    assert len(pd.read_parquet(tmp_path / "p.parquet").dropna(subset=RATIOS)) == 300

    ok("report", "m", "-o", tmp_path / "m.html")
    page = (tmp_path / "m.html").read_text()
    for title in ("Loss by depth", "Predicted quantile", "by depth", "by flood type", "Synthetic"):
        assert title in page

    assert ok("train", "again", "--dataset", "d")["hash"] == card["hash"]
    model, file = store.load(db, "m"), tmp_path / "loop.floodloss"
    nodes = model.core.learner.nodes.copy()
    nodes["left"][1] = 1
    core = replace(model.core, learner=replace(model.core.learner, nodes=nodes))
    file.write_bytes(files.to_bytes(replace(model, core=core)))
    assert "points outside its tree" in refused("models", "import", file, "--name", "loop")
    core = replace(model.core, encoder=replace(model.core.encoder, medians=np.empty(0)))
    file.write_bytes(files.to_bytes(replace(model, core=core)))
    assert "points outside its tree" in refused("models", "import", file, "--name", "narrow")
    ok("models", "delete", "m")
    assert "no model named 'm'" in refused("models", "show", "m")


def test_each_learner_travels_in_one_file(ok, refused, dataset, predict, start_worker, tmp_path):
    start_worker()
    dataset("d", synthetic_floods([1], 150))
    file = tmp_path / "model.floodloss"
    for learner, reveals in {
        "xgboost": "predictors",
        "power": "predictors",
        "forest": "loss",
    }.items():
        ok("train", learner, "--dataset", "d", "--learner", learner)
        assert reveals in ok("models", "export", learner, "-o", file)["reveals"]
        ok("models", "import", file, "--name", f"{learner} copy")
        original, copy = predict(learner), predict(f"{learner} copy")
        assert copy["predictions"] == original["predictions"]
        assert copy["totals"][0]["p05"] is None
        assert "two or more events" in copy["notes"][0]
    with zipfile.ZipFile(file) as archive:
        assert json.loads(archive.read("model.json"))["floodloss_model_format"] == 1
        for name in set(archive.namelist()) - {"model.json"}:
            assert np.load(archive.open(name), allow_pickle=False).size

    for content, cause in {
        file.read_bytes()[:-100]: "not a sound",
        b"depth,loss\n": "not a sound",
        re.sub(rb"(?s)(PK\x01\x02.{6})\x08", rb"\1c", file.read_bytes()): "compression method",
        rewritten(file, lambda text: text.replace(b'format": 1', b'format": 2')): "newer",
        rewritten(file, lambda text: text.replace(b'"0.npy"', b'"none.npy"')): "not a sound",
    }.items():
        file.write_bytes(content)
        assert cause in refused("models", "import", file, "--name", "bad")


def test_recalibration_reports_its_gain(ok, refused, dataset, predict, start_worker):
    start_worker()
    frame = synthetic_floods([1, 1.8], 200).rename_axis("record_id").reset_index()
    for name, rows in {"d": frame[:200], "local": frame[200:240], "few": frame[200:205]}.items():
        dataset(name, rows)
    dataset("seen", frame[170:230])
    ok("train", "m", "--dataset", "d")
    before = predict("m")
    local = ok("recalibrate", "m", "--dataset", "local", "--name", "here")
    whole = {score["scheme"]: score for score in local["scores"] if not score["by"]}
    assert whole["recalibrated"]["mae"] < whole["original"]["mae"] / 2
    assert "a gain" in local["findings"][0]
    assert ratios(predict("here"))[:, 0] == pytest.approx(1.8 * ratios(before)[:, 0], rel=0.1)
    assert predict("m") == before
    assert "30 of these rows" in refused("recalibrate", "m", "--dataset", "seen", "--name", "x")
    assert "40 of these rows" in refused("recalibrate", "here", "--dataset", "local", "--name", "x")
    assert "at least 10" in refused("recalibrate", "m", "--dataset", "few", "--name", "x")

    curve = ok("recalibrate", "jrc-europe", "--dataset", "d", "--name", "curve")
    whole = {score["scheme"]: score for score in curve["scores"] if not score["by"]}
    assert abs(whole["recalibrated"]["bias"]) < 0.05 < 1 < whole["original"]["bias"]
    assert 0.85 < whole["recalibrated"]["hit_rate"] < 0.96
    assert "CRPS" not in curve["findings"][0]
    assert "too narrow for another" in predict("curve")["notes"][-1]

    dataset("more", synthetic_floods([1.8], 40, seed=1))
    options = "--dataset", "more", "--name", "twice", "--includes-undamaged"
    twice = ok("recalibrate", "here", *options)
    assert "no clear gain or loss" in twice["findings"][0]
    assert (local["given_damage"], twice["given_damage"]) == (True, False)
    assert ratios(predict("twice"))[:, 0] == pytest.approx(ratios(predict("here"))[:, 0], rel=0.1)


def test_copied_rows_are_told_from_rows_that_agree_by_chance():
    def numbered(frame):
        frame = frame[["depth_m", "loss_ratio"]].reset_index(drop=True)
        frame = frame.assign(record_id=frame.index.map(str))
        return Dataset({name: STANDARD[name] for name in frame}, frame)

    fine, other = synthetic_floods([3], 200), synthetic_floods([3], 60, seed=1)
    assert shared_rows(numbered(fine), numbered(fine[100:130])) == 30
    assert shared_rows(numbered(fine), numbered(other)) == 0
    coarse, other = (
        frame.assign(depth_m=frame["depth_m"].round(), loss_ratio=(frame["loss_ratio"] * 4).round())
        for frame in (fine, other)
    )
    assert shared_rows(numbered(coarse), numbered(other)) == 0
    assert shared_rows(numbered(coarse), numbered(coarse[:60])) == 60


def test_a_file_gets_the_numbers_of_its_dataset(ok, refused, dataset, predict, start_worker):
    start_worker()
    random = np.random.default_rng(0)
    frame = synthetic_floods([1], 60).assign(
        area=random.integers(50, 200, 60),
        slope=random.random(60).round(2),
        cellar=["yes", "no", "partly"] * 20,
    )
    frame["loss_ratio"] = random.random(60).round(2) / 10 + 0.5 * (frame["cellar"] == "yes")
    dataset("d", frame)
    local = frame[frame["cellar"] != "partly"].assign(**{"Slope #": 9, "Insured for": 1e5})
    dataset("local", local.drop(columns="Slope #"))
    ok("train", "m", "--dataset", "d")
    options = "--value-column", "Insured for"
    from_dataset = ok("predict", "m", "--dataset", "local", *options)
    from_file = predict("m", local.to_csv(index=False), *options)
    rows = [
        pd.DataFrame(result["predictions"]).set_index("record_id").sort_index()
        for result in (from_dataset, from_file)
    ]
    pd.testing.assert_frame_equal(rows[0].drop(columns="survey"), rows[1])
    assert rows[1]["applicable"].all()
    assert "one flood in one region" in from_file["notes"][-1]
    assert "learned from these rows" in ok("predict", "m", "--dataset", "d")["notes"][-1]
    assert "as numbers" in refused("predict", "m", "--dataset", "d", "--value-column", "wall")

    row = local[:1].assign(depth_m=12, **{"Insured for": "€ 1,200,000"}).to_csv(index=False)
    [deep] = predict("m", row, *options)["predictions"]
    assert (deep["applicable"], deep["loss"]) == (False, pytest.approx(1.2e6 * deep["ratio_mean"]))


def test_the_jrc_curves_are_built_in(ok, refused, predict, tmp_path):
    result = predict("jrc-europe", "depth_m\n-0.5\n0.25\n2.5\n7\n")
    assert ratios(result)[:, 0] == pytest.approx([0, 0.125, 0.675, 1])
    assert np.isnan(ratios(result)[:, 1:]).all()
    assert [row["applicable"] for row in result["predictions"]] == [True, True, True, False]
    assert len(ok("models", "list")) == 6
    assert "no intervals" in ok("report", "jrc-asia", "-o", tmp_path / "r.html")["findings"][0]
    assert "built in" in refused("models", "delete", "jrc-asia")


def test_training_is_checked_before_it_is_queued(ok, refused, dataset):
    frame = synthetic_floods([1], 50)
    dataset("d", frame.assign(echo=frame["loss_ratio"] * 9))
    dataset("few", frame[:19])
    for options, cause in {
        ("--dataset", "few"): "at least 20 buildings",
        ("--dataset", "d"): "nearly a copy",
        ("--dataset", "d", "--features", "depth_m,wal"): "Did you mean 'wall'",
        ("--dataset", "d", "--features", "area"): "no footprints",
        ("--dataset", "d", "--features", "wall", "--learner", "curve"): "one feature",
        ("--dataset", "d", "--learner", "net"): "'forest'",
    }.items():
        assert cause in refused("train", "m", *options)
    assert ok("jobs", "list") == []
    ok("train", "m", "--dataset", "d", "--features", "depth_m", "--detach")
    assert "jobs wait" in refused("predict", "m", "--dataset", "d")
