"""What a comparison shows, in words. A difference is claimed only if its interval excludes zero."""

from floodloss.columns import POOL
from floodloss.db import Row
from floodloss.reporting import wording
from floodloss.reporting.results import Experiment, Results
from floodloss.reporting.wording import NOMINAL, listed, number


def ranking(experiment: Experiment) -> list[Row]:
    """Each model's MAE on all rows, lowest first."""
    scores = experiment.rows("report.scores", trained_on=POOL, metric="mae")
    return sorted(scores, key=lambda score: score["mean"])


def headlines(experiment: Experiment) -> list[Row]:
    """The pairs that the study names. If it names none, the best model against the next."""
    best_two = [score["model"] for score in ranking(experiment)[:2]]
    pairs = experiment.settings["headline"] or ([best_two] if len(best_two) == 2 else [])
    return [
        row
        for model, baseline in pairs
        for row in experiment.rows("report.comparisons", model=model, baseline=baseline)
    ]


def is_clear(pair: Row) -> bool:
    return pair["low"] is not None and (pair["low"] > 0 or pair["high"] < 0)


def sentences(experiment: Experiment) -> list[str]:
    if not (scores := ranking(experiment)):
        return []
    results, pairs = experiment.results, headlines(experiment)
    return [
        _best(experiment, scores),
        *(_difference(results, pair) for pair in pairs if pair["low"] is not None),
        *_unanswered(experiment),
        _coverage(experiment, scores[0]["model"]),
    ]


def _best(experiment: Experiment, scores: list[Row]) -> str:
    best, *others = scores
    starred = experiment.results.starred
    name, mae = starred(best["model"]), number(best["mean"])
    over = f"over {wording.splits(experiment, best['repeats'])}"
    if not others:
        return f"{name}, the only model scored, has a mean absolute error (MAE) of {mae} {over}."
    lead = (
        f"Of {len(scores)} models, {name} has the lowest mean absolute error (MAE): {mae} {over}."
    )
    pairs = {
        row["baseline"]: row for row in experiment.rows("report.comparisons", model=best["model"])
    }
    if best["repeats"] == 1:
        return f"{lead} One split gives no interval, so no model can be called better than another."
    if level := [starred(row["model"]) for row in others if not is_clear(pairs[row["model"]])]:
        return f"{lead} It cannot be told apart from {listed(level, 'or')} at the 95% level."
    return f"{lead} No other model matches it at the 95% level."


def _difference(results: Results, pair: Row) -> str:
    model, baseline = results.starred(pair["model"]), results.starred(pair["baseline"])
    if shuffled := results.models[pair["baseline"]]["shuffle"]:
        baseline += f" ({wording.variables(results, shuffled)} shuffled)"
    gap, low, high = (number(pair[key], 2, signed=True) for key in ("difference", "low", "high"))
    evidence = f"{gap} in MAE, 95% interval {low} to {high}"
    if not is_clear(pair):
        return f"{model} and {baseline} show no clear difference: {evidence}."
    verdict = "less" if pair["difference"] < 0 else "more"
    if pair["baseline_mean"]:
        verdict = f"{number(100 * abs(pair['difference']) / pair['baseline_mean'], 2)}% {verdict}"
    return f"{model} errs {verdict} than {baseline}: {evidence}."


def _unanswered(experiment: Experiment) -> list[str]:
    scored = set(experiment.models())
    lost = [" with ".join(pair) for pair in experiment.settings["headline"] if set(pair) - scored]
    return [f"Skipped models leave no comparison of {listed(lost, 'or')}."] if lost else []


def _coverage(experiment: Experiment, best: str) -> str:
    rows = experiment.rows("report.scores", trained_on=POOL, metric="hit_rate")
    hits = {row["model"]: row["mean"] for row in rows}
    sentence = (
        f"The prediction intervals of {experiment.results.starred(best)} held {hits[best]:.1%} of "
        f"the held-out losses, against a nominal {NOMINAL:.0%}."
    )
    if len(hits) > 1:
        sentence += f" The models range from {min(hits.values()):.1%} to {max(hits.values()):.1%}."
    return sentence
