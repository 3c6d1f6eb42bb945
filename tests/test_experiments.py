"""Planning, transfer between nested regions, and the interval of a comparison."""

import tomllib

import numpy as np
import pytest
from scipy import stats
from shapely import box
from support import geojson, on_earth, survey_at, synthetic_survey

from floodloss.learning import curves
from floodloss.learning.points import PointPredictor
from floodloss.learning.spread import spread_of


@pytest.fixture
def plan(ok, write):
    """What a study would do with a survey."""

    def plan(frame, *arguments):
        ok("load", "survey", write("s.csv", frame.to_csv(index=False)), "--name", "s", "--replace")
        ok("dataset", "create", "d", "--survey", "s", "--replace")
        return "study", "run", *arguments, "--dataset", "d", "--name", "t", "--dry-run"

    return plan


def test_steps_that_a_dataset_cannot_support_are_skipped_with_the_reason(ok, plan):
    frame = synthetic_survey()[["depth_m", "loss_ratio"]].assign(region="Elbe")
    found = ok(*plan(frame, "footprints"))
    skipped = {(skip["experiment"], skip["reason"]): skip["step"] for skip in found["skipped"]}
    assert skipped["selection", "the dataset has no footprints"] == "by_importance"
    assert skipped["benchmarks", "the dataset has no footprints"].startswith("A, B, A_published")
    assert skipped["benchmarks", "the dataset has no extra predictors"] == "BMu"
    assert skipped["transfer", "the dataset has only one region"] == "everything"
    assert found["fits"] == 2 * 100  # BMl and the curve.
    assert ok("jobs", "list") == []


def test_a_study_with_nothing_left_is_refused(refused, plan):
    assert "No step of the study can run" in refused(*plan(synthetic_survey(3), "events"))
    assert "Did you mean 'wall'" in refused(
        *plan(synthetic_survey(), "events", "--group-by", "wal")
    )
    assert "not footprints or events" in refused(*plan(synthetic_survey(), "event"))


def test_events_has_the_published_counts_in_each_group_of_any_column(ok, plan):
    each = 9 * 100 + 2 * 10 + 2 * 10 * (1 + 3) + 8 * 1000 + 9 * 10 + 11
    assert ok(*plan(synthetic_survey(), "events", "--group-by", "wall"))["fits"] == 3 * each


def test_a_built_in_study_prints_as_a_file_that_runs(run, ok, plan, write):
    text = run("study", "show", "footprints").out
    experiments = tomllib.loads(text)["experiments"]
    grid = experiments["importance"]["grid"]
    assert (sum(grid["trees"]), len(grid["mtry"])) == (27_500, 3)
    copy = write("copy.toml", text)
    assert ok(*plan(synthetic_survey(), copy)) == ok(*plan(synthetic_survey(), "footprints"))


def test_transfer_removes_training_rows_from_a_region_that_holds_them(ok, sql, write, start_worker):
    regions = {"Dresden": box(0, 0, 25, 9), "Elbe": box(0, 0, 60, 9), "Danube": box(70, 0, 100, 9)}
    file = write(
        "r.geojson", geojson(*((on_earth(box), {"n": name}) for name, box in regions.items()))
    )
    ok("load", "regions", file, "--name-column", "n")
    ok(
        "load",
        "survey",
        write("s.csv", survey_at(*((x + 0.5, 5) for x in range(100)))),
        "--name",
        "s",
    )
    ok("dataset", "create", "d", "--survey", "s")
    design = (
        'group_by = "region"\nmodels.m.trees = 5\nexperiments.e = {kind="transfer", models=["m"]}'
    )
    start_worker()
    result = ok("study", "run", write("t.toml", design), "--dataset", "d", "--name", "t")
    rows = sql("SELECT trained_on, tested_on, train_rows, test_rows FROM repeat_scores")
    assert {tuple(row.values()) for row in rows} == {
        ("Dresden", "Elbe", 25, 35),
        ("Dresden", "Danube", 25, 30),
        ("Elbe", "Danube", 60, 30),
        ("Danube", "Elbe", 30, 60),
        ("Danube", "Dresden", 30, 25),
    }
    assert [skip["step"] for skip in result["skipped"]] == ["Elbe to Dresden"]
    seen = sql(
        "SELECT count(*) AS rows, count(*) FILTER (WHERE trained_on = ANY(regions)) AS learned"
        " FROM report.predictions JOIN datasets.d ON _row = dataset_row"
    )
    assert seen == [{"rows": 180, "learned": 0}]


def test_a_comparisons_interval_allows_for_the_overlap_of_splits(ok, sql, write, start_worker):
    ok("load", "survey", write("s.csv", synthetic_survey().to_csv(index=False)), "--name", "s")
    ok("dataset", "create", "d", "--survey", "s")
    design = 'models.a.trees = 5\nmodels.b.learner = "curve"\nexperiments.e.splitter.repeats = 12'
    start_worker()
    ok("study", "run", write("t.toml", design), "--dataset", "d", "--name", "t")
    rows = sql("SELECT value FROM repeat_scores WHERE metric = 'mae' ORDER BY model, repeat")
    differences = np.subtract(*np.reshape([row["value"] for row in rows], (2, 12)))
    margin = stats.t.ppf(0.975, 11) * differences.std(ddof=1) * np.sqrt(1 / 12 + 80 / 120)
    [found] = sql("SELECT low, high FROM comparisons WHERE model = 'a' AND metric = 'mae'")
    assert list(found.values()) == pytest.approx(
        differences.mean() + np.array([-margin, margin]), rel=1e-4
    )

    kept = sql(
        "SELECT avg(abs(ratio_p50 - observed)) AS mae FROM predictions"
        " GROUP BY model ORDER BY model"
    )
    assert [row["mae"] for row in kept] == pytest.approx([rows[0]["value"], rows[12]["value"]])


def test_students_t(db):
    degrees = [*range(1, 31), 99, 999]
    found = db.execute("SELECT t_975(df) FROM unnest(%s) AS df", [degrees]).fetchall()
    assert [row["t_975"] for row in found] == pytest.approx(stats.t.ppf(0.975, degrees), abs=1e-3)


@pytest.mark.parametrize(
    ("shape", "rule"),
    [
        ("linear", lambda d: 0.1 + 0.2 * d),
        ("polynomial", lambda d: 0.1 + 0.3 * d - 0.04 * d**2),
        ("sqrt", lambda d: 0.05 + 0.3 * np.sqrt(np.maximum(d, 0))),
        ("power", lambda d: 0.3 * np.maximum(d, 0) ** 0.7),
    ],
)
def test_each_curve_recovers_its_own_rule(shape, rule):
    depth, new = np.linspace(-0.3, 3, 30), np.array([-2, 0, 1.234, 5.9])
    curve = curves.fit(shape, depth, rule(depth))
    assert curve(new) == pytest.approx(rule(new).clip(0, 1), abs=1e-5)


def test_a_curve_through_equal_depths_is_flat():
    curve = curves.fit("polynomial", np.full(4, 2.0), np.array([0.1, 0.2, 0.3, 0.4]))
    assert curve(np.array([0.0, 5.0])) == pytest.approx(0.25)


def test_residuals_give_the_interval():
    residuals = np.linspace(-0.09, 0.09, 19)  # A 20th falls below the least one time in 20.
    learner = PointPredictor(curves.Table((0, 1), (0, 1)), spread_of(residuals))
    forecast = learner.forecast(np.array([[0.5], [0.95]]), np.zeros(2))
    assert [*forecast.p05, *forecast.p50, *forecast.p95] == pytest.approx(
        [0.41, 0.86, 0.5, 0.95, 0.59, 1]
    )
