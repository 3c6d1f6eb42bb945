"""The two studies on synthetic data, where the truth is known."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from floodloss.columns import MEASURES

MAE = "metric = 'mae'"


def town(rows, seed):
    """Depth and nine measures, all independent, in two regions."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.uniform(1, 2, (rows, 9)), columns=MEASURES)
    frame["depth_m"] = random.uniform(0, 3, rows)
    frame["region"] = np.where(np.arange(rows) % 2, "east", "west")
    return frame, random.normal(0, 0.03, rows)


@pytest.fixture
def study(ok, write, start_worker):
    """Run a study on a frame, whose measures pass for those of matched buildings."""
    start_worker()

    def study(frame, design, *options):
        frame = frame.assign(loss_ratio=frame["loss_ratio"].clip(0, 1)).round(6)
        ok(
            "load",
            "survey",
            write("s.csv", frame.to_csv(index=False)),
            "--name",
            "s",
            "--synthetic",
        )
        columns = [
            name
            if name in ("loss_ratio", "depth_m", "event", "region")
            else f"attributes -> '{name}' AS {name}"
            for name in frame
        ]
        ok("dataset", "create", "d", "--sql", f"SELECT {', '.join(columns)} FROM observations")
        design = design if design in ("footprints", "events") else write("t.toml", design)
        return ok("study", "run", design, "--dataset", "d", "--name", "t", *options)

    return study


def pairs(result):
    return {(pair["model"], pair["baseline"]): pair for pair in result["headlines"]}


def chosen(result):
    return {row["choice"]: row["value"] for row in result["choices"]}


def test_footprints_that_matter_are_found_and_shuffling_loses_their_gain(study, sql):
    frame, noise = town(600, seed=1)
    planted = 0.25 * (frame["pa_ratio"] - 1) + 0.2 * (frame["bound_ratio"] > 1.5)
    frame["loss_ratio"] = 0.25 * np.sqrt(frame["depth_m"]) + planted + noise
    frame["precaution"] = np.tile(["none", "some", None], 200)
    result = study(frame, "footprints", "--quick")
    assert (result["quick"], result["skipped"]) == (True, [])

    top = sql("SELECT feature FROM report.importance WHERE rank <= 3")
    assert {row["feature"] for row in top} == {"depth_m", "pa_ratio", "bound_ratio"}
    assert set(chosen(result)["@selection.precise"]) >= {"depth_m", "pa_ratio", "bound_ratio"}
    gains = pairs(result)
    assert list(gains) == [("A", "BMrm"), ("A", "sqrt"), ("B", "BMrm_B"), ("B", "sqrt")]
    assert all(pair["high"] < 0 for pair in gains.values())

    rows = sql(f"SELECT * FROM report.scores WHERE experiment = 'benchmarks' AND {MAE}")
    mae = {row["model"]: row["mean"] for row in rows}
    assert mae["B"] < 0.5 * mae["sqrt"] < mae["sqrt"] < mae["BMrm_B"]
    assert {row["model"] for row in rows if row["optimistic"]} == {"A", "B", "BMrm", "BMrm_B"}
    assert all(row["quick"] for row in rows)

    # A and B are the sizes that the selection's own scores point to.
    for choice, metric in [("reliable", "interval_score_relative"), ("precise", "mae")]:
        [best] = sql(
            f"SELECT model FROM scores WHERE experiment = 'selection' AND metric = '{metric}'"
            " ORDER BY mean LIMIT 1"
        )
        assert best["model"] == f"first_{len(chosen(result)[f'@selection.{choice}'])}"

    stored = sql("SELECT * FROM datasets.d")
    depth, loss = ([row[name] for row in stored] for name in ("depth_m", "loss_ratio"))
    [rho] = sql(
        "SELECT * FROM report.correlations WHERE feature = 'depth_m' AND other = 'loss_ratio'"
    )
    assert rho["spearman"] == pytest.approx(stats.spearmanr(depth, loss).statistic)
    [east] = sql("SELECT * FROM report.distributions WHERE part = 'east' AND feature = 'depth_m'")
    assert east["p50"] == pytest.approx(frame["depth_m"][1::2].median(), abs=1e-6)


def test_noise_columns_earn_no_headline_gain(study, sql):
    frame, noise = town(600, seed=2)
    frame["loss_ratio"] = 0.25 * np.sqrt(frame["depth_m"]) + 3 * noise + 0.2
    result = study(frame, "footprints", "--quick")
    assert len(pairs(result)) == 4
    assert all(pair["high"] > 0 for pair in pairs(result).values())
    # Against depth alone they would have: that is why it is not the yardstick.
    [flattering] = sql(
        f"SELECT high FROM report.comparisons WHERE model = 'B' AND baseline = 'BMl' AND {MAE}"
        " AND experiment = 'benchmarks'"
    )
    assert flattering["high"] < 0


def test_with_pure_noise_as_the_loss_nothing_beats_the_constant(study, sql):
    frame, _ = town(200, seed=3)
    random = np.random.default_rng(3)
    frame["loss_ratio"] = random.beta(1, 3, 200)
    frame["street_type"] = [f"type {level}" for level in random.integers(0, 60, 200)]
    frame["age"] = np.where(random.random(200) < 0.3, np.nan, random.random(200))
    # Each building is there twice, so a split by rows would give the answers away.
    models = {
        "constant": 'learner = "constant"',
        "forest": "trees = 60",
        "leaves": 'trees = 60\nquantiles = "leaves"\ncategories = "one-hot"',
        "boosting": 'learner = "xgboost"',
        "curve": 'learner = "curve"\nshape = "polynomial"',
    }
    design = "".join(
        f'[models.{name}_{point}]\npoint = "{point}"\n{settings}\n'
        for name, settings in models.items()
        for point in ("median", "mean")
    )
    study(pd.concat([frame, frame]), design + "[experiments.e]\nsplitter = { repeats = 15 }")
    rows = sql(
        "SELECT model, high FROM report.comparisons"
        " WHERE (baseline, metric) IN (('constant_median', 'mae'), ('constant_mean', 'mse'))"
    )
    assert len(rows) == 18
    assert all(row["high"] > 0 for row in rows)


def test_a_shifted_event_transfers_worse_and_57_rows_are_ordinary(study, sql):
    sizes = {"river": 150, "other river": 120, "coast": 57, "puddle": 5}
    frame, noise = town(sum(sizes.values()), seed=4)
    frame = frame[["depth_m"]].assign(event=np.repeat(list(sizes), list(sizes.values())))
    random = np.random.default_rng(4)
    frame["wall"] = random.choice(["brick", "timber", None], len(frame))
    frame["height"] = np.where(frame["event"] == "coast", np.nan, random.random(len(frame)))
    frame["storeys"] = 1
    frame["loss_ratio"] = (
        0.2 * np.sqrt(frame["depth_m"]) + 0.25 * (frame["wall"] == "timber") + noise
    )
    frame["loss_ratio"] += 0.3 * (frame["event"] == "coast")
    result = study(frame, "events", "--quick")
    assert {(skip["step"], skip["reason"]) for skip in result["skipped"]} == {
        ("puddle", "it has fewer than 20 rows")
    }

    rows = sql(f"SELECT * FROM report.scores WHERE experiment = 'transfer' AND {MAE}")
    mae = {(row["trained_on"], row["tested_on"]): row["mean"] for row in rows}
    assert len(mae) == 16
    assert mae["river", "coast"] > 3 * max(mae["river", "other river"], mae["coast", "coast"])
    # Fully grown trees would nearly recite rows that they had learned from.
    assert mae["river", "river"] > 0.8 * np.abs(noise).mean()

    for learner in ("forest", "xgboost"):
        assert set(chosen(result)[f"@importance.{learner}.important"]) == {"depth_m", "wall"}
    ranks = sql(
        "SELECT method, model, array_agg(feature ORDER BY rank) AS features"
        " FROM report.importance WHERE trained_on = 'river' GROUP BY 1, 2 ORDER BY 1, 2"
    )
    # Alone, a full-grown forest on depth overfits so much that it trails a constant column.
    assert [row["features"][:2] for row in ranks] == [["wall", "storeys"]] + [
        ["wall", "depth_m"]
    ] * 3
    counts = sql(
        "SELECT count(DISTINCT (experiment, model)) AS models, max(repeats) AS repeats"
        " FROM report.scores WHERE trained_on = 'coast' AND experiment <> 'transfer'"
    )
    assert counts == [{"models": 17, "repeats": 10}]
    best = sql("SELECT trained_on FROM report.tuning WHERE is_best ORDER BY 1")
    assert [row["trained_on"] for row in best] == ["all", "coast", "other river", "river"]


def test_scikit_learns_forest_agrees_with_ours(study, sql):
    frame, noise = town(300, seed=5)
    frame["loss_ratio"] = 0.25 * np.sqrt(frame["depth_m"]) + 0.2 * frame["area"] + noise
    study(
        frame,
        """
        models.ours = { trees = 100 }
        models.theirs = { learner = "sklearn-forest", trees = 100, min_samples_split = 4 }
        models.tuned = { tuned_by = "tuning" }
        experiments.ranking = { kind = "rank", method = "oob", models = ["ours", "theirs"] }
        experiments.tuning = { kind = "tune", model = "theirs", grid.mtry = [1, 8], repeats = 2 }
        experiments.scoring = { splitter = { repeats = 5 } }
        """,
    )
    mae = {row["model"]: row["mean"] for row in sql(f"SELECT * FROM report.scores WHERE {MAE}")}
    assert mae["ours"] == pytest.approx(mae["theirs"], rel=0.05)
    assert mae["tuned"] < 0.9 * mae["ours"]
    assert sql("SELECT trees, mtry FROM report.tuning WHERE is_best") == [{"trees": 100, "mtry": 8}]
    ours, theirs = sql("SELECT importance FROM report.importance WHERE rank = 1 ORDER BY model")
    assert ours["importance"] == pytest.approx(theirs["importance"], rel=0.15)
