"""Delft-FIAT's and DamageScanner's CSV: a column of depths, then one column for each curve."""

import csv
import re
from pathlib import Path

from floodloss.errors import BadInput
from floodloss.exchange.curve import Curve, choose, column, points
from floodloss.ingest import tables
from floodloss.ingest.survey.headers import recognise
from floodloss.text import decode, key

FIAT_DEPTH = "water depth"
LAYOUT = "The file needs a header, with the depth first and then each curve."


def read(path: Path, wanted: str | None, options: tables.TableOptions) -> Curve:
    try:
        table = tables.read(path, options, _is_header)
    except BadInput as error:  # A first row of "0,0" looks like two columns of one name.
        raise BadInput(f"{error} {LAYOUT}") from error
    if len(table.overlong):
        raise BadInput(f"Row {table.overlong[0]} of {path.name} has more cells than the header.")
    if len(names := list(table.cells.columns)) < 2 or not _is_header(names):
        raise BadInput(LAYOUT)
    depth = next((name for name in names if key(name) == key(FIAT_DEPTH)), names[0])
    name = choose(wanted, [name for name in names if name != depth], path.name)
    cells = table.cells
    depths, ratios = points(column(table, cells[depth], False), column(table, cells[name], True))
    return Curve(name, depths, ratios, _stated_unit(path) or recognise(depth)[1])


def write_fiat(curve: Curve, sampling: str, path: Path) -> None:
    _write(path, [["#UNIT=meter"], ["#METHOD", sampling], [FIAT_DEPTH, curve.name]], curve)


def write_damagescanner(curve: Curve, sampling: str, path: Path) -> None:
    _write(path, [["depth_m", curve.name]], curve)


def _is_header(names: list[str]) -> bool:
    """Neither one of Delft-FIAT's comments, nor a row that starts with a depth."""
    return bool(names) and not re.fullmatch(r"#.*|[-+−]?[\d.,]+.{0,3}", names[0])


def _stated_unit(path: Path) -> str | None:
    if path.suffix.lower() not in tables.DELIMITED:
        return None
    line = re.search(r'^[" ]*#\s*unit\s*=\s*(\w+)', decode(path.read_bytes()), re.I | re.M)
    return line[1] if line else None


def _write(path: Path, header: list[list[str]], curve: Curve) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerows([*header, *zip(curve.depths, curve.ratios, strict=True)])
