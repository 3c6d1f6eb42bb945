"""Heat maps of a forest's settings, and of transfers between groups."""

from floodloss.reporting import transfer, wording
from floodloss.reporting.charts import marks
from floodloss.reporting.charts.scores import IDEAL, digits
from floodloss.reporting.charts.sheet import Views, figure
from floodloss.reporting.results import Experiment, grouped, parts
from floodloss.reporting.wording import METRICS

SHARED_ROWS = {
    "remove": "† Tested only on the target's buildings that are not in the source. "
    "An empty cell was not run.",
    "out-of-fold": "† Source and target share rows, which are predicted out of fold.",
}


def tuning(experiment: Experiment) -> Views:
    results, model, views = experiment.results, experiment.settings["model"], {}
    for part, rows in parts(experiment.rows("results.tuning"), "trained_on").items():
        grid = {(str(row["mtry"]), str(row["trees"])): row for row in rows}
        mtry, trees = (sorted(set(axis), key=int) for axis in zip(*grid, strict=True))
        cells = {cell: row["oob_mse"] for cell, row in grid.items()}
        best = {cell: " (least)" for cell, row in grid.items() if row["is_best"]}
        titles = ("Columns tried at a node", "Trees")
        views[wording.part(results, part)] = figure(
            results,
            f"Tuning of {results.starred(model)}, {wording.part(results, part)}",
            "Out-of-bag mean squared error. The colours span only this grid, however small its "
            "differences. The least error is optimistic, as it was picked from all of them.",
            [marks.heat_map(cells, mtry, trees, marks.scale(cells.values()), ".4r", titles, best)],
            marks.cells_height(mtry),
            optimistic=results.is_optimistic(model),
        )
    return views


def transfers(experiment: Experiment) -> Views:
    results, shared, views = experiment.results, transfer.overlaps(experiment), {}
    titles = ("Trained on", "Tested on")
    for metric in ("mae", "mbe", "hit_rate"):
        rows = experiment.rows("report.scores", metric=metric)
        sources, targets = list(parts(rows, "trained_on")), parts(rows, "tested_on")
        # Two floods can hit one building, which then leaves the target though no row is shared.
        whole = {name: max(row["test_rows"] for row in own) for name, own in targets.items()}
        colours = marks.scale((row["mean"] for row in rows), IDEAL.get(metric))
        by_model = grouped(rows, "model")
        for model in experiment.models():
            scores = {(row["trained_on"], row["tested_on"]): row for row in by_model[model]}
            cells = {pair: row["mean"] for pair, row in scores.items()}
            daggers = {
                pair: "†"
                for pair, row in scores.items()
                if pair in shared or row["test_rows"] < whole[pair[1]]
            }
            panel = marks.heat_map(
                cells, sources, list(targets), colours, digits(metric), titles, daggers
            )
            views[f"{results.starred(model)}: {METRICS[metric]}"] = figure(
                results,
                f"Transfer of {results.starred(model)} by {results.group_by}: {METRICS[metric]}",
                "Compare down a column: targets differ in how hard they are. Sources differ in "
                f"size too. {SHARED_ROWS[experiment.settings['shared_rows']] * bool(daggers)}",
                [panel],
                marks.cells_height(sources),
                optimistic=results.is_optimistic(model),
            )
    return views
