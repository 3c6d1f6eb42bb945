"""What a transfer shows, in words. Its error is only ever set against one on the same records."""

from statistics import fmean

from psycopg import sql

from floodloss.columns import POOL
from floodloss.db import Row
from floodloss.reporting.results import Experiment, Results
from floodloss.reporting.wording import NOMINAL, counted, number

Matrix = dict[tuple[str, str], float]
"""By source and target."""


def matrix(experiment: Experiment, model: str, metric: str) -> Matrix:
    rows = experiment.rows("report.scores", model=model, metric=metric)
    return {_pair(row): row["mean"] for row in rows}


def overlaps(experiment: Experiment) -> set[tuple[str, str]]:
    """The pairs (source, target) that share rows: a group and itself, the pool, nested regions."""
    results = experiment.results
    pairs = {_pair(row) for row in experiment.rows("report.scores")}
    shared = {pair for pair in pairs if POOL in pair or pair[0] == pair[1]}
    nests = results.group_by == "region" and "regions" in results.columns
    column = results.columns.get("regions" if nests else results.group_by)
    if column and column.kind == "list":
        nested = results.with_dataset("report.nested", column=sql.Identifier(column.name))
        shared |= pairs & {(row["one"], row["other"]) for row in nested}
    return shared


def sentence(experiment: Experiment, model: str) -> str:
    results = experiment.results
    name, group = results.starred(model), results.group_by
    mae, hits = matrix(experiment, model, "mae"), matrix(experiment, model, "hit_rate")
    # Where shared rows are not removed, a source that overlaps its target has not been moved.
    stayed = overlaps(experiment) if experiment.settings["shared_rows"] != "remove" else set()
    moves = [pair for pair in mae if POOL not in pair and pair not in stayed]
    if not moves:
        return f"{name} was never tested in a separate {group}, so whether it transfers is unknown."
    coverage = (
        f"After transfer its intervals held {fmean(hits[pair] for pair in moves):.1%} of the "
        f"losses, against a nominal {NOMINAL:.0%}."
    )
    if errors := [(mae[a, b], mae[b, b]) for a, b in moves if (b, b) in mae]:
        records, yardstick = "the same held-out records", f"in the same {group}"
    elif errors := _against_all_rows(experiment, model, set(moves)):
        records, yardstick = "one sample of held-out records", "on a split of all rows"
    else:
        return (
            f"The MAE of {name} averages {number(fmean(mae[pair] for pair in moves))} when it is "
            f"trained in another {group}, over {counted(len(moves), 'pair')}. The study has no "
            f"score on the same records without transfer, so its cost is unknown. {coverage}"
        )
    moved, home = map(fmean, zip(*errors, strict=True))
    return (
        f"On {records}, the MAE of {name} averages {number(moved)} when it is trained in another "
        f"{group}, and {number(home)} when it is trained {yardstick}. It is higher after transfer "
        f"in {sum(a > b for a, b in errors):,} of {counted(len(errors), 'pair')}; no interval "
        f"tests this. {coverage}"
    )


def _against_all_rows(
    experiment: Experiment, model: str, moves: set[tuple[str, str]]
) -> list[tuple[float, float]]:
    results = experiment.results
    if not (compare := _mixed_comparison(results, model)):
        return []
    rows = results.rows(
        "report.same_records",
        model=model,
        point=results.models[model]["point"],
        transfer=experiment.name,
        compare=compare.name,
    )
    return [(row["moved"], row["home"]) for row in rows if _pair(row) in moves]


def _mixed_comparison(results: Results, model: str) -> Experiment | None:
    """One whose splits put rows of each group on both sides. Any other is a transfer itself."""
    for compare in results.experiments("compare"):
        if (
            compare.settings["splitter"]["kind"] in ("random", "kfold")
            and model in compare.models()
        ):
            return compare
    return None


def _pair(row: Row) -> tuple[str, str]:
    return row["trained_on"], row["tested_on"]
