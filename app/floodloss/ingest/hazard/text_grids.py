"""Rasters in text files. GDAL reads any word in them as 0, which is dry, so it gets none."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TextIO

from floodloss import scratch
from floodloss.errors import BadInput
from floodloss.ingest.values import MISSING

# Left to guess, GDAL takes a grid with no decimal mark for whole numbers, and its "nan" for 0.
AS_FLOATS = {"AAIGRID_DATATYPE": "Float32", "GRASSASCIIGRID_DATATYPE": "Float32"}
LONGEST_LINE = 20_000_000
NO_DATA = MISSING | {"*", "-nan", "nodata", "none"}

NUMBER = r"[-+]?+(?:[0-9]++(?:[.,][0-9]*+)?+|[.,][0-9]++)(?:[eE][-+]?+[0-9]++)?+"
NUMBERS = re.compile(rf"\s*+(?:{NUMBER}(?:\s++|$))*+")
POINT = re.compile(rf"[\s,;]*+(?:(?:{NUMBER}|nan)(?:[\s,;]++|$))*+", re.IGNORECASE)
HEADER = re.compile(  # Esri's, or else GRASS's.
    r"\s*(ncols|nrows|[xy]ll(?:corner|center)|cellsize|d[xy]|nodata_value"
    r"|(?:north|south|east|west|rows|cols|null):)\s*(\S+)\s*",
    re.IGNORECASE,
)


@contextmanager
def readable(path: Path, with_sidecars: bool) -> Iterator[Path]:
    """The file itself; or, of an ASCII grid, a copy that holds only numbers and "nan"."""
    if not _is_grid(path):
        yield path
        return
    with scratch.folder() as folder:
        for name in (f"{path.stem}.prj", f"{path.stem}.PRJ", f"{path.name}.aux.xml"):
            if with_sidecars and path.with_name(name).is_file():
                shutil.copy(path.with_name(name), folder)
        with (copy := folder / path.name).open("w", encoding="ascii") as file:
            _clean(path, file, NO_DATA)
        yield copy


def check_grid(path: Path) -> None:
    """Of a file that a VRT names. GDAL reads it as it is, so no word in it can be mended."""
    if _is_grid(path):
        with Path(os.devnull).open("w", encoding="ascii") as nowhere:
            _clean(path, nowhere, frozenset())


def check_points(path: Path) -> None:
    """Of an XYZ file, whose first line may be a header."""
    for number, line in enumerate(_lines(path), start=1):
        if number > 1 and not POINT.fullmatch(line) and not line.startswith(("#", "/")):
            raise BadInput(
                f"Line {number:,} of {path.name} holds more than numbers: {line.strip()[:60]!r}. "
                "Mark unknown cells with a number, and give that to --nodata."
            )


def _is_grid(path: Path) -> bool:
    return path.is_file() and bool(HEADER.match(next(filter(str.strip, _lines(path, 200)), "")))


def _clean(path: Path, copy: TextIO, no_data: frozenset[str]) -> None:
    """`no_data` has the words that become "nan". With none, the header can add none either."""
    lines: Iterator[tuple[int, str]]
    lines = ((n, line) for n, line in enumerate(_lines(path), start=1) if not line.isspace())
    header: dict[str, str] = {}
    cells = 0
    for number, line in lines:
        if not (entry := HEADER.fullmatch(line)):
            lines = chain([(number, line)], lines)
            break
        name, value = entry[1].lower(), entry[2]
        if NUMBERS.fullmatch(value):
            header[name] = value
            copy.write(f"{name} {value}\n")
        elif name in ("nodata_value", "null:"):
            no_data |= {value.lower()} if no_data else set()
        else:
            raise BadInput(f"In the header of {path.name}, {name} is no number: {value[:30]!r}.")
    for number, line in lines:
        words = line.split()
        if len(line) == LONGEST_LINE:
            raise BadInput(f"Line {number:,} of {path.name} is too long. Save it as a GeoTIFF.")
        if not NUMBERS.fullmatch(line):
            others = {word for word in set(words) if not NUMBERS.fullmatch(word)}
            if stray := sorted(word for word in others if word.lower() not in no_data):
                unknown = "write NA" if no_data else "load the grid without the VRT"
                raise BadInput(
                    f"Line {number:,} of {path.name} holds {stray[0][:30]!r}, which is no number. "
                    f"Mend it, or {unknown} if the cell is unknown."
                )
            words = ["nan" if word in others else word for word in words]
        cells += len(words)
        copy.write(" ".join(words) + " \n")
    rows, columns = (header.get(f"n{name}") or header.get(f"{name}:") for name in ("rows", "cols"))
    # With cells to spare, GDAL would start each row at the wrong one.
    if not (rows and columns and cells == _number(rows) * _number(columns)):
        raise BadInput(
            f"{path.name} holds {cells:,} cells, but its header gives {rows or 'no'} rows and "
            f"{columns or 'no'} columns."
        )


def _number(text: str) -> float:
    return float(text.replace(",", "."))


def _lines(path: Path, longest: int = LONGEST_LINE) -> Iterator[str]:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        yield from iter(partial(file.readline, longest), "")
