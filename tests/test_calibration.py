"""Intervals, recalibration, totals and applicability, on synthetic floods with a known rule."""

import numpy as np
import pandas as pd
import pytest
from support import synthetic_floods

from floodloss.columns import MEASURES, STANDARD, Column
from floodloss.datasets.store import Dataset
from floodloss.errors import BadInput
from floodloss.learning.applicability import Area
from floodloss.learning.calibration import Margins
from floodloss.learning.recalibration import Shift
from floodloss.learning.scores import score
from floodloss.learning.spread import GRID, Spread
from floodloss.learning.totals import SharedError
from floodloss.models import tabulated
from floodloss.studies.experiments.shift import difference
from floodloss.studies.learners.calibrated import CalibratedModel
from floodloss.studies.learners.curve import CurveModel
from floodloss.studies.learners.forest import ForestModel
from floodloss.studies.sample import sample_of

WALL = Column(name="wall", kind="category", role="predictor")


def sampled(frame, **columns):
    return sample_of(Dataset({name: STANDARD.get(name, WALL) for name in frame} | columns, frame))


def trained(frame, rows, base="forest", **columns):
    """A model that has learned from the frame's first rows."""
    sample = sampled(frame, **columns)
    features = ("depth_m",) if base == "curve" else ("depth_m", "wall")
    return CalibratedModel(features=features, base=base, trees=50).train(sample, np.arange(rows), 1)


def scored(model, rows):
    return score(model.y[rows], model.forecast(rows))


@pytest.mark.parametrize("base", ["forest", "xgboost", "curve"])
def test_intervals_from_200_rows_hold_nine_losses_in_ten(base):
    rates = [
        scored(trained(synthetic_floods([1], 1200, seed), 200, base), np.arange(200, 1200)).hit_rate
        for seed in range(12)
    ]
    assert 0.88 < np.mean(rates) < 0.93


def test_many_losses_of_nothing_are_held_too():
    frame = synthetic_floods([1], 2400)
    frame.loc[np.random.default_rng(1).random(2400) < 0.4, "loss_ratio"] = 0
    assert 0.9 < scored(trained(frame, 400), np.arange(400, 2400)).hit_rate < 0.98


def test_a_new_event_gets_wider_intervals_which_hold():
    as_new, as_seen = [], []
    for seed in range(12):
        factors = np.random.default_rng(seed).lognormal(0, 0.35, 44)
        model, rows = trained(synthetic_floods(factors, 60, seed), 4 * 60), np.arange(240, 44 * 60)
        assert model.is_new.tolist() == [False] * 240 + [True] * 2400
        as_new.append(scored(model, rows).hit_rate)
        unwidened = model.calibrated.spread(model.X[rows], False).forecast(model.y[rows])
        as_seen.append(score(model.y[rows], unwidened).hit_rate)
    assert np.mean(as_seen) < 0.85 < np.mean(as_new) < 0.97


def test_margins_by_hand():
    spread = Spread(np.full(39, 0.48), np.tile(0.4 + 0.2 * GRID, (39, 1)))  # P5 0.41, P95 0.59.
    observed = np.linspace(0.31, 0.69, 39)  # The 38th from each end leaves 2 of 40 gaps outside.
    margins = Margins.fit(spread, observed)
    assert (margins.below, margins.above) == pytest.approx((0.09 / 0.5, 0.09 / 0.5))


def test_recalibration_follows_strong_evidence_and_shrinks_thin_evidence():
    model = trained(synthetic_floods([1, 1.8], 600), 600)
    local, rows = np.arange(600, 650), np.arange(650, 1200)
    spread = model.calibrated.recalibrated(model.X[local], model.y[local]).spread(
        model.X[rows], True
    )
    after = score(model.y[rows], spread.forecast(model.y[rows]))
    assert after.mae < scored(model, rows).mae / 2
    assert 0.85 < after.hit_rate < 0.96
    assert spread.mean.mean() == pytest.approx(model.y[rows].mean(), rel=0.06)

    def mean_after(n):
        wide = Spread(np.full(n, 0.4), np.tile(0.8 * GRID, (n, 1)))
        return Shift.fit(wide, np.resize([0.3, 0.9, 0.6, 0.45, 0.75], n))(wide).mean[0]

    assert 0.4 < mean_after(5) < mean_after(20) < mean_after(500) == pytest.approx(0.6, abs=0.01)
    assert mean_after(5) < 0.55


@pytest.mark.parametrize("original", ["table", "curve"])
def test_recalibration_reaches_losses_that_are_a_tenth_of_the_models(original):
    frame = synthetic_floods([3, 0.3], 1000)
    frame["loss_ratio"] *= np.random.default_rng(1).lognormal(-0.3, 0.7, 2000)
    frame["loss_ratio"] = frame["loss_ratio"].clip(0, 1)
    X, y = frame[["depth_m"]].to_numpy()[1000:], frame["loss_ratio"].to_numpy()[1000:]
    jrc = tabulated.jrc("jrc-europe").core
    core = jrc if original == "table" else trained(frame, 1000, "curve").calibrated
    spread = core.recalibrated(X[:100], y[:100]).spread(X[100:], True)
    assert spread.mean.mean() == pytest.approx(y[:100].mean(), rel=0.15)
    assert 0.83 < score(y[100:], spread.forecast(y[100:])).hit_rate < 0.96


def test_recalibration_widens_a_model_that_is_far_too_sure():
    losses = np.random.default_rng(0).uniform(0.1, 0.5, 1100)
    sure = [Spread(np.full(n, 0.3), np.tile(0.28 + 0.04 * GRID, (n, 1))) for n in (100, 1000)]
    spread = Shift.fit(sure[0], losses[:100])(sure[1])
    assert 0.85 < score(losses[100:], spread.forecast(losses[100:])).hit_rate < 0.96


@pytest.mark.parametrize("events", [3, 20])
def test_the_interval_of_a_total_holds_nine_floods_in_ten(events):
    random, held = np.random.default_rng(0), []
    for _ in range(400):
        factors = random.normal(0, 0.3, events + 1)
        errors = (factors[1:] - factors[1:].mean()) * events / (events - 1)
        low, high = SharedError(tuple(errors), (1e-4,) * events).interval(1, 1e-4, np.inf)
        held.append(low <= np.exp(factors[0] - factors[1:].mean()) <= high)
    assert 0.87 < np.mean(held) < 0.98


def test_two_floods_that_agree_do_not_make_a_total_certain():
    low, high = SharedError((0.0, 0.0), (0.002, 0.002)).interval(100, 0, 120)
    assert (low < 70, high) == (True, 120)


def test_applicability_follows_distance_in_what_matters():
    random = np.random.default_rng(0)
    feet = random.integers(0, 8, 500) * 0.3048
    X = np.column_stack([feet, random.random(500), random.random(500), random.integers(0, 2, 500)])
    area = Area.fit(
        X, [False, False, False, True], np.array([1, 0.2, -0.1, 0.1]), np.arange(500), 0
    )
    rows = {
        (feet[0], X[0, 1], 0.5, X[0, 3]): True,
        (feet[0] + 0.1, X[0, 1], 0.5, X[0, 3]): True,  # Between two coded depths.
        (feet[0], X[0, 1], 1000, X[0, 3]): True,  # Far out in what does not matter.
        (4, X[0, 1], 0.5, X[0, 3]): False,
        (feet[0], 2, 0.5, X[0, 3]): False,
        (feet[0], X[0, 1], 0.5, 2): False,  # A new level.
        (feet[0], X[0, 1], np.nan, X[0, 3]): False,
    }
    assert area.judge(np.array(list(rows)))[1].tolist() == list(rows.values())
    assert 0 < area.flagged_in_training < 0.15


def test_the_applicability_index_by_hand_and_without_duplicates():
    X = np.repeat([0.0, 1, 3], 20)[:, None]  # The mean distance is 2, and the nearest are 1, 1, 2.
    area = Area.fit(X, [False], np.ones(1), np.arange(60), 0)
    index, applicable = area.judge(np.array([[5.0], [5.2]]))
    assert (area.threshold, *index) == pytest.approx((1, 1, 1.1))
    assert applicable.tolist() == [True, False]


def test_the_shift_of_a_category_by_hand():
    found = difference(np.array([0, 0, 1, 1.0]), np.array([0, 2, 2, np.nan]), is_nominal=True)
    assert found == {"distance": 0.75, "outside": 0.75}


def test_a_study_says_what_differs_and_how_many_to_survey(ok, write, sql, start_worker, tmp_path):
    start_worker()
    frame = synthetic_floods([1, 1.8], 150)
    frame = pd.concat([frame[:150], frame[150:].query("depth_m > 1")])
    ok("load", "survey", write("s.csv", frame.to_csv(index=False)), "--name", "s", "--synthetic")
    ok("dataset", "create", "d", "--survey", "s")
    design = """
        models.m = { learner = "calibrated", trees = 30 }
        experiments.shift = { kind = "shift" }
        [experiments.size]
        kind = "learning-curve"
        model = "m"
        sizes = [10, 50, 1000]
        repeats = 4
        groups = ["flood 1"]
    """
    ok("study", "run", write("t.toml", design), "--dataset", "d", "--name", "t")
    shifts = sql("SELECT * FROM shifts WHERE trained_on = 'flood 1' ORDER BY distance DESC")
    assert [row["feature"] for row in shifts] == ["depth_m", "wall"]
    assert shifts[0]["outside"] == pytest.approx(0.31, abs=0.08)
    mae = {(row["source"], row["buildings"]): row["mae"] for row in sql("TABLE learning_curves")}
    assert len(mae) == 5
    assert mae["recalibrated", 10] < min(mae["recalibrated", 0], mae["local", 10])
    assert mae["local", 50] < mae["local", 10]
    findings = ok("report", "t", "-o", tmp_path / "t.html")["findings"]
    assert "buildings and a recalibrated model" in findings[-1]


def test_a_damage_grade_is_a_copy_of_the_loss():
    frame = synthetic_floods([3], 100)
    steps = (frame["loss_ratio"] * 4).round()
    grades = steps.map(dict(enumerate(["none", "slight", "heavy", "grave", "total"])))
    frame = frame.assign(loss_ratio=steps / 4, grade=grades, same="a", own=frame.index.map(str))
    for innocent in ("wall", "same", "own"):
        sampled(frame).refuse_leak(innocent)
    with pytest.raises(BadInput, match="'grade' is nearly a copy"):
        sampled(frame).refuse_leak("grade")


def test_a_change_in_what_was_constant_is_not_applicable():
    X = np.column_stack([np.linspace(0, 3, 50), np.zeros(50)])
    area = Area.fit(X, [False, False], np.array([1.0, 0]), np.arange(50), 0)
    assert area.judge(np.array([[1.0, 0], [1.0, 1]]))[1].tolist() == [True, False]


def test_a_curve_is_not_bent_by_rows_without_a_depth():
    frame = synthetic_floods([1], 100).assign(loss_ratio=lambda f: 0.2 * np.sqrt(f["depth_m"]))
    frame.loc[:39, ["depth_m", "loss_ratio"]] = np.nan, 0.9
    model = trained(frame, 100, "curve")
    assert model.fitted.predict(np.array([[1.0], [4.0]])) == pytest.approx([0.2, 0.4])


def test_events_may_be_numbered_with_fractions():
    frame = synthetic_floods([1, 2], 30).assign(event=np.repeat([2002.1, 2002.8], 30))
    model = trained(frame, 60, "curve", event=Column(name="event", kind="number", role="group"))
    assert model.shared_error.errors == pytest.approx((-np.log(2), np.log(2)), abs=0.2)


def test_on_skewed_losses_a_forest_of_noise_does_not_beat_the_curve():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.random((3000, 4)), columns=["depth_m", *MEASURES[:3]])
    losses = 0.07 * np.sqrt(frame["depth_m"]) * random.lognormal(0, 1.2, 3000)
    sample = sampled(frame.assign(loss_ratio=losses.clip(0, 1)))

    def error(model):
        return scored(model.train(sample, np.arange(1000), 1), np.arange(1000, 3000)).mae

    forest = error(ForestModel(features=tuple(frame), trees=100))
    curve = CurveModel(learner="curve")
    assert error(curve) < forest < error(curve.model_copy(update={"point": "mean"}))
