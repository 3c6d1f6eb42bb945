"""Moving a model to another place: what differs there, and what a local survey gains."""

from floodloss.columns import POOL
from floodloss.db import Row
from floodloss.reporting import wording
from floodloss.reporting.charts import marks
from floodloss.reporting.charts.labels import titled
from floodloss.reporting.charts.sheet import BLUE, MUTED, ORANGE, Json, Panel, Views, figure
from floodloss.reporting.results import Experiment, grouped, parts, where
from floodloss.reporting.wording import METRICS, NOMINAL

SOURCES = {
    "local": ("Trained on the local survey alone", BLUE),
    "recalibrated": ("Trained elsewhere, recalibrated on it", ORANGE),
}


def shifts(experiment: Experiment) -> Views:
    results, views = experiment.results, {}
    rows = experiment.rows("results.shifts")
    names = list(grouped(rows, "feature"))
    for source, own in parts(rows, "trained_on").items():
        targets = list(parts(own, "tested_on"))
        cells = {(row["tested_on"], row["feature"]): row["distance"] for row in own}
        views[f"From {source}"] = figure(
            results,
            f"How each {results.group_by} differs from {source}",
            "The distance between the two distributions of each predictor: 0 if they are the same, "
            "and 1 if they do not overlap. Small groups differ by chance too.",
            [marks.heat_map(cells, targets, names, marks.scale([0, 1]), ".2f")],
            marks.cells_height(targets),
        )
    return views


def learning_curves(experiment: Experiment) -> Views:
    results, model, views = experiment.results, experiment.settings["model"], {}
    found = parts(experiment.rows("results.learning_curves"), "part")
    # The groups come first, as only they show what a model from elsewhere is worth.
    for part, rows in sorted(found.items(), key=lambda pair: pair[0] == POOL):
        sizes = sorted({row["buildings"] for row in rows})
        ticks = {"tickvals": list(range(len(sizes))), "ticktext": [f"{size:,}" for size in sizes]}
        for metric in ("crps", "mae", "hit_rate"):
            lines = [
                _line(own, sizes, metric, *SOURCES[source])
                for source in SOURCES
                if (own := where(rows, source=source))
            ]
            x, y = ticks | titled("Buildings surveyed"), titled(METRICS[metric])
            if metric == "hit_rate":
                dashes = {"color": MUTED, "width": 1, "dash": "4px,3px"}
                lines.append(marks.line([0, len(sizes) - 1], [NOMINAL] * 2, dashes))
            y |= {"tickformat": ".0%"} if metric == "hit_rate" else {"rangemode": "tozero"}
            views[f"{wording.part(results, part)}: {METRICS[metric]}"] = figure(
                results,
                f"Learning curve of {results.starred(model)}, {wording.part(results, part)}",
                f"Means over {wording.counted(rows[0]['repeats'], 'random survey')}. Within each, "
                "all sizes are scored on the same third of the buildings.",
                [Panel(lines, x=x, y=y)],
                320,
                optimistic=results.is_optimistic(model),
            )
    return views


def _line(rows: list[Row], sizes: list[int], metric: str, name: str, colour: str) -> Json:
    x, y = (sizes.index(row["buildings"]) for row in rows), (row[metric] for row in rows)
    line = marks.line(x, y, {"color": colour, "width": 2.5}, name)
    return line | {"mode": "lines+markers", "hoverinfo": "y", "name": name}
