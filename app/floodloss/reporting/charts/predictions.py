"""Held-out predictions: against the observed losses, and as curves. No point names its record."""

from itertools import cycle
from typing import TypeVar

from psycopg import sql

from floodloss.columns import POOL
from floodloss.db import Row
from floodloss.reporting import wording
from floodloss.reporting.charts import marks
from floodloss.reporting.charts.labels import titled
from floodloss.reporting.charts.sheet import BLUE, INK, MUTED, ORANGE, Json, Panel, Views, figure
from floodloss.reporting.privacy import identifies
from floodloss.reporting.results import Experiment, grouped, parts

T = TypeVar("T")

MOST_POINTS = 1000  # In a panel.
GROUP_POINTS = 4000  # Of one model, in all groups together.
CURVE_POINTS = 100
COLOURS = (BLUE, ORANGE, "#1b8a5a", "#8e4a9e", INK)
DASHES = ("solid", "9px,4px", "2px,3px", "9px,3px,2px,3px")


def observed(experiment: Experiment) -> Views:
    results, models, views = experiment.results, experiment.models(), {}
    rows = results.rows(
        "report.predictions",
        experiment=experiment.name,
        of_pool=MOST_POINTS,
        of_group=_group_points(experiment),
    )
    columns = 4 if len(models) in (4, 7, 8) else 3
    for part, own in parts(rows, "trained_on").items():
        by_model = grouped(own, "model")
        top = max(max(row["observed"], row["ratio_mean"], row["ratio_p50"]) for row in own) or 1
        span = {"range": [-0.03 * top, 1.03 * top], "nticks": 6}
        diagonal = marks.line([0, top], [0, top], {"color": MUTED, "width": 1, "dash": "4px,3px"})
        panels = []
        for model in models:
            # The prediction that its errors are measured from.
            scored = "ratio_mean" if results.models[model]["point"] == "mean" else "ratio_p50"
            points = _points(by_model[model], "observed", scored)
            x, y = span | titled("Observed loss ratio"), span | titled("Predicted loss ratio")
            panels.append(Panel([points, diagonal], results.starred(model), x, y))
        views[wording.part(results, part)] = figure(
            results,
            f"Observed against predicted, {wording.part(results, part)}",
            f"A sample of {wording.counted(len(by_model[models[0]]), 'held-out record')}. "
            "On the dashed line, the prediction is right.",
            panels,
            {1: 480, 2: 400}.get(len(models), 780 // columns),
            columns,
            optimistic=any(map(results.is_optimistic, models)),
        )
    return views


def curves(experiment: Experiment) -> Views:
    results, views = experiment.results, {}
    for column, models in _curve_models(experiment).items():
        fits = {model: _fit(experiment, model, column) for model in models}
        for part, rows in fits[models[0]].items():
            shown = _spaced(rows, MOST_POINTS if part == POOL else _group_points(experiment))
            traces = [_points(shown, "x", "observed", MUTED)]
            for model, colour, dash in zip(models, cycle(COLOURS), cycle(DASHES)):
                fitted = {row["x"]: row["fitted"] for row in fits[model][part]}
                at = _spaced(list(fitted), CURVE_POINTS)
                style = {"color": colour, "width": 2.5, "dash": dash}
                traces.append(
                    marks.line(at, [fitted[x] for x in at], style, results.starred(model))
                )
            x, y = titled(wording.variable(results, column)), titled("Loss ratio")
            views[f"{wording.part(results, part)}: {column}"] = figure(
                results,
                f"Fitted curves, {wording.part(results, part)}",
                "One split's fit of the mean, not a fit to all rows. Straight lines join its "
                f"predictions for that split's held-out records, {len(shown):,} of which are the "
                "dots.",
                [Panel(traces, x=x, y=y | {"rangemode": "tozero"})],
                380,
                optimistic=any(map(results.is_optimistic, models)),
            )
    return views


def coverage(experiment: Experiment) -> Views:
    results, models, views = experiment.results, experiment.models(), {}
    for column, title in {"depth_m": "depth", "flood_type": "flood type"}.items():
        if column not in results.columns:
            continue
        in_thirds = column == "depth_m"
        rows = results.with_dataset(
            "report.coverage",
            experiment=experiment.name,
            column=sql.Identifier(column),
            in_thirds=in_thirds,
        )
        cells = {
            (wording.span(row["low"], row["high"]) if in_thirds else str(row["low"]), name): rate
            for row in rows
            for name, rate in [(results.starred(row["model"]), row["hit_rate"])]
        }
        if levels := list(dict.fromkeys(level for level, _ in cells)):
            names, colours = list(map(results.starred, models)), marks.scale([0.5], wording.NOMINAL)
            views[f"By {title}"] = figure(
                results,
                f"Hit rate of the 90% interval by {title}, all rows",
                "From a sample of held-out records, with at least "
                f"{min(row['rows'] for row in rows):,} in a cell. Blue intervals are too narrow.",
                [marks.heat_map(cells, levels, names, colours, ".0%")],
                marks.cells_height(levels),
                optimistic=any(map(results.is_optimistic, models)),
            )
    return views


def _curve_models(experiment: Experiment) -> dict[str, list[str]]:
    """By the column that they take. On a shuffled column, predictions form no curve."""
    results = experiment.results
    found: dict[str, list[str]] = {}
    for model in experiment.models():
        settings = results.models[model]
        if settings["learner"] == "curve" and not settings["shuffle"]:
            name, *_ = results.spelled_out(settings["features"])
            if name in results.columns and not identifies(results.columns[name]):
                found.setdefault(name, []).append(model)
    return found


def _fit(experiment: Experiment, model: str, column: str) -> dict[str, list[Row]]:
    rows = experiment.results.with_dataset(
        "report.curve", experiment=experiment.name, model=model, column=sql.Identifier(column)
    )
    return parts(rows, "trained_on")


def _group_points(experiment: Experiment) -> int:
    groups = grouped(experiment.rows("report.scores"), "trained_on")
    return max(min(GROUP_POINTS // max(len(groups) - 1, 1), MOST_POINTS), 50)


def _spaced(items: list[T], most: int) -> list[T]:
    """Evenly through the list, with both of its ends."""
    if len(items) <= most:
        return items
    return [items[place * (len(items) - 1) // (most - 1)] for place in range(most)]


def _points(rows: list[Row], x: str, y: str, colour: str = BLUE) -> Json:
    return {
        "type": "scatter",
        "mode": "markers",
        "hoverinfo": "x+y",
        "x": marks.rounded((row[x] for row in rows), 4),
        "y": marks.rounded((row[y] for row in rows), 4),
        "marker": {"color": colour, "size": 5, "opacity": 0.3 if len(rows) > 200 else 0.6},
    }
