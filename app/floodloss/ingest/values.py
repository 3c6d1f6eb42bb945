"""Cells as people type them: missing values, numbers, units, yes and no."""

import datetime
from dataclasses import dataclass, field
from typing import Any, Literal, get_args

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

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

_NUMBER = (
    r"^(?P<sign>[-+−–]?)(?P<before>[$€£]|(?:eur|usd|chf) )? ?(?P<inner_sign>[-−–]?)"
    r"(?P<digits>[.,]?[0-9][0-9.,'\x{2019} ]*?)(?P<exponent>e[-+]?[0-9]{1,3})? ?"
    r"(?P<after>[^0-9 .,]\S*)?$"
)


@dataclass(frozen=True)
class Notation:
    """What is known of a file's decimal mark."""

    stated: Mark | None = None
    """By the user."""
    usual: Mark | None = None
    """In the file as a whole."""
    typed: bool = False
    """The format stores numbers, which were turned into text with a point."""
    written: dict[str, set[str]] = field(default_factory=dict)
    """In such a format, each column's cells that were text already, such as "250.000"."""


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


def readings(texts: pd.Series) -> pd.DataFrame:
    """What each cell means if the decimal mark is a point, and if it is a comma, and its unit.

    >>> readings(pd.Series(["1.234", "-0,5 m"])).to_dict("list")
    {'.': [1.234, nan], ',': [1234.0, -0.5], 'unit': [nan, 'm']}
    """
    plain = pc.utf8_lower(pc.utf8_normalize(pa.array(texts.astype("str")), "NFKC"))
    # Most cells are digits alone, and taking them apart would be most of the work.
    is_bare = pc.match_substring_regex(plain, "^[0-9][0-9.,]*$")
    groups = pc.extract_regex(pc.if_else(is_bare, None, plain), _NUMBER)
    parts = pa.table({"": groups}).flatten().to_pandas().rename(columns=lambda name: name[1:])
    parts["digits"] = parts["digits"].mask(is_bare.to_pandas().eq(True), plain.to_pandas())
    parts = parts.fillna({name: "" for name in parts if name != "digits"}).set_axis(texts.index)
    spelling = parts["before"].where(parts["before"] != "", parts["after"]).str.strip()
    digits = parts["digits"].where(spelling.isin(["", *UNITS]))
    sign = np.where((parts["sign"] + parts["inner_sign"]).isin(["", "+"]), 1, -1)

    read = pd.DataFrame(index=texts.index)
    for mark, other in (".,", ",."):
        whole = f"[0-9]*|[1-9][0-9]{{0,2}}(?:[{other}'\u2019 ][0-9]{{3}})+"
        sound = digits.where(digits.str.fullmatch(rf"(?:{whole})(?:[{mark}][0-9]*)?"))
        bare = sound.str.replace(f"[^0-9{mark}]", "", regex=True).str.replace(",", ".")
        number = pa.array(bare + parts["exponent"]).cast("double").to_numpy(zero_copy_only=False)
        read[mark] = np.where(np.isfinite(number), sign * number + 0.0, np.nan)
    return read.assign(unit=spelling[spelling != ""].map(UNITS))


def evident_marks(read: pd.DataFrame) -> set[Mark]:
    """The decimal marks without which some of these readings would not be numbers."""
    only = read[read["."].isna() != read[","].isna()]
    return {mark for mark in get_args(Mark) if only[mark].notna().any()}


def numbers(cells: pd.Series, notation: Notation, is_money: bool = False) -> pd.DataFrame:
    """Each cell's `value` (NaN if it is missing or no number) and the `unit` typed beside it."""
    codes, distinct = pd.factorize(cells)
    texts = pd.Series(distinct, dtype="str")
    read = readings(texts)
    if notation.typed:
        stored = texts.str.contains(".", regex=False) & read["."].notna()
        stored &= ~texts.isin(notation.written.get(str(cells.name), ()))
        read.loc[stored, ","] = read["."]
    evident = evident_marks(read)
    certain = notation.stated or (next(iter(evident)) if len(evident) == 1 else None)
    mark = certain or (None if evident else notation.usual)

    open_ = read["."].notna() & read[","].notna() & (read["."] != read[","])
    if mark:  # Whatever other columns do, "300.000" is an odd way to write 300 euros.
        open_ &= texts.str.contains(mark, regex=False) & (is_money and not certain)
    if open_.any():
        text, first = texts[open_].iloc[0], read[open_].iloc[0]
        raise BadInput(
            f"Column {cells.name!r}, row {cells.index[cells == text][0]}: {text!r} may be "
            f"{first['.']:g} or {first[',']:g}. Name the decimal mark with --decimal."
        )
    value = read[mark or "."].fillna(read["."]).fillna(read[","])
    found = pd.DataFrame({"value": value, "unit": read["unit"].astype(object)})
    return found.reindex(codes).set_axis(cells.index)  # A missing cell's code is -1.
