"""An assessment's totals, and all that must be said beside them."""

from itertools import pairwise

from floodloss.db import Database, Row
from floodloss.jobs.lifecycle import unfinished

SAMPLINGS = {
    "max": "the deepest water under the footprint",
    "mean": "the mean of the wet cells under the footprint, with the loss scaled by the wet share",
    "point": "the water at one point inside the footprint",
}
NO_ANNUAL = "has no expected annual damage, which needs maps of two return periods or more."
COUNTED = {
    "left_out": "Buildings left out as not residential: {}. Use --all-buildings to take them in.",
    "no_data": "Buildings off the map or on cells with no data: {}. Their loss is unknown, and is "
    "in no total. If the map leaves dry land empty, load it with --nodata-is-dry.",
    "partly_known": "Wet buildings that lie partly on no data: {}. Only the known part counts.",
    "no_value": "Wet buildings with no value: {}. Their loss is unknown, and is in no total.",
    "ead_incomplete": "Buildings whose loss is unknown on some map: {}. Only their known losses "
    "are in the expected annual damage.",
    "ead_falling": "Buildings whose loss falls as the flood gets rarer: {}. See `falls` in "
    "report.annual_losses.",
}


def describe(db: Database, name: str) -> Row:
    """Until it has succeeded, it has no `totals`."""
    stored = db.named("assessments", "assessment", name)
    assessment = db.one("assessments.describe", name=name)
    assessment["totals"] = db.rows("assessments.totals", name=name)
    notes = _notes(assessment) if assessment["totals"] else []
    return assessment | {"notes": [*notes, *stored["notes"]]}


def finished(db: Database, name: str) -> Row:
    if (assessment := describe(db, name))["status"] != "succeeded":
        raise unfinished(f"Assessment {name!r} has no results", assessment)
    return assessment


def money(amount: float | None) -> str:
    """
    >>> money(1234567.8), money(4.376), money(0), money(None)
    ('1,234,568', '4.38', '0', 'unknown')
    """
    if amount is None:
        return "unknown"
    return f"{amount:,.{2 if 0 < abs(amount) < 100 else 0}f}"


def interval(low: float | None, high: float | None) -> str:
    return "" if low is None else f"{money(low)} to {money(high)}"


def loss_title(assessment: Row) -> str:
    return "Loss given damage" if assessment["given_damage"] else "Loss"


def prices(assessment: Row) -> str:
    currency, year, basis = (assessment[key] for key in ("currency", "price_year", "basis"))
    stated = [f"in {currency}" if currency else "in the currency of the values"]
    stated += [f"at {year} prices"] * bool(year) + [f"by {basis} value"] * bool(basis)
    return f"Money is {', '.join(stated)}."


def table(assessment: Row) -> list[dict[str, str]]:
    """The totals as text, without the columns that no map fills."""
    rows = [
        {
            "Hazard": total["hazard"],
            "Return period": f"{total['return_period']:g}" if total["return_period"] else "",
            "Wet": f"{total['wet']:,}",
            "Dry": f"{total['dry']:,}",
            "No data": f"{total['no_data']:,}",
            loss_title(assessment): money(total["loss"]),
            "90% interval": interval(total["loss_low"], total["loss_high"]),
            "Outside applicability": share(total, "loss_not_applicable"),
            "From barely wet": share(total, "loss_barely_wet"),
        }
        for total in assessment["totals"]
    ]
    return [{key: row[key] for key in row if any(each[key] for each in rows)} for row in rows]


def annual(assessment: Row) -> list[str]:
    if not assessment["ead_convention"]:
        return []
    given = ", given damage" * assessment["given_damage"]
    least = "at least " * bool(assessment["ead_incomplete"] and assessment["ead"] is not None)
    band = interval(assessment["ead_low"], assessment["ead_high"])
    band = band and f" (90% interval {band})"
    figure = f"Expected annual damage{given}: {least}{money(assessment['ead'])}{band}."
    return [figure, assessment["ead_convention"]]


def share(total: Row, part: str) -> str:
    if not total["loss"]:
        return ""
    return "<1%" if 0 < (share := total[part] / total["loss"]) < 0.005 else f"{share:.0%}"


def _notes(assessment: Row) -> list[str]:
    totals = assessment["totals"]
    counts = {name: {total[name] for total in totals} for name in COUNTED if name in totals[0]}
    counts = {name: counts.get(name) or {assessment[name]} for name in COUNTED}
    notes = [
        COUNTED[name].format(f"{'up to ' * (len(found) > 1)}{max(found):,}")
        for name, found in counts.items()
        if any(found)
    ]
    if assessment["given_damage"]:
        notes.append(
            "The model learned from damaged buildings, so every wet building is taken to be "
            "damaged. See --damage-probability."
        )
    if any(total["loss"] is not None and total["loss_low"] is None for total in totals):
        notes.append(
            "Totals have no interval: the error that all buildings of a flood share is unknown "
            "for this model. Only a model that learned from several events can tell it."
        )
    known = [total for total in totals if total["loss"] is not None]
    for frequent, rare in pairwise(known if assessment["ead_convention"] else ()):
        if rare["loss"] < frequent["loss"] * (1 - 1e-9):
            notes.append(
                f"The total loss falls from {frequent['hazard']} to the rarer {rare['hazard']}. "
                "Check the maps and their return periods."
            )
    return notes
