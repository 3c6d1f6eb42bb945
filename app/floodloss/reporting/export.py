"""A query's rows as a file. Users' text never becomes a formula."""

import csv
import json
import math
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from floodloss.db.reader import Result
from floodloss.errors import BadInput
from floodloss.scratch import drafting

XLSX_ROWS = 1_048_575
XLSX_CELL_CHARACTERS = 32_767
PLAIN_TYPES = ("smallint", "integer", "bigint", "real", "double precision", "numeric", "boolean")

# Where a spreadsheet may begin a cell: much of Europe's split a CSV file at semicolons.
_FORMULA_START = re.compile(r"^(?= *[=+@\t\r\n-])(?!-[0-9.]+\Z)|(?<=[;\t\r\n])(?=\"*[=+@-])")


def write(result: Result, path: Path) -> int:
    """Write in the format that the suffix names, whole or not at all. Returns the row count."""
    if not (writer := WRITERS.get(path.suffix.lower())):
        raise BadInput(f"{path.name} must end in one of {', '.join(WRITERS)}.")
    count = 0

    def counted() -> Iterator[list[tuple[Any, ...]]]:
        nonlocal count
        for batch in result.batches:
            count += len(batch)
            yield batch

    with drafting(path) as draft:
        writer(Result(result.types, counted()), draft)
    return count


def plain(value: Any) -> str | float | bool | None:
    """A value as one cell."""
    if isinstance(value, dict | list):
        return json.dumps(value, ensure_ascii=False, default=str)
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)
    if isinstance(value, bytes):
        return value.hex()
    return value if value is None or isinstance(value, int | float) else str(value)


def inert(value: Any) -> Any:
    """A CSV cell, with an apostrophe before whatever could be taken for a formula.

    >>> inert("=1+1"), inert("a;=1+1"), inert("-2.5")
    ("'=1+1", "a;'=1+1", '-2.5')
    """
    cell = plain(value)
    return _FORMULA_START.sub("'", cell) if isinstance(cell, str) else cell


def _csv(result: Result, path: Path) -> None:
    # Geometry is hex, and most of an export's bytes.
    as_they_are = [kind in (*PLAIN_TYPES, "geometry") for kind in result.types.values()]
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(inert, result.types))
        for batch in result.batches:
            columns = zip(zip(*batch, strict=True), as_they_are, strict=False)
            cells = (values if as_is else map(inert, values) for values, as_is in columns)
            writer.writerows(zip(*cells, strict=True))


def _xlsx(result: Result, path: Path) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    book = Workbook(write_only=True)
    sheet = book.create_sheet("floodloss")

    def cell(value: Any) -> Any:
        if not isinstance(value := plain(value), str):
            return value
        if len(value) > XLSX_CELL_CHARACTERS:  # openpyxl would cut it.
            raise BadInput(
                f"A cell holds {XLSX_CELL_CHARACTERS:,} characters, and a value has "
                f"{len(value):,}. Leave out that column, or export to another format."
            )
        text = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub("\ufffd", value))
        text.data_type = "s"
        return text

    try:
        sheet.append([cell(name) for name in result.types])
        for number, row in enumerate(result.rows(), start=1):
            if number > XLSX_ROWS:
                raise BadInput(f"A sheet holds {XLSX_ROWS:,} rows. Export to .csv or .parquet.")
            sheet.append([cell(value) for value in row])
    finally:
        book.save(path)  # Also closes openpyxl's own temporary file.


def _columnar(result: Result, path: Path) -> None:
    from floodloss.reporting import columnar  # Arrow and GDAL are slow to import.

    columnar.write(result, path)


WRITERS: dict[str, Callable[[Result, Path], None]] = {
    ".csv": _csv,
    ".xlsx": _xlsx,
    ".parquet": _columnar,
    ".gpkg": _columnar,
}
