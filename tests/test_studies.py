import numpy as np
import pytest
from support import EXAMPLES, synthetic_survey

from floodloss.columns import METRICS
from floodloss.learning.encoding import Encoder

STUDY = """
[models.everything]
trees = 50

[models.shuffled]
trees = 50
shuffle = ["wall", "noise"]

[experiments.compare]
splitter = { kind = "random", repeats = 8 }
"""
EVERY_SCORE = "SELECT model, repeat, metric, value FROM report.repeat_scores WHERE study = '{}'"


@pytest.fixture
def dataset(ok, write):
    survey = synthetic_survey()
    survey["echo"] = survey["loss_ratio"] * 1000
    survey["value"] = ((1 + survey["noise"] * 99) * 1000).round()
    survey["amount"] = (survey["loss_ratio"] * survey["value"]).round()
    ok("load", "survey", write("s.csv", survey.to_csv(index=False)), "--name", "s", "--synthetic")
    ok("dataset", "create", "d", "--survey", "s", "--features", "depth_m,wall,noise")


@pytest.fixture
def study(dataset, write):
    def study(name, text=STUDY):
        return "study", "run", write("study.toml", text), "--dataset", "d", "--name", name

    return study


def means(result, metric):
    return {row["model"]: row["mean"] for row in result["scores"] if row["metric"] == metric}


def test_a_study_runs_through_the_queue_and_is_read_back_in_sql(study, start_worker, ok, sql, run):
    start_worker()
    result = ok(*study("first"))
    mae = means(result, "mae")
    assert mae["everything"] < mae["shuffled"] / 2

    rows = sql("SELECT * FROM report.scores")
    assert {(r["model"], r["metric"]) for r in rows} == {(m, s) for m in mae for s in METRICS}
    assert {(r["repeats"], r["trained_on"], r["tested_on"], r["synthetic"]) for r in rows} == {
        (8, "all", "all", True)
    }
    [job] = sql("SELECT * FROM report.jobs")
    assert (job["status"], job["units_done"]) == ("succeeded", job["units_total"])
    assert job["units_total"] >= 2
    assert "first (synthetic): succeeded" in run("study", "show", "first").out


def test_results_depend_on_the_seed_and_not_on_the_workers(study, start_worker, ok, sql):
    start_worker(cores=1)
    ok(*study("alone"))
    start_worker(cores=2)
    ok(*study("together"))
    ok(*study("reseeded"), "--seed", "2")
    alone, together, reseeded = (
        sql(EVERY_SCORE.format(name) + " ORDER BY 1, 2, 3")
        for name in ("alone", "together", "reseeded")
    )
    assert len(alone) == 2 * 8 * 9
    assert alone == together != reseeded


def test_a_job_waits_for_a_worker_and_can_be_cancelled_and_retried(
    study, start_worker, ok, run, sql
):
    job = ok(*study("later"), "--detach")
    assert job["status"] == "queued"
    assert ok("jobs", "cancel", job["id"])["status"] == "cancelled"
    assert run("jobs", "wait", job["id"]).code == 1
    assert sql("TABLE report.scores") == []
    start_worker()
    assert ok("jobs", "retry", job["id"])["status"] == "succeeded"
    assert run("jobs", "cancel", job["id"]).code == 2


def test_names_and_what_rests_on_them_are_kept(study, ok, refused):
    ok(*study("one"), "--detach")
    assert "--replace" in refused(*study("one"), "--detach")
    assert "rest on dataset 'd': study one" in refused(
        "dataset", "create", "d", "--survey", "s", "--replace"
    )
    ok(*study("one"), "--detach", "--replace")
    assert len(ok("jobs", "list")) == 1
    ok("study", "delete", "one")
    ok("dataset", "delete", "d")


@pytest.mark.parametrize(
    ("model", "experiment", "cause"),
    [
        ('features = ["depth"]', "", "Did you mean 'depth_m'"),
        ('features = ["loss_ratio"]', "", "is the loss itself"),
        ('features = ["echo"]', "", "'echo' is nearly a copy"),
        ('features = ["amount"]', "", "'amount' is nearly a copy"),
        ('features = ["@ranking.m.ranked"]', "", "No earlier experiment gives"),
        ('learner = "curve"\nfeatures = ["wall"]', "", "A curve takes one feature"),
        ('learner = "curve"', 'kind = "tune"\nmodel = "m"\ngrid = {}', "Only forests"),
        ('features = ["record_id"]', "", "an id"),
        ('features = ["@measures"]', "", "dataset has no footprints"),
        ('features = ["wall"]\nshuffle = ["noise"]', "", "not among the features"),
        ("tres = 5", "", "tres: there is no such setting"),
        ("trees = 0", "", "trees: must be greater"),
        ('learner = "CURVE"', "", "learner: must be one of 'forest', "),
        ('point = "mode"', "", "point: must be 'median' or 'mean', not 'mode'"),
        ("trees = ", "", "study.toml: Invalid value (at line 2"),
        ("", 'models = ["n"]', "no model named 'n'"),
        ("", 'splitter = { kind = "kfold", folds = 500 }', "need 500 buildings"),
    ],
)
def test_a_faulty_study_is_refused_before_it_is_queued(
    study, ok, refused, model, experiment, cause
):
    assert cause in refused(*study("x", f"[models.m]\n{model}\n[experiments.e]\n{experiment}"))
    assert ok("jobs", "list") == []


@pytest.mark.parametrize("categories", ["by-loss", "one-hot"])
def test_encoding_learns_from_the_training_rows_alone(categories):
    X = np.array([[1, 0], [3, 0], [np.nan, 1], [8, np.nan]])
    encode = Encoder.fit(X, np.array([0.1, 0.2, 0.9, 0.5]), [False, True], categories)
    encoded = encode(np.array([[np.nan, 7], [1000, 1]]))
    assert encoded[0, :2].tolist() == [3, 1]
    assert np.array_equal(encoded[1, 2:], encode(X)[2, 2:])
    assert np.isfinite(encoded).all()
    assert encode.groups == [[0, 1], list(range(2, encoded.shape[1]))]


def test_the_forest_on_real_claims_agrees_with_scikit_learns(ok, start_worker, data):
    """scikit-learn's forest scores 0.181, 64% and 1.178 here (see docs/benchmarks.md)."""
    start_worker()
    ok("load", "survey", data / "nfip/nfip_sample.parquet", "--name", "nfip", "--preset", "nfip")
    homes = ok("dataset", "create", "homes", "--sql", (EXAMPLES / "nfip.sql").read_text())
    assert homes["rows"] == 15_446
    result = ok("study", "run", EXAMPLES / "forest.toml", "--dataset", "homes", "--name", "claims")
    mae, hit_rate, interval = (
        means(result, name) for name in ("mae", "hit_rate", "interval_score")
    )
    assert mae["papers_forest"] == pytest.approx(0.181, abs=0.002)
    assert hit_rate["papers_forest"] == pytest.approx(0.64, abs=0.015)
    assert interval["papers_forest"] == pytest.approx(1.178, abs=0.025)
    assert mae["quantile_forest"] == pytest.approx(0.169, abs=0.003)
    assert hit_rate["quantile_forest"] == pytest.approx(0.91, abs=0.015)
