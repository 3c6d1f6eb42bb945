"""Depths, losses and positions in their standard units, refused where the unit is in doubt."""

import pandas as pd
import shapely

from floodloss.columns import DEPTHS
from floodloss.errors import BadInput
from floodloss.ingest import vectors
from floodloss.ingest.faults import Faults, column_fault, most, widespread
from floodloss.ingest.survey.headers import Source
from floodloss.ingest.values import METRES, NO_ANSWER, Notation, numbers
from floodloss.text import key

PLAUSIBLE_M = (-10, 15)
SENTINELS = (-999, -9999, -99999)
DIGITS = 12  # Rounds away the float error of a conversion: 35 cm is 0.35 m.

_OR_MISSING = "If such a value means unknown, list it under `missing` in a --mapping file."


def read_numbers(
    source: Source, notation: Notation, faults: Faults, is_money: bool = False
) -> pd.DataFrame:
    """Each cell's `value` and `unit`. Rows that hold something else are set aside."""
    cells = source.cells.mask(source.cells.str.lower().isin(NO_ANSWER))
    read = numbers(cells, notation, is_money)
    unreadable = cells.notna() & read["value"].isna()
    # Many records must not be lost to a column that the survey could do without.
    if (most if source.standard else widespread)(unreadable, cells.notna()):
        remedy = _OR_MISSING + ("" if source.standard else " Or set the column's `type` there.")
        raise column_fault(cells, unreadable, "does not hold numbers", remedy)
    faults.add(unreadable, f"{source.name} is not a number")
    return read


def refuse_codes(source: Source, suspects: pd.Series) -> None:
    if suspects.any() and source.rule.missing != ():
        remedy = "In a --mapping file, list it under `missing`, or give the column `missing = []`."
        raise column_fault(source.cells, suspects, "seems to hold a code for unknown", remedy)


def lengths(
    source: Source, notation: Notation, faults: Faults, option: str | None, is_main_depth: bool
) -> pd.Series:
    """In metres. `option` is --depth-unit, which overrules the header of the main depth only."""
    takes_option = is_main_depth or (not source.unit and source.name in DEPTHS)
    stated = source.unit if source.rule.unit else option if takes_option else None
    unit = stated or source.unit or ("cm" if key(source.header) == "wst" else None)
    by_option = takes_option and not source.rule.unit
    how = "--depth-unit" if by_option else "its header, or `unit` in a --mapping file"
    remedy = f"Give its unit (m, cm, mm, ft or in) with {how}."

    read = read_numbers(source, notation, faults)
    known = read["value"].notna()
    factors = read["unit"].fillna(unit or "").map(METRES)
    if (unitless := known & (read["value"] != 0) & factors.isna()).any():
        raise column_fault(source.cells, unitless, "has no unit of length", remedy)
    metres = (read["value"] * factors.fillna(1).astype(float)).round(DIGITS)

    implausible = known & ~metres.between(*PLAUSIBLE_M)
    if widespread(implausible, known):
        fault = f"is not plausible in {unit}"
        raise column_fault(source.cells, implausible, fault, f"{remedy} {_OR_MISSING}")
    codes = [*SENTINELS, 9999, *([999] if unit == "cm" else [])]
    refuse_codes(source, read["value"].isin(codes) & ~implausible)
    plausible = metres.mask(implausible)
    fractional = (read["value"] % 1 > 0) & read["unit"].isna()
    if not stated and unit in ("cm", "mm") and plausible.abs().max() < 0.1 and fractional.any():
        raise column_fault(source.cells, fractional, f"looks like metres, not {unit}", remedy)
    faults.add(implausible, "{} is outside {} to {} m".format(source.name, *PLAUSIBLE_M))
    return plausible


def ratios(source: Source, notation: Notation, faults: Faults, option: str | None) -> pd.Series:
    """From 0 to 1. `option` is --loss-unit."""
    stated = source.unit if source.rule.unit else option
    unit = stated or source.unit
    remedy = "Say which with --loss-unit percent or --loss-unit ratio."
    if unit not in (None, "ratio", "percent"):
        raise BadInput(f"Column {source.header!r} is a share, so it cannot be in {unit}.")

    read = read_numbers(source, notation, faults)
    values, signed = read["value"], read["unit"] == "percent"
    faults.add(read["unit"].notna() & ~signed, f"{source.name} is not a number")
    bare = (values > 0) & read["unit"].isna()
    if not unit and signed.any() and bare.any():
        raise column_fault(source.cells, bare, "mixes percentages with bare numbers", remedy)
    if not stated and unit == "percent" and bare.any() and values[bare].max() <= 1:
        raise column_fault(source.cells, bare, "says percent, but looks like ratios", remedy)

    shares = values.mask(signed | (unit == "percent"), values / 100).round(DIGITS)
    if not stated and unit != "percent" and widespread(over := bare & (shares > 1), bare):
        raise column_fault(source.cells, over, "looks like percentages, not ratios", remedy)
    outside = shares.notna() & ~shares.between(0, 1)
    if most(outside, shares.notna()):
        raise column_fault(source.cells, outside, "is not a share of the value", _OR_MISSING)
    faults.add(outside, f"{source.name} is outside 0 to 1")
    return shares


def amounts(source: Source, notation: Notation, faults: Faults) -> tuple[pd.Series, set[str]]:
    """Sums of money, and the currencies that the header or the cells give."""
    read = read_numbers(source, notation, faults, is_money=True)
    faults.add(read["unit"] == "percent", f"{source.name} is not an amount")
    faults.add(read["value"] < 0, f"{source.name} is negative")
    return read["value"], {source.unit or "", *read["unit"].dropna()} - {"", "percent"}


def positions(
    east: Source, north: Source, crs: str | None, notation: Notation, faults: Faults
) -> pd.DataFrame:
    """`lon` and `lat`, from columns in degrees or in `crs`."""
    in_degrees = east.name == "lon" and not crs
    if in_degrees:  # Nobody's latitude is 50,776.
        notation = Notation(typed=True, usual=",")
    x, y = (read_numbers(source, notation, faults)["value"] for source in (east, north))
    faults.add(x.isna() != y.isna(), "one of its two coordinates is missing")
    known = x.notna() & y.notna() & ((x != 0) | (y != 0))  # Geocoders give 0, 0 for "not found".
    if in_degrees:
        off_earth = known & ((x.abs() > 180) | (y.abs() > 90))
        if widespread(off_earth, known):
            swapped = most(off_earth & (x.abs() <= 90) & (y.abs() <= 180), off_earth)
            fault = f"looks swapped with {east.header!r}" if swapped else "is not in degrees"
            remedy = "Exchange their `name` in a --mapping file." if swapped else "Give --crs."
            raise column_fault(north.cells, off_earth, fault, remedy)
        x, y = x.mask(off_earth), y.mask(off_earth)
    else:
        system = vectors.parse_crs(crs, f"The pair of columns {east.header!r}, {north.header!r}")
        points = shapely.points(x, y)
        points[~known] = None
        points = vectors.to_lon_lat(points, system)
        x, y = (pd.Series(get(points), x.index) for get in (shapely.get_x, shapely.get_y))
    faults.add(known & x.isna(), "its position is not on Earth")
    return pd.DataFrame({"lon": x.where(known), "lat": y.where(known)})
