import json
import re
import tomllib
from html.parser import HTMLParser

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest
from support import synthetic_survey

from floodloss.reporting import page as report_page
from floodloss.studies.design import Design

PLANTED = """
group_by = "region"

[models]
full = { trees = 20, mtry = 3 }
dealt = { trees = 20, shuffle = ["wall"] }
root = { learner = "curve" }
twin = { learner = "curve" }
shapes = { features = ["@measures"] }
few = { trees = 20, features = ["@sizes.precise"] }

[experiments]
rho = { kind = "correlate" }
spread = { kind = "describe", by_group = true }
grid = { kind = "tune", model = "full", grid = { trees = [5, 20], mtry = [1, 3] } }
weight = { kind = "rank", models = ["full"], method = "oob", by_group = true }
sizes = { kind = "select", model = "full", fewest = 1, splitter = { repeats = 3 } }
small = { models = ["few"], splitter = { repeats = 1 } }
folded = { kind = "transfer", models = ["root", "full"], shared_rows = "out-of-fold", folds = 3 }
removed = { kind = "transfer", models = ["root"] }
unknown = { kind = "transfer", models = ["few"], pairs = [["coast", "hills"]] }

[experiments.race]
models = ["root", "twin", "dealt", "full"]
headline = [["full", "dealt"], ["root", "full"], ["root", "twin"], ["shapes", "root"]]
by_group = true
splitter = { repeats = 8 }
""".replace("{ repeats", '{ kind = "random", repeats')

HOSTILE = "</script><img src=x onerror=alert(1)>"
PLACES = f"""
description = "{HOSTILE}"
group_by = "region"

[models]
"<b>one</b>" = {{ learner = "curve", point = "mean" }}
two = {{ learner = "curve", point = "mean" }}
north = {{ learner = "curve", point = "mean", features = ["lat"] }}

[experiments]
spread = {{ kind = "describe", features = ["depth_m", "lon", "lat"], by_group = true }}
tie = {{ splitter = {{ kind = "kfold", folds = 4 }}, by_group = true }}
once = {{ splitter = {{ kind = "random", repeats = 1 }} }}

[experiments.nested]
kind = "transfer"
models = ["two"]
pooled = true
shared_rows = "out-of-fold"
folds = 2
"""
CURVE = '[models.root]\nlearner = "curve"\n[experiments.race]\n'


class Page(HTMLParser):
    """A report's elements, its words, and each view of each figure by experiment and title."""

    def __init__(self, path):
        super().__init__()
        self.tags, self.words, self.figures, self.data = [], {}, {}, ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, text):
        if not text.strip():
            return
        tag, attributes = self.tags[-1]
        if attributes.get("type") == "application/json":
            self.data += text
            owner = next(a for t, a in reversed(self.tags) if t == "figure")["data-name"].split()[1]
            for view in json.loads(text):
                title = re.sub("</?b>", "", view["layout"]["annotations"][0]["text"])
                self.figures[owner, title] = view
        elif tag not in ("script", "style"):
            self.data += text
            self.words.setdefault(tag, []).append(text.strip())

    def sentence(self, pattern):
        return next(match for line in self.words["li"] if (match := re.search(pattern, line)))


def cells(view):
    [trace] = view["data"]
    return {
        (y.strip(), x.strip()): (z, mark)
        for y, values, marks in zip(trace["y"], trace["z"], trace["text"], strict=True)
        for x, z, mark in zip(trace["x"], values, marks, strict=True)
        if z is not None
    }


def notes(view):
    return " ".join(note["text"] for note in view["layout"]["annotations"]).replace("<br>", " ")


def survey_of(**regions):
    """Each region's losses are raised by its number."""
    frames = [
        synthetic_survey(120, seed).eval(f"loss_ratio = loss_ratio + {shift}").assign(region=name)
        for seed, (name, shift) in enumerate(regions.items())
    ]
    return pd.concat(frames, ignore_index=True)


@pytest.fixture
def load(ok, write):
    def load(survey, *options):
        ok("load", "survey", write("s.csv", survey.to_csv(index=False)), "--name", "s", *options)
        ok("dataset", "create", "d", "--survey", "s")

    return load


@pytest.fixture
def study(ok, write):
    def study(name, text, *options, dataset="d"):
        file = write("study.toml", text)
        return ok("study", "run", file, "--dataset", dataset, "--name", name, *options)

    return study


def test_the_sentences_and_figures_show_what_was_planted(
    load, study, start_worker, ok, sql, tmp_path
):
    start_worker()
    load(survey_of(hills=0, coast=0.15), "--synthetic")
    stored = study("planted", PLANTED, "--quick", "--seed", 7)
    written = ok("report", "planted", "-o", tmp_path / "r.html")
    page = Page(tmp_path / "r.html")
    scores = {
        (s["experiment"], s["model"], s["trained_on"], s["tested_on"], s["metric"]): s["mean"]
        for s in stored["scores"]
    }

    # The wall doubles the loss, so only the model that sees it can be best.
    best, gain, loss, tie, lost, coverage, moved = written["findings"]
    assert page.words["li"][:7] == written["findings"]
    mae, dealt = (scores["race", model, "all", "all", "mae"] for model in ("full", "dealt"))
    assert best.startswith(
        f"Of 4 models, full has the lowest mean absolute error (MAE): {mae:.3f}"[:-1]
    )
    assert best.endswith(
        "over 8 random splits with 40% held out. No other model matches it at the 95% level."
    )
    assert gain.startswith(f"full errs {1 - mae / dealt:.0%} less than dealt (wall shuffled): −")
    assert re.match(r"root errs \d+% more than full: \+.* interval \+\S+ to \+", loss)
    assert tie.startswith("root and twin show no clear difference")
    assert lost == "Skipped models leave no comparison of shapes with root."
    assert f"full held {scores['race', 'full', 'all', 'all', 'hit_rate']:.1%}" in coverage
    assert "nominal 90%" in coverage

    # The coast's losses are 0.15 higher, which a model from the hills cannot know.
    pattern = r"MAE of full averages (\S+) when it is trained in another region, and (\S+) when"
    away, home = map(float, re.search(pattern, moved).groups())
    assert (away, home) == (pytest.approx(0.15, abs=0.02), pytest.approx(0.03, abs=0.01))
    assert "higher after transfer in 2 of 2 pairs" in moved
    bias = cells(
        page.figures["folded", "Transfer of full by region: Mean bias (predicted − observed)"]
    )
    assert bias["hills", "coast"] == (pytest.approx(-0.15, abs=0.02), "")
    assert bias["hills", "hills"] == (pytest.approx(0, abs=0.02), "†")
    away, mixed = map(
        float, page.sentence(r"root averages (\S+) .* and (\S+) .* split of all").groups()
    )
    assert away > mixed > 2 * home
    assert page.sentence(r"few\* averages .* 1 of 1 pair;")
    assert page.sentence(r"few\*, the only model scored")

    [bars] = page.figures["weight", "Importance of each variable to full"]["data"]
    assert bars["y"][-1].strip() == "noise"
    assert bars["x"] == sorted(bars["x"], reverse=True)
    rho = cells(page.figures["rho", "Spearman's rank correlation, all rows"])
    assert rho["depth_m", "loss_ratio"][0] > 0.5 > 0.2 > abs(rho["noise", "loss_ratio"][0])
    grid = cells(page.figures["grid", "Tuning of full, all rows"])
    assert min(grid.values())[1] == " (least)"
    boxes = page.figures["spread", "Distributions by region"]["data"][0]
    medians = dict(zip(map(str.strip, boxes["y"]), boxes["median"], strict=True))
    assert medians["coast"] - medians["hills"] == pytest.approx(0.15, abs=0.05)

    # One split's curve is exactly a + b·√depth, and near the rule: 0.3·√depth in the hills.
    curve = page.figures["race", "Fitted curves, region hills"]["data"][1]
    line, [residue], *_ = np.polyfit(np.sqrt(curve["x"]), curve["y"], 1, full=True)
    assert (line[0], residue) == (pytest.approx(0.3, abs=0.08), pytest.approx(0, abs=1e-6))
    points = page.figures["race", "Observed against predicted, all rows"]["data"][-2]
    [first] = sql(
        "SELECT value FROM report.repeat_scores "
        "WHERE (experiment, model, trained_on, repeat, metric) = ('race', 'full', 'all', 0, 'mae')"
    )
    error = np.abs(np.subtract(points["x"], points["y"])).mean()
    assert error == pytest.approx(first["value"], abs=1e-4)

    # Each figure is saved without the page, so it carries its own warnings and source.
    for (experiment, title), view in page.figures.items():
        assert "Synthetic data" in notes(view)
        assert "Quick run" in notes(view)
        assert f"({stored['dataset_hash'][:12]}) · seed 7" in notes(view)
        assert ("* Optimistic" in notes(view)) == (experiment in ("sizes", "small", "unknown")), (
            title
        )
    for view in {title[:12]: view for (_, title), view in page.figures.items()}.values():
        go.Figure(view)  # Plotly refuses a setting that it does not know.
    assert "shapes: the dataset has no footprints." in page.words["b"]
    assert stored["dataset_hash"] in page.words["dd"]
    assert Design.of(**tomllib.loads(page.words["pre"][0])) == Design.of(**stored["settings"])


def test_names_stay_text_and_households_stay_out(load, study, start_worker, ok, refused, tmp_path):
    start_worker()
    survey = survey_of(basin=0, town=0, other=0.1).replace("other", HOSTILE)
    random = np.random.default_rng(0)
    survey["record_id"] = [f"household-{number}" for number in survey.index]
    survey["lon"], survey["lat"] = random.uniform([[123], [47]], [[124], [48]], (2, len(survey)))
    load(survey)
    nested = (
        "SELECT record_id, lon, lat, depth_m, loss_ratio, region, CASE region WHEN 'town' THEN "
        "ARRAY['basin', 'town'] ELSE ARRAY[region] END AS regions FROM datasets.d "
        "WHERE record_id <> 'household-0'"
    )
    ok("dataset", "create", "n", "--sql", nested, "--features", "depth_m,lon,lat")
    study("places", PLACES, dataset="n")
    written = ok("report", "places", "-o", tmp_path / "r.html")
    page = Page(tmp_path / "r.html")

    assert "household-" not in page.data
    assert not re.search(r"[\[,](123|47)\.\d", page.data)
    assert "could identify a household" in notes(page.figures["spread", "Distributions by region"])

    assert HOSTILE in page.words["p"]
    assert "img" not in dict(page.tags)
    links = [a[key] for _, a in page.tags for key in ("src", "href") if key in a]
    assert all(link.startswith(("#", "data:")) for link in links)
    labels = json.dumps(list(page.figures.values()))
    assert "&lt;img" in labels
    assert "&lt;b&gt;one" in labels
    assert not re.search("<img|<b>one", labels)

    assert "<b>one</b> has the lowest" in written["findings"][0]
    assert written["findings"][0].endswith("It cannot be told apart from two at the 95% level.")
    assert page.sentence("over 1 random split .* no model can be called better")
    assert not any(" errs " in line for line in page.words["li"])
    assert written["caveats"] == []
    assert not re.search("Synthetic|Quick run|Optimistic", page.data)

    # Of 16 pairs, those with the pool, of a region with itself, or of basin and town move nothing.
    assert "of 4 pairs" in written["findings"][-1]
    matrix = cells(page.figures["nested", "Transfer of two by region: Mean absolute error"])
    assert [mark for _, mark in matrix.values()].count("") == 4
    assert matrix["basin", "town"][1] == "†"

    study("by-position", CURVE, "--group-by", "lat", "--quick")
    assert "identify households" in refused("report", "by-position", "-o", tmp_path / "x.html")


def test_a_report_is_written_whole_or_not_at_all(
    load, study, start_worker, ok, run, refused, write, monkeypatch
):
    load(synthetic_survey())
    file = write("r.html", "earlier")
    job = study("plain", CURVE, "--quick", "--detach")["job_id"]
    assert f"floodloss jobs wait {job}" in refused("report", "plain", "-o", file)
    start_worker()
    ok("jobs", "wait", job)
    assert "Did you mean 'plain'?" in refused("report", "plane", "-o", file)
    assert "must end in .html" in refused("report", "plain", "-o", file.with_suffix(".pdf"))
    assert "no folder" in refused("report", "plain", "-o", file.parent / "missing" / "r.html")

    with monkeypatch.context() as patch:
        patch.setattr(report_page, "get_plotlyjs", lambda: "\ud800")  # Fails once the file is open.
        with pytest.raises(UnicodeEncodeError):
            run("report", "plain", "-o", file)
    assert file.read_text() == "earlier"
    assert {path.name for path in file.parent.iterdir()} == {"r.html", "s.csv", "study.toml"}

    printed = run("report", "plain", "-o", file).out
    assert "No transfer from one event to another ran." in printed
    assert "Quick run" in printed
    assert ("race", "Fitted curves, all rows") in Page(file).figures
