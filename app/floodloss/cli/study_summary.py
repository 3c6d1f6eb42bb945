"""A study's plan and results, for the terminal."""

from statistics import fmean
from typing import Any

from floodloss.cli.output import Row, duration, label, say, table
from floodloss.columns import POOL

SHOWN_METRICS = ("mae", "mbe", "mse", "hit_rate", "qr", "interval_score", "crps")
MOST_GROUPS = 9
MOST_FEATURES = 12
QUICK = "This is a quick run, with fewer trees and splits than the study asks for."


def render_plan(plan: Row) -> None:
    say(f"The dataset has {plan['rows']:,} rows of {plan['buildings']:,} buildings.")
    say(
        f"Expected work: {plan['fits']:,} model fits in {plan['units']:,} units, "
        f"roughly {duration(plan['core_seconds'])} of one core."
    )
    _caveats(plan)


def render_dry_run(plan: Row) -> None:
    render_plan(plan)
    say("This was a dry run: nothing was queued.")


def render(study: Row) -> None:
    about = f"dataset {study['dataset']}, seed {study['seed']}"
    say(f"{study['study']}{label(study)}: {study['status']} ({about})")
    _caveats(study)
    for name, experiment in study["settings"]["experiments"].items():

        def own(part: str, name: str = name) -> list[Row]:
            return [row for row in study[part] if row["experiment"] == name]

        if experiment["kind"] == "transfer":
            _transfer(name, own("scores"))
        else:
            _scores(name, own("scores"))
        _headlines(own("headlines"))
        _importance(name, own("importance"))
        _shifts(name, own("shifts"))
        _learning_curve(name, own("learning_curves"))
        for row in own("tuning"):
            if row["is_best"] and row["trained_on"] == POOL:
                say("", f"{name}: best on all rows are {row['trees']} trees and mtry {row['mtry']}")
    if sets := [row for row in study["choices"] if row["choice"].startswith("@")]:
        say("", *(f"{row['choice']}: {', '.join(row['value'])}" for row in sets if _is_subset(row)))
    if any(score["optimistic"] for score in study["scores"]):
        say("", "* Optimistic: its variables or settings were chosen with all rows in view.")


def _is_subset(choice: Row) -> bool:
    return not choice["choice"].endswith(".ranked")


def _caveats(study: Row) -> None:
    if study["quick"]:
        say(QUICK)
    experiments: dict[tuple[str, str], list[str]] = {}
    for skip in study["skipped"]:
        experiments.setdefault((skip["step"], skip["reason"]), []).append(skip["experiment"])
    for (step, reason), names in experiments.items():
        say(f"Skipped in {', '.join(names)}: {step} ({reason}).")


def _starred(row: Row) -> str:
    return f"{row['model']}{'*' * row['optimistic']}"


def _scores(experiment: str, scores: list[Row]) -> None:
    rows: dict[str, dict[str, Any]] = {}
    for score in scores:
        if score["trained_on"] == POOL and score["metric"] in SHOWN_METRICS:
            row = rows.setdefault(score["model"], {"model": _starred(score)})
            row |= {score["metric"]: round(score["mean"], 4), "splits": score["repeats"]}
    if rows:
        say("", f"{experiment}: means over the splits, on all rows")
        table(
            sorted(rows.values(), key=lambda row: row["mae"]), ["model", *SHOWN_METRICS, "splits"]
        )


def _headlines(pairs: list[Row]) -> None:
    for pair in pairs:
        interval = (
            "" if pair["low"] is None else f" (95%: {pair['low']:+.4f} to {pair['high']:+.4f})"
        )
        say(
            f"  MAE of {pair['model']} less {pair['baseline']}: {pair['difference']:+.4f}{interval}"
        )


def _transfer(experiment: str, scores: list[Row]) -> None:
    matrices: dict[str, dict[str, dict[str, float]]] = {}
    for score in scores:
        if score["metric"] == "mae":
            row = matrices.setdefault(_starred(score), {}).setdefault(score["trained_on"], {})
            row[score["tested_on"]] = round(score["mean"], 4)
    for model, matrix in matrices.items():
        targets = sorted({target for row in matrix.values() for target in row})
        if len(targets) > MOST_GROUPS:
            say("", f"{experiment}: {model} in {len(targets)} groups; see `floodloss report`.")
            continue
        say("", f"{experiment}: MAE of {model}")
        corner = "from ↓ to →"
        table([{corner: source} | dict.fromkeys(targets) | row for source, row in matrix.items()])


def _importance(experiment: str, ranks: list[Row]) -> None:
    for model in dict.fromkeys(row["model"] for row in ranks):
        order = [r["feature"] for r in ranks if (r["model"], r["trained_on"]) == (model, POOL)]
        rest = ", …" if len(order) > MOST_FEATURES else ""
        say("", f"{experiment}, {model}: {', '.join(order[:MOST_FEATURES])}{rest}")


def _shifts(experiment: str, rows: list[Row]) -> None:
    distances: dict[str, list[float]] = {}
    for row in rows:
        distances.setdefault(row["feature"], []).append(row["distance"])
    means = sorted(((fmean(each), name) for name, each in distances.items()), reverse=True)
    if listed := [f"{name} {mean:.2f}" for mean, name in means[:MOST_FEATURES]]:
        say("", f"{experiment}, mean distance between groups: {', '.join(listed)}")


def _learning_curve(experiment: str, rows: list[Row]) -> None:
    if rows:
        say("", f"{experiment}: means by the number of buildings surveyed")
        table(rows, ["part", "source", "buildings", "mae", "hit_rate", "crps"])
