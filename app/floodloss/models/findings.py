"""What a model's card shows, in plain sentences."""

from floodloss.models.card import Card, Score

FEWEST_FOR_WORST = 30  # With fewer rows, a low hit rate may be chance.
NO_SHARED_ERROR = (
    "Totals have no interval: the model did not learn from two or more events, so the error that "
    "a whole flood shares is unknown."
)
ONE_PLACE = (
    "It learned from one flood in one region. Elsewhere its intervals are likely too narrow: check "
    "them, and recalibrate, with a small local survey."
)
LOCAL = (
    "Its intervals describe the flood of its local survey, and are likely too narrow for another."
)


def limits(card: Card) -> list[str]:
    """What goes with each of its predictions."""
    found = [] if card.shared_error else [NO_SHARED_ERROR]
    if card.recalibrations:
        return [*found, LOCAL]
    return found + [ONE_PLACE] * bool(card.scores and not card.familiar)


def sentences(card: Card) -> list[str]:
    whole = {score.scheme: score for score in card.scores if not score.by}
    found = []
    if "recalibrated" in whole:
        found += [_gain(card, whole["original"], whole["recalibrated"]), LOCAL]
    elif whole:
        found.append(f"On other buildings of the same floods, {_scored(whole['buildings'])}.")
        across = whole.get("event") or whole.get("region")
        found.append(_across(card, across) if across else ONE_PLACE)
    else:
        found.append("It has no held-out scores and no intervals. A local survey can add both.")
    if card.shared_error:
        low, high = card.shared_error.interval(1, 0, float("inf"))
        found.append(
            f"A new flood's total lies between {low:.2f} and {high:.2f} times the prediction, 9 "
            f"times in 10, even with very many buildings. That is from "
            f"{len(card.shared_error.errors)} held-out events."
        )
    else:
        found.append(NO_SHARED_ERROR)
    if card.flagged_in_training is not None:
        found.append(
            f"Held out, {card.flagged_in_training:.0%} of its own training rows are outside its "
            "area of applicability."
        )
    if card.given_damage:
        found.append("It predicts the loss given damage, as surveys mostly hold damaged buildings.")
    return found


def _scored(score: Score) -> str:
    return (
        f"its mean absolute error is {score.mae:.3f}, and its 90% intervals hold "
        f"{score.hit_rate:.0%} of the losses"
    )


def _across(card: Card, score: Score) -> str:
    sentence = f"With whole {score.scheme}s held out, {_scored(score)}."
    groups = [s for s in card.scores if s.by == score.scheme and s.rows >= FEWEST_FOR_WORST]
    worst = min(groups, key=lambda group: group.hit_rate, default=None)
    if worst and worst.hit_rate < score.hit_rate:
        sentence += f" The worst is {worst.level}, with {worst.hit_rate:.0%}."
    if sum(each.by == score.scheme for each in card.scores) == 2:
        sentence += (
            f" Each was predicted from one {score.scheme} alone, without the wider intervals that "
            "this model has learned from both."
        )
    if score.bias is not None:
        sentence += f" The total over them all is off by {score.bias:+.1%}."
    return sentence


def _gain(card: Card, before: Score, after: Score) -> str:
    step = card.recalibrations[-1]
    low, high = step["change_low"], step["change_high"]
    verdict = "a gain" if high < 0 else "a loss" if low > 0 else "no clear gain or loss"
    change = f" (95% interval of the change: {low:+.3f} to {high:+.3f})"
    mae = f"the mean absolute error goes from {before.mae:.3f} to {after.mae:.3f}"
    crps = f"the CRPS goes from {before.crps:.3f} to {after.crps:.3f}"
    scores = f"{crps}{change}, and {mae}" if card.has_intervals("original") else mae + change
    return (
        f"Recalibrating {step['model']} on {step['rows']:,} rows of {step['dataset']} brings "
        f"{verdict}. In cross-validation, {scores}. Its 90% intervals hold {after.hit_rate:.0%} "
        f"of those losses. Their predicted total is {step['factor']:.2f} times the original's."
    )
