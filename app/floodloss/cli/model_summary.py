"""A model and its predictions, for the terminal."""

from floodloss.cli.output import Row, label, notes, say, table

MOST_TOTALS = 10


def render(model: Row) -> None:
    settings = "".join(f", {name} {value}" for name, value in model["settings"].items())
    say(f"{model['name']}{label(model)}: {model['learner']}{settings}")
    if model["dataset"]:
        origin = f"dataset {model['dataset']} ({model['dataset_hash'][:12]})"
        say(f"Learned from {model['rows']:,} rows of {origin}, with seed {model['seed']}.")
    for step in model["recalibrations"]:
        origin = f"dataset {step['dataset']} ({step['dataset_hash'][:12]})"
        say(f"Recalibrated on {step['rows']:,} rows of {origin}.")
    if model["source"]:
        say(f"Source: {model['source']}")
    say("")
    table([_predictor(each) for each in model["predictors"]])
    if scores := [score for score in model["scores"] if not score["by"]]:
        say("", "Held out:")
        table([_score(model, score) for score in scores])
    say("", *model["findings"])


def render_predictions(summary: Row) -> None:
    if "file" in summary:
        say(f"Wrote {summary['rows']:,} rows to {summary['file']}{label(summary)}.")
    else:
        table(summary["predictions"])
        say("", f"{summary['rows']:,} rows{label(summary)}.")
    flagged = summary["flagged_in_training"]
    usual = "" if flagged is None else f" In its own training data, {flagged:.0%} are."
    say(f"Outside the model's area of applicability: {summary['not_applicable']:,}.{usual}")
    if summary["not_predicted"]:
        say(f"{summary['not_predicted']:,} have no prediction: `not_predicted` says why.")
    if summary["new_flood"]:
        say(f"{summary['new_flood']:,} have the intervals for a flood or region it has not seen.")
    given = ", given damage" * summary["given_damage"]
    say("", f"Total {summary['total_of']}{given}:")
    totals = summary["totals"]
    shown = [n for n in totals[0] if n in ("rows", "total") or any(row[n] for row in totals)]
    table(totals[:MOST_TOTALS], shown)
    if len(totals) > MOST_TOTALS:
        say(f"--json lists all {len(totals):,} events.")
    notes(summary)


def _predictor(predictor: Row) -> Row:
    from floodloss.models.card import Predictor

    about = {name: predictor[name] for name in ("kind", "unit")}
    return {"predictor": predictor["name"], **about, "range": Predictor(**predictor).range}


def _score(model: Row, score: Row) -> Row:
    from floodloss.models.card import Card

    names = ("mae", "hit_rate", "interval_score", "crps", "bias")
    card = Card(**{name: model[name] for name in Card.model_fields})
    if not card.has_intervals(score["scheme"]):
        score = {**score, **dict.fromkeys(names[1:4])}
    rounded = {name: score[name] and round(score[name], 3) + 0.0 for name in names}
    return {"scheme": score["scheme"], "rows": score["rows"], **rounded}
