"""What a study's page shows for each kind of experiment."""

from collections.abc import Callable

from floodloss.columns import POOL
from floodloss.reporting import comparison, surveying, transfer
from floodloss.reporting.charts import grids, places, predictions, scores, variables
from floodloss.reporting.charts.sheet import Views
from floodloss.reporting.page import Section
from floodloss.reporting.results import Experiment, where
from floodloss.reporting.wording import METRICS, number

KINDS: dict[str, tuple[str, list[Callable[[Experiment], Views]]]] = {
    "describe": ("Distributions", [variables.distributions]),
    "correlate": ("Correlations", [variables.correlations]),
    "tune": ("Tuning", [grids.tuning]),
    "rank": ("Importance", [variables.importance, variables.importance_by_group]),
    "select": ("Number of variables", [scores.selection]),
    "compare": (
        "Comparison",
        [
            scores.benchmarks,
            scores.differences,
            scores.by_group,
            predictions.coverage,
            predictions.observed,
            predictions.curves,
        ],
    ),
    "transfer": ("Transfer", [grids.transfers]),
    "shift": ("Shift", [places.shifts]),
    "learning-curve": ("Learning curve", [places.learning_curves]),
}


def section(experiment: Experiment) -> Section:
    kind = experiment.settings["kind"]
    title, charts = KINDS[kind]
    figures = [views for chart in charts if (views := chart(experiment))]
    skipped = where(experiment.results.study["skipped"], experiment=experiment.name)
    sentences, table = [], []
    if kind == "compare":
        sentences, table = comparison.sentences(experiment), _means(experiment)
    elif kind == "transfer":
        sentences = [transfer.sentence(experiment, model) for model in experiment.models()]
    elif kind == "shift":
        sentences = surveying.differences(experiment)
    elif kind == "learning-curve":
        sentences = surveying.enough(experiment)
    results = experiment.results
    optimistic = kind in ("compare", "transfer") and any(
        map(results.is_optimistic, experiment.models())
    )
    notes = results.caveats(optimistic)
    return Section(title, figures, experiment.name, sentences, table, notes, skipped)


def _means(experiment: Experiment) -> list[dict[str, str]]:
    table = []
    for model in (score["model"] for score in comparison.ranking(experiment)):
        rows = experiment.rows("report.scores", model=model, trained_on=POOL)
        means = {row["metric"]: number(row["mean"]) for row in rows}
        cells = {title: means.get(metric, "–") for metric, title in METRICS.items()}
        table.append({"Model": experiment.results.starred(model)} | cells)
    return table
