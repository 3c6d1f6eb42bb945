"""Cells as people type them: missing values, numbers, units, yes and no."""

import datetime
import re
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple
from unicodedata import normalize

import numpy as np
import pandas as pd

from floodloss.errors import BadInput

Mark = Literal[".", ","]

MISSING = frozenset(
    ("", "-", "–", "—", "--", "?", ".", "na", "n/a", "n.a.", "nan", "null", "k.a.", "<na>")
) | frozenset(("#n/a", "#nv", "#div/0!", "#value!", "#ref!", "#num!", "#name?"))
# Words that are levels of a category, but gaps among numbers or yes and no.
NO_ANSWER = frozenset(("none", "unknown", "missing", "not known", "no data", "n.d."))
BOOLEANS = dict.fromkeys(("yes", "y", "true", "t", "ja", "wahr"), True) | dict.fromkeys(
    ("no", "n", "false", "f", "nein", "falsch"), False
)

METRES = {"m": 1.0, "cm": 0.01, "mm": 0.001, "ft": 0.3048, "in": 0.0254}
UNITS = {
    spelling: unit
    for unit, spellings in {
        "m": "m meter meters metre metres",
        "cm": "cm centimeter centimeters centimetre centimetres",
        "mm": "mm millimeter millimeters millimetre millimetres",
        "ft": "ft feet foot",
        "in": "in inch inches",
        "m²": "m2 m² sqm",
        "ft²": "ft2 ft² sqft",
        "percent": "% percent pct",
        "ratio": "ratio fraction",
        "EUR": "€ eur euro",
        "GBP": "£ gbp",
        "$": "$ usd nzd aud cad",
        "CHF": "chf",
    }.items()
    for spelling in spellings.split()
}

_NUMBER = re.compile(
    r"(?P<sign>[-+]?)(?P<before>[$€£]|(?:eur|usd|chf) )? ?(?P<inner_sign>-?)"
    r"(?P<digits>[.,]?[0-9][0-9.,' ]*?)(?P<exponent>e[-+]?[0-9]{1,3})? ?(?P<after>[^0-9 .,]\S*)?"
)
_GRAMMARS = {
    mark: re.compile(rf"(?:[0-9]*|[1-9][0-9]{{0,2}}(?:[{other}' ][0-9]{{3}})+)(?:[{mark}][0-9]*)?")
    for mark, other in ((".", ","), (",", "."))
}
_TYPOGRAPHY = str.maketrans("−–\u2019", "--'")


class Readings(NamedTuple):
    """What a cell means if its decimal mark is a point, and if it is a comma."""

    point: float | None = None
    comma: float | None = None
    unit: str | None = None


@dataclass(frozen=True)
class Notation:
    """What is known of a file's decimal mark."""

    stated: Mark | None = None
    """By the user."""
    usual: Mark | None = None
    """In the file as a whole."""
    typed: bool = False
    """The format stores numbers, which were turned into text with a point."""


def as_text(value: Any) -> str | None:
    """A typed cell as it would stand in a clean CSV file; None if it is empty."""
    if value is None or value != value:
        return None
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e16:
        return str(int(value))
    if isinstance(value, bytes):
        return value.hex()
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return str(value.date())
    return str(value).replace("\0", "").strip() or None


def readings(text: str) -> Readings:
    """Read a cell both ways.

    >>> readings("1.234")
    Readings(point=1.234, comma=1234.0, unit=None)
    >>> readings("-0,5 m")
    Readings(point=None, comma=-0.5, unit='m')
    """
    if not (parts := _NUMBER.fullmatch(normalize("NFKC", text).translate(_TYPOGRAPHY).lower())):
        return Readings()
    spelling = (parts["before"] or parts["after"] or "").strip()
    if spelling and spelling not in UNITS:
        return Readings()
    sign = -1 if "-" in (parts["sign"], parts["inner_sign"]) else 1

    def value(mark: str) -> float | None:
        if not _GRAMMARS[mark].fullmatch(parts["digits"]):
            return None
        plain = re.sub(f"[^0-9{mark}]", "", parts["digits"]).replace(",", ".")
        number = sign * float(plain + (parts["exponent"] or ""))
        return number + 0.0 if abs(number) < np.inf else None

    return Readings(value("."), value(","), UNITS.get(spelling))


def evident_marks(cells: list[Readings]) -> set[Mark]:
    """The decimal marks without which some of these cells would not be numbers."""
    return {
        "." if cell.comma is None else ","
        for cell in cells
        if (cell.point is None) != (cell.comma is None)
    }


def numbers(cells: pd.Series, notation: Notation, is_money: bool = False) -> pd.DataFrame:
    """Each cell's `value` (NaN if it is missing or no number) and the `unit` typed beside it."""
    codes, texts = pd.factorize(cells)
    read = [readings(text) for text in texts.tolist()]
    evident = evident_marks(read)
    certain = notation.stated or (next(iter(evident)) if len(evident) == 1 else None)
    mark = certain or (None if evident else notation.usual)

    def value(text: str, cell: Readings) -> float | None:
        if cell.point is None or cell.comma is None or cell.point == cell.comma:
            return cell.comma if cell.point is None else cell.point
        if notation.typed and "." in text:
            return cell.point
        # Whatever other columns do, "300.000" is an odd way to write 300 euros.
        if mark is None or (is_money and not certain and mark in text):
            raise BadInput(
                f"Column {cells.name!r}, row {cells.index[cells == text][0]}: {text!r} may be "
                f"{cell.point:g} or {cell.comma:g}. Name the decimal mark with --decimal."
            )
        return cell.point if mark == "." else cell.comma

    # A missing cell's code is -1, which picks the None at the end.
    values = np.array([*map(value, texts.tolist(), read), None], dtype=float)
    units = np.array([*(cell.unit for cell in read), None], dtype=object)
    return pd.DataFrame({"value": values[codes], "unit": units[codes]}, index=cells.index)
