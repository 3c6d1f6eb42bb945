"""Heat maps of a forest's settings, and of transfers between groups."""

from collections.abc import Iterator

from floodloss.reporting import transfer, wording
from floodloss.reporting.charts import marks
from floodloss.reporting.charts.scores import IDEAL, digits
from floodloss.reporting.charts.sheet import Views, figure
from floodloss.reporting.results import Experiment, grouped, parts
from floodloss.reporting.transfer import Matrix
from floodloss.reporting.wording import METRICS

AXES = ("Trained on", "Tested on")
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
    """All models of one score have one colour scale."""
    results, daggers, views = experiment.results, _daggers(experiment), {}
    rows = experiment.rows("report.scores", metric="mae")
    sources, targets = (list(parts(rows, side)) for side in ("trained_on", "tested_on"))
    about = (
        "Compare down a column: targets differ in how hard they are. Sources differ in size too."
    )
    about += f" {SHARED_ROWS[experiment.settings['shared_rows']]}" * bool(daggers)
    for score, matrices, centre, spelling in _matrices(experiment):
        colours = marks.scale((v for cells in matrices.values() for v in cells.values()), centre)
        for model, cells in matrices.items():
            panel = marks.heat_map(cells, sources, targets, colours, spelling, AXES, daggers)
            views[f"{results.starred(model)}: {score}"] = figure(
                results,
                f"Transfer of {results.starred(model)} by {results.group_by}: {score}",
                about,
                [panel],
                marks.cells_height(sources),
                optimistic=results.is_optimistic(model),
            )
    return views


def _matrices(experiment: Experiment) -> Iterator[tuple[str, dict[str, Matrix], float | None, str]]:
    """Each score's name, its matrix for each model, its ideal value and its format."""
    for metric in ("mae", "mbe", "hit_rate"):
        matrices = {
            model: transfer.matrix(experiment, model, metric) for model in experiment.models()
        }
        yield METRICS[metric], matrices, IDEAL.get(metric), digits(metric)
        if metric == "mae":
            costs = {model: cost for model, mae in matrices.items() if (cost := _cost(mae))}
            yield "MAE less that of the target's own model", costs, 0, "+.3f"


def _cost(mae: Matrix) -> Matrix:
    return {(a, b): error - mae[b, b] for (a, b), error in mae.items() if (b, b) in mae}


def _daggers(experiment: Experiment) -> dict[tuple[str, str], str]:
    shared = transfer.overlaps(experiment)
    for target, rows in grouped(experiment.rows("report.scores"), "tested_on").items():
        # A building that two floods hit leaves the target, though the floods share no row.
        whole = max(row["test_rows"] for row in rows)
        shared |= {(row["trained_on"], target) for row in rows if row["test_rows"] < whole}
    return dict.fromkeys(shared, "†")
