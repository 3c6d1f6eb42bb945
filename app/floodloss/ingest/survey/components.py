"""The loss ratio from the damage to each part of a building: Σ observed damage × cost share."""

from collections.abc import Sequence

import pandas as pd

from floodloss.errors import BadInput, unknown
from floodloss.ingest.faults import Faults
from floodloss.ingest.survey.mapping import CostShares, Range, Scalar
from floodloss.ingest.values import as_text
from floodloss.text import key


def names(table: Sequence[CostShares]) -> set[str]:
    return {key(component) for row in table for component in row.shares}


def loss_ratios(table: Sequence[CostShares], records: pd.DataFrame, faults: Faults) -> pd.Series:
    """Each record takes the first row of the table whose `when` describes it."""
    columns = {key(name): records[name] for name in records.columns}

    def column(name: str) -> pd.Series:
        if key(name) not in columns:
            raise unknown("column", name, records.columns)
        return columns[key(name)]

    ratios = pd.Series(float("nan"), records.index)
    waiting = pd.Series(True, records.index)
    for row in table:
        chosen = waiting.copy()
        for name, condition in row.when.items():
            chosen &= _meets(column(name), condition)
        total = sum(column(component) * share for component, share in row.shares.items())
        # Shares are often rounded, so they add up to 1 only roughly.
        ratios = ratios.mask(chosen, total / (sum(row.shares.values()) + row.undamaged))
        waiting &= ~chosen
    faults.add(waiting, "no cost shares apply to its building")
    faults.add(ratios.isna(), "the damage to a component is missing")
    return ratios.clip(upper=1).round(12)


def _meets(values: pd.Series, condition: Scalar | list[Scalar] | Range) -> pd.Series:
    if isinstance(condition, Range):
        if not pd.api.types.is_float_dtype(values):
            raise BadInput(f"Cost shares give a range for {values.name!r}, which is no number.")
        return values.between(condition.min, condition.below, inclusive="left")
    listed = condition if isinstance(condition, list) else [condition]
    wanted = [str(as_text(value)).casefold() for value in listed]
    return (
        values.astype(object)
        .map(as_text, na_action="ignore")
        .astype("str")
        .str.casefold()
        .isin(wanted)
    )
