"""What a learning curve and a shift show, in words."""

from floodloss.reporting import wording
from floodloss.reporting.results import Experiment, grouped, parts
from floodloss.reporting.wording import number

NEAR = 0.05
MOST_SENTENCES = 12
WAYS = {"local": "a model of their own", "recalibrated": "a recalibrated model"}


def enough(experiment: Experiment) -> list[str]:
    """For each group, the smallest survey that comes near the best that was tried."""
    results, found = experiment.results, []
    for part, rows in parts(experiment.rows("results.learning_curves"), "part").items():
        best = min(rows, key=lambda row: row["crps"])
        near = [row for row in rows if row["crps"] <= best["crps"] * (1 + NEAR)]
        least = min(near, key=lambda row: (row["buildings"], row["crps"]))
        way = f"{least['buildings']:,} buildings and {WAYS[least['source']]} come"
        largest = max(row["buildings"] for row in rows)
        found.append(
            f"For {wording.part(results, part)}, "
            f"{way if least['buildings'] else 'the model from elsewhere comes, with no survey,'} "
            f"within {NEAR:.0%} of the best CRPS, {number(best['crps'])}. "
            + (
                "No larger survey was tried, and one may do better still."
                if least["buildings"] == largest
                else f"The largest survey tried had {largest:,}."
            )
        )
    return found


def differences(experiment: Experiment) -> list[str]:
    """The pairs that differ most, each by the predictor in which it does."""
    rows = sorted(experiment.rows("results.shifts"), key=lambda row: -row["distance"])
    pairs = grouped(
        (
            row | {"pair": " and ".join(sorted((row["trained_on"], row["tested_on"])))}
            for row in rows
        ),
        "pair",
    )
    return [
        f"{pair} differ most in {own[0]['feature']}, at a distance of {own[0]['distance']:.2f}."
        for pair, own in list(pairs.items())[:MOST_SENTENCES]
    ]
