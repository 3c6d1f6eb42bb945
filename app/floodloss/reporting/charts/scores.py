"""Scores over the splits: of the models compared, and by number of variables."""

from collections.abc import Collection, Mapping

from floodloss.db import Row
from floodloss.reporting import comparison, wording
from floodloss.reporting.charts import marks
from floodloss.reporting.charts.labels import categories, key, plain, titled
from floodloss.reporting.charts.sheet import BLUE, MUTED, Panel, Views, figure
from floodloss.reporting.results import Experiment, grouped, parts, where
from floodloss.reporting.wording import METRICS, NOMINAL

IDEAL = {"mbe": 0, "hit_rate": NOMINAL}
COMPARED = ("mae", "mse", "mbe", "hit_rate", "qr", "interval_score")
SIDES = ("model", "baseline")
LEGEND = "Boxes hold the middle half, whiskers the range, dots the mean; dashes mark the ideal."


def benchmarks(experiment: Experiment) -> Views:
    results, models, views = experiment.results, experiment.models(), {}
    names = {model: results.starred(model) for model in models}
    for part, rows in parts(experiment.rows("report.scores"), "trained_on").items():
        best = min(where(rows, metric="mae"), key=lambda row: row["mean"])
        views[wording.part(results, part)] = figure(
            results,
            f"Scores of each model, {wording.part(results, part)}",
            f"Over {wording.splits(experiment, best['repeats'])}. {LEGEND} "
            "Orange: the lowest mean absolute error, which need not be a clear lead.",
            [_boxes(metric, rows, names, [best["model"]]) for metric in COMPARED],
            marks.rows_height(len(models)),
            columns=3,
            optimistic=any(map(results.is_optimistic, models)),
        )
    return views


def differences(experiment: Experiment) -> Views:
    results = experiment.results
    pairs = {
        " − ".join(results.starred(pair[side]) for side in SIDES): pair
        for pair in comparison.headlines(experiment)
        if pair["low"] is not None
    }
    if not pairs:
        return {}
    traces = [
        {"type": "scatter", "mode": "markers", "x": [pair["difference"]], "y": [key(name)]}
        | {"marker": {"size": 9, "color": BLUE if comparison.is_clear(pair) else MUTED}}
        | {"error_x": {"array": [pair["high"] - pair["difference"]], "thickness": 1.5}}
        | {"hovertemplate": "%{y}<br>%{x:+.2~g}<extra></extra>"}
        for name, pair in pairs.items()
    ]
    # Shortened as a whole, a label could lose its minus sign.
    ticks = [
        " − ".join(
            plain(pair[side], 24) + "*" * results.is_optimistic(pair[side]) for side in SIDES
        )
        for pair in pairs.values()
    ]
    y = categories(list(pairs), down=True) | {"ticktext": ticks}
    x = titled("Difference in mean absolute error (below zero, the first model errs less)")
    return {
        "all rows": figure(
            results,
            "Paired differences, all rows",
            "With 95% intervals that allow for the overlap between splits. "
            "Blue: the interval excludes zero. Grey: it does not.",
            [Panel(traces, x=x, y=y, ideal=0)],
            marks.rows_height(len(pairs)) + 20,
            optimistic=any(
                results.is_optimistic(pair[side]) for pair in pairs.values() for side in SIDES
            ),
        )
    }


def by_group(experiment: Experiment) -> Views:
    results, rows = experiment.results, experiment.rows("report.scores")
    models, groups, views = experiment.models(), list(parts(rows, "trained_on")), {}
    for metric in ("mae", "mbe", "hit_rate") if len(groups) > 1 else ():
        own = where(rows, metric=metric)
        cells = {(row["trained_on"], results.starred(row["model"])): row["mean"] for row in own}
        colours = marks.scale(cells.values(), IDEAL.get(metric))
        names = list(map(results.starred, models))
        views[METRICS[metric]] = figure(
            results,
            f"{METRICS[metric]} in each {results.group_by}",
            "Means over the splits. Each model is trained and tested within the row's group, "
            "so compare along a row.",
            [marks.heat_map(cells, groups, names, colours, digits(metric))],
            marks.cells_height(groups),
            optimistic=any(map(results.is_optimistic, models)),
        )
    return views


def selection(experiment: Experiment) -> Views:
    results, tried = experiment.results, experiment.rows("report.selections")
    if not tried:
        return {}
    rows = experiment.rows("report.scores")
    names = {row["model"]: f"{row['size']}: + {row['features'][-1]}" for row in tried}
    names[tried[0]["model"]] = f"{tried[0]['size']}: {', '.join(tried[0]['features'])}"
    has_relative = len(grouped(rows, "metric").get("interval_score_relative", ())) == len(tried)
    reliability = "interval_score_relative" if has_relative else "interval_score"
    precise, reliable = (
        len(results.choices[f"@{experiment.name}.{kind}"]) for kind in ("precise", "reliable")
    )
    chosen = {"mae": precise, reliability: reliable}
    panels = [
        _boxes(metric, rows, names, [row["model"] for row in where(tried, size=chosen.get(metric))])
        for metric in ("mae", reliability, "mbe", "hit_rate")
    ]
    about = (
        f"Each row adds a variable. Over {wording.splits(experiment, rows[0]['repeats'])}. "
        f"{LEGEND} Orange: the most precise model, with {wording.counted(precise, 'variable')}, "
        f"and the most reliable, with {reliable}."
    )
    title, height = "Scores by number of variables*", marks.rows_height(len(names))
    return {"all rows": figure(results, title, about, panels, height, columns=2, optimistic=True)}


def digits(metric: str) -> str:
    return ".0%" if metric == "hit_rate" else ".3f"


def _boxes(
    metric: str, rows: list[Row], names: Mapping[str, str], marked: Collection[str]
) -> Panel:
    own = {names[row["model"]]: row for row in where(rows, metric=metric)}
    highlights = [names[model] for model in marked]
    return marks.boxes(METRICS[metric], list(names.values()), own, highlights, IDEAL.get(metric))
