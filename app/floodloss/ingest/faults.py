"""Telling a fault of single rows, which sets them aside, from a fault of a whole column."""

import pandas as pd

from floodloss.errors import BadInput


class Faults:
    """The first thing found wrong with each row. A reason never quotes a cell: readers see it."""

    def __init__(self, rows: pd.Index) -> None:
        self.reasons = pd.Series(None, index=rows, dtype="str")

    def add(self, rows: pd.Series, reason: str) -> None:
        self.reasons = self.reasons.fillna(pd.Series(reason, index=rows.index[rows], dtype="str"))

    @property
    def sound(self) -> pd.Series:
        return self.reasons.isna()


def most(bad: pd.Series, among: pd.Series) -> bool:
    return bool(bad.sum() > among.sum() / 2)


def widespread(bad: pd.Series, among: pd.Series) -> bool:
    """Too many for slips of the hand. Dropping them would bias what remains."""
    return most(bad, among) or bool(bad.sum() >= max(5, among.sum() / 10))


def column_fault(cells: pd.Series, bad: pd.Series, fault: str, remedy: str) -> BadInput:
    row = bad.idxmax()
    return BadInput(f"Column {cells.name!r} {fault}: row {row} has {cells[row]!r}. {remedy}")
