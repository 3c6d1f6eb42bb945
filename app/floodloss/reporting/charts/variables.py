"""The variables themselves: their correlations, distributions and importance."""

from floodloss.columns import POOL
from floodloss.db import Row
from floodloss.reporting import wording
from floodloss.reporting.charts import marks
from floodloss.reporting.charts.labels import categories, key, titled
from floodloss.reporting.charts.sheet import BLUE, INK, ORANGE, Json, Panel, Views, figure
from floodloss.reporting.privacy import identifies
from floodloss.reporting.results import Experiment, grouped, parts, where

METHODS = {
    "oob": "Rise in out-of-bag squared error when the variable is permuted",
    "permutation": "Rise in held-out squared error when the variable is permuted",
    "alone": "Held-out squared error with all variables, less that with this one alone",
}


def correlations(experiment: Experiment) -> Views:
    results, views = experiment.results, {}
    for part, rows in parts(experiment.rows("report.correlations"), "part").items():
        names = list(grouped(rows, "feature"))
        order = {name: place for place, name in enumerate(names)}
        cells = {
            (row["feature"], row["other"]): row["spearman"]
            for row in rows
            if order[row["feature"]] > order[row["other"]]
        }
        views[wording.part(results, part)] = figure(
            results,
            f"Spearman's rank correlation, {wording.part(results, part)}",
            "Each pair over the rows that have both. A variable that never changes has none.",
            [marks.heat_map(cells, names[1:], names[:-1], marks.scale([1], centre=0), ".2f")],
            marks.cells_height(names[1:]),
        )
    return views


def distributions(experiment: Experiment) -> Views:
    results, rows = experiment.results, experiment.rows("report.distributions")
    groups = list(parts(rows, "part"))
    panels = [
        marks.boxes(wording.variable(results, name), groups, {r["part"]: r for r in own}, [POOL])
        for name, own in grouped(rows, "feature").items()
        if not identifies(results.columns[name])
    ]
    about = (
        "Boxes hold the middle half, whiskers reach the 5th and 95th percentiles, dots are means."
    )
    if len(panels) < len(grouped(rows, "feature")):
        about += " Columns that could identify a household are left out."
    each = 12 if len(groups) <= 8 else 3
    return {
        ", ".join(panel.title for panel in panels[start : start + each]): figure(
            results,
            f"Distributions by {results.group_by}" if len(groups) > 1 else "Distributions",
            about,
            panels[start : start + each],
            marks.rows_height(len(groups)),
            columns=3,
        )
        for start in range(0, len(panels), each)
    }


def importance(experiment: Experiment) -> Views:
    rows = experiment.rows("report.importance", trained_on=POOL)
    return {
        experiment.results.starred(model): _bars(experiment, model, own)
        for model, own in grouped(rows, "model").items()
    }


def importance_by_group(experiment: Experiment) -> Views:
    results, views = experiment.results, {}
    # A variable's error alone is no share of a whole.
    is_share = experiment.settings["method"] != "alone"
    for model, rows in grouped(experiment.rows("report.importance"), "model").items():
        if len(groups := list(parts(rows, "trained_on"))) == 1:
            continue
        names = list(grouped(where(rows, trained_on=groups[0]), "feature"))
        cells = {(r["trained_on"], r["feature"]): r["share" if is_share else "rank"] for r in rows}
        colours = marks.scale(cells.values()) | {"reversescale": not is_share}
        views[results.starred(model)] = figure(
            results,
            f"Importance to {results.starred(model)} in each {results.group_by}",
            "Each variable's share of the positive importance in its row."
            if is_share
            else "Each variable's rank in its row: 1 predicts best alone.",
            [marks.heat_map(cells, groups, names, colours, ".0%" if is_share else "d")],
            marks.cells_height(groups),
            optimistic=results.is_optimistic(model),
        )
    return views


def _bars(experiment: Experiment, model: str, rows: list[Row]) -> Json:
    results, method = experiment.results, experiment.settings["method"]
    names = [row["feature"] for row in rows]
    choice = f"@{experiment.name}.{model}.important"
    is_used = any(choice in settings["features"] for settings in results.models.values())
    chosen = results.choices[choice] if is_used else ()
    over = wording.counted(rows[0]["repeats"], "forest" if method == "oob" else "split")
    about = f"On all rows, over {over}."
    about += " Bars are means, whiskers one standard deviation." * (rows[0]["repeats"] > 1)
    about += " In order of mean rank." * (method == "oob")
    about += " At zero, it alone predicts as well as all together." * (method == "alone")
    about += " Orange: counted as important by the study's rule." * bool(chosen)
    bars = {
        "type": "bar",
        "orientation": "h",
        "y": list(map(key, names)),
        "width": 0.7,
        "x": marks.rounded(row["importance"] for row in rows),
        "error_x": {"array": marks.rounded(row["sd"] or 0 for row in rows)}
        | {"color": INK, "thickness": 1, "width": 2},
        "marker": {"color": [ORANGE if name in chosen else BLUE for name in names]},
        "hovertemplate": "%{y}<br>%{x:.3~g}<extra></extra>",
    }
    return figure(
        results,
        f"Importance of each variable to {results.starred(model)}",
        about,
        [Panel([bars], x=titled(METHODS[method]), y=categories(names, down=True), ideal=0)],
        marks.rows_height(len(names)),
        optimistic=results.is_optimistic(model),
    )
