"""Refusing a table that is past the limits, before it is read into memory."""

import re
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import IO

import pyarrow.parquet as pq

from floodloss import limits

CHUNK_BYTES = 10_000_000

_DECLARED = re.compile(rb'<(?:\w+:)?dimension ref="[A-Z]+\d+:([A-Z]+)(\d+)"')
_FILLED = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]{1,3})(\d{1,9})"[^>]*(?<!/)>')


def count_lines(path: Path) -> int:
    _check_bytes(path, path.stat().st_size)
    feeds = returns = 0
    with path.open("rb") as file:
        for chunk in _chunks(file):
            if b"\n" not in chunk and b"\r" not in chunk:
                remedy = "Save it as a table, with a line for each row."
                limits.check(path.name, len(chunk) + 1, CHUNK_BYTES, "bytes a line", remedy)
            feeds, returns = feeds + chunk.count(b"\n"), returns + chunk.count(b"\r")
            limits.check_table(path.name, max(feeds, returns) - 1, 0)
    return max(feeds, returns)


def check_parquet(path: Path) -> None:
    with pq.ParquetFile(path) as file:
        limits.check_table(path.name, file.metadata.num_rows, len(file.schema_arrow))


def check_workbook(path: Path) -> None:
    """One stray cell in a far corner makes a sheet as large as if all were filled."""
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(path) as book:  # An .xls file is small.
        _check_bytes(path, sum(member.file_size for member in book.infolist()))
        for name in book.namelist():
            if name.startswith("xl/worksheets/") and name.endswith(".xml"):
                with book.open(name) as sheet:
                    _check_sheet(path, sheet)


def _check_sheet(path: Path, sheet: IO[bytes]) -> None:
    """A large declared size proves nothing: it counts cells that have only a format."""
    declared = _DECLARED.search(sheet.read(2000))
    if declared and _number(declared[1]) * int(declared[2]) <= limits.SHEET_CELLS:
        return
    sheet.seek(0)
    columns, rows, rest = {b"A"}, 0, b""
    for chunk in _chunks(sheet):
        for column, row in _FILLED.findall(rest + chunk):
            columns.add(column)
            rows = max(rows, int(row))
        rest, last = chunk[-200:], max(columns, key=_number)
        remedy = f"It reaches column {last.decode()} and row {rows:,}. Delete stray cells."
        cells = _number(last) * rows
        limits.check(f"A sheet of {path.name}", cells, limits.SHEET_CELLS, "cells", remedy)


def _number(column: bytes) -> int:
    """
    >>> _number(b"A"), _number(b"XFD")
    (1, 16384)
    """
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(column)))


def _check_bytes(path: Path, size: int) -> None:
    limits.check(path.name, size, limits.TABLE_BYTES, "bytes", "Use a part of it.")


def _chunks(file: IO[bytes]) -> Iterator[bytes]:
    return iter(partial(file.read, CHUNK_BYTES), b"")
