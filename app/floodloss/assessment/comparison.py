"""What changes from one assessment to another, such as with a levee or with raised floors."""

from floodloss.db import Database, Row
from floodloss.db.queries import query
from floodloss.errors import BadInput
from floodloss.reporting.assessment import summary
from floodloss.requests import Name, Request

MONEY = ("currency", "price_year", "basis")
LEFT_OUT = {
    "not_compared": "only one side knows their loss. If a map leaves dry land empty, these may be "
    "the very buildings that are spared: load it with --nodata-is-dry.",
    "unknown": "neither side knows their loss. One such map keeps a building out of the expected "
    "annual damage.",
}


class Compare(Request):
    before: Name
    after: Name


def compare(db: Database, request: Compare) -> Row:
    """Sums are over the buildings whose loss both know, so that a gap never passes for a gain."""
    before, after = (summary.finished(db, name) for name in (request.before, request.after))
    pairs = _pairs(before, after)
    changes = [
        {"hazard_before": one, "hazard_after": other}
        | _sums(db, "by_building", pairs | {"hazards_before": [one], "hazards_after": [other]})
        for one, other in zip(pairs["hazards_before"], pairs["hazards_after"], strict=True)
    ]
    if not any(row["compared"] for row in changes):
        raise BadInput(
            "No building has a known loss in both assessments, so nothing can be compared."
        )
    notes, annual = [], None
    if before["ead_convention"] and after["ead_convention"]:
        annual = _sums(db, "annual_by_building", pairs)
        if before["ead_convention"] != after["ead_convention"]:
            notes.append("Expected annual damage follows another convention in each.")
        elif _periods(before) != _periods(after):
            notes.append(
                "Expected annual damage rests on other return periods in each. That moves it too."
            )
    for count, why in LEFT_OUT.items():
        if missed := max(row[count] for row in [*changes, *filter(None, [annual])]):
            notes.append(f"Up to {missed:,} buildings are left out: {why}")
    if len(changes) < max(len(before["totals"]), len(after["totals"])):
        notes.append("Maps that have no counterpart are left out of the table.")
    if before["given_damage"] or after["given_damage"]:
        notes.append("Losses are given damage: every wet building is taken to be damaged.")
    return {
        **request.model_dump(),
        "synthetic": before["synthetic"] or after["synthetic"],
        "hazards": changes,
        "ead": annual,
        "notes": notes,
    }


def pairs(db: Database, request: Compare) -> Row:
    """The parameters of the queries in sql/queries/comparisons.sql."""
    return _pairs(*(summary.finished(db, name) for name in (request.before, request.after)))


def _periods(assessment: Row) -> list[float]:
    return [total["return_period"] for total in assessment["totals"]]


def _sums(db: Database, changes: str, pairs: Row) -> Row:
    statement = query("comparisons.sums").format(changes=query(f"comparisons.{changes}"))
    [sums] = db.execute(statement, pairs)
    return sums


def _pairs(before: Row, after: Row) -> Row:
    """Maps are paired by name, and else by return period. Two lone maps are always a pair."""
    for setting in MONEY:
        if before[setting] and after[setting] and before[setting] != after[setting]:
            raise BadInput(
                f"The assessments' money cannot be compared: their {setting} is {before[setting]} "
                f"in one, and {after[setting]} in the other."
            )
    left, right = list(before["totals"]), list(after["totals"])
    found = [(left.pop(), right.pop())] if len(left) == len(right) == 1 else []
    for shared in ("hazard", "return_period"):
        for one in list(left):
            rivals = [each for each in left if each[shared] == one[shared]]
            others = [each for each in right if each[shared] == one[shared]]
            if one[shared] is not None and len(rivals) == len(others) == 1:
                found.append((one, others[0]))
                left.remove(one)
                right.remove(others[0])
    if not found:
        raise BadInput("The assessments have no hazard and no return period in common.")
    found.sort(key=lambda pair: before["totals"].index(pair[0]))
    return {
        "before": before["assessment"],
        "after": after["assessment"],
        "hazards_before": [one["hazard"] for one, _ in found],
        "hazards_after": [other["hazard"] for _, other in found],
    }
