"""Any table that users keep, as text cells under their headers."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import shapely
from python_calamine import CalamineError, CalamineWorkbook

from floodloss import limits
from floodloss.errors import BadInput, unknown
from floodloss.ingest import sizes, vectors
from floodloss.ingest.values import Mark, Notation, as_text, evident_marks, readings
from floodloss.requests import Request
from floodloss.text import decode

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
DELIMITED = (".csv", ".tsv", ".txt", ".tab", ".dat")
DELIMITERS = ",;\t|"
TITLE_ROWS = 50
BATCH_ROWS = 50_000

Cells = Sequence[str | None]
IsHeader = Callable[[list[str]], bool]
"""Whether a row has the names that the caller needs. Rows above the first such are titles."""


class TableOptions(Request):
    sheet: str | None = None
    layer: str | None = None
    crs: str | None = None
    decimal: Mark | None = None
    encoding: str | None = None


@dataclass(frozen=True)
class Table:
    cells: pd.DataFrame
    """Trimmed text, with no blank rows. The index is the row number that the user sees."""
    notation: Notation
    overlong: pd.Index
    """Rows with cells beyond the last header, whose other cells may have slipped too."""
    points: pd.DataFrame | None = None
    """`lon` and `lat`, if the file has geometry."""


def read(path: Path, options: TableOptions, is_header: IsHeader) -> Table:
    suffix = path.suffix.lower()
    _refuse_unused(path, options)
    try:
        if suffix in vectors.PARQUET:
            sizes.check_parquet(path)
        if suffix in DELIMITED:
            table = _delimited(path, options, is_header)
        elif suffix in WORKBOOKS:
            table = _workbook(path, options, is_header)
        elif suffix in vectors.PARQUET and not vectors.is_geoparquet(path):
            table = _typed(pq.read_table(path), options)
        elif suffix in vectors.SUFFIXES:
            table = _points(path, options)
        else:
            known = ", ".join((*DELIMITED, *WORKBOOKS, *vectors.SUFFIXES))
            raise BadInput(f"{path.name} is of no known format. Tables end in {known}.")
    except (CalamineError, pa.ArrowException) as error:
        raise BadInput(f"{path.name} cannot be read: {error}") from error
    if table.cells.empty:
        raise BadInput(f"{path.name} has no rows of data.")
    return table


def _refuse_unused(path: Path, options: TableOptions) -> None:
    for option, files, suffixes in (
        ("sheet", "workbooks", WORKBOOKS),
        ("layer", "GIS files with layers", set(vectors.SUFFIXES) - set(vectors.PARQUET)),
        ("encoding", "text tables, such as CSV", DELIMITED),
    ):
        if getattr(options, option) and path.suffix.lower() not in suffixes:
            raise BadInput(f"`{option}` is only for {files}. Leave it out for {path.name}.")


def _delimited(path: Path, options: TableOptions, is_header: IsHeader) -> Table:
    line_count = sizes.count_lines(path)
    text = decode(path.read_bytes(), options.encoding).replace("\0", "")

    def top(delimiter: str) -> list[Cells]:
        lines = io.StringIO(text[: csv.field_size_limit()], newline=None)
        return list(islice(csv.reader(lines, delimiter=delimiter), TITLE_ROWS))

    ranks = {delimiter: _header_rank(top(delimiter), is_header) for delimiter in DELIMITERS}
    delimiter = max(ranks, key=lambda delimiter: ranks[delimiter])

    def rows() -> Iterator[Cells]:
        reader = csv.reader(
            io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True, strict=True
        )
        last_sound = 0
        try:
            for row in reader:
                last_sound = reader.line_num
                yield row
        except csv.Error as error:
            raise BadInput(
                f"{path.name}, line {last_sound + 1}: a quotation mark is out of place ({error})."
            ) from error

    cells, overlong = _under_header(rows(), -ranks[delimiter][-1], path.name, line_count - 1)
    usual = _usual_mark(cells, "." if delimiter == "," else None)
    return Table(cells, Notation(options.decimal, usual), overlong)


def _workbook(path: Path, options: TableOptions, is_header: IsHeader) -> Table:
    sizes.check_workbook(path)
    with CalamineWorkbook.from_path(path) as book:
        if options.sheet and options.sheet not in book.sheet_names:
            raise unknown("sheet", options.sheet, book.sheet_names)
        names = [options.sheet] if options.sheet else book.sheet_names
        sheets = {name: _sheet(book, name, path.suffix.lower() != ".ods") for name in names}
    ranks = {
        name: _header_rank([*_texts(rows[:TITLE_ROWS])], is_header) for name, rows in sheets.items()
    }
    if len(fitting := [name for name, rank in ranks.items() if rank[0]]) > 1:
        raise BadInput(f"{path.name} has data in sheets {', '.join(fitting)}. Choose with --sheet.")
    name = max(ranks, key=lambda name: ranks[name])
    rows, top = sheets[name], -ranks[name][-1]
    cells, overlong = _under_header(_texts(rows), top, path.name, len(rows) - 1)
    written = {
        _name(position, as_text(header)): _written(column)
        for position, (header, *column) in enumerate(zip(*rows[top:], strict=True))
    }
    return Table(cells, Notation(options.decimal, typed=True, written=written), overlong)


def _texts(rows: list[list[Any]]) -> Iterator[Cells]:
    return ([as_text(cell) for cell in row] for row in rows)


def _written(column: Iterable[Any]) -> set[str]:
    """The cells whose point was typed by a person, and so may part thousands."""
    return {cell.strip() for cell in column if isinstance(cell, str) and "." in cell}


def _sheet(book: CalamineWorkbook, name: str, knows_merges: bool) -> list[list[Any]]:
    """A cell that is merged down a column, such as an event's name, counts for each of its rows."""
    sheet = book.get_sheet_by_name(name, load_merged_cells=knows_merges)
    rows = sheet.to_python(skip_empty_area=False)
    for (top, column), (bottom, _) in sheet.merged_cell_ranges if knows_merges else ():
        for row in rows[top + 1 : bottom + 1]:
            row[column : column + 1] = rows[top][column : column + 1]
    return rows


def _typed(table: pa.Table, options: TableOptions, points: pd.DataFrame | None = None) -> Table:
    cells = pd.DataFrame(dict(enumerate(map(_as_text, table.columns))))
    cells.index += 1
    if points is not None:
        points.index += 1
    written = {
        _name(position, name): _written(cells[position].unique())
        for position, (name, kind) in enumerate(
            zip(table.column_names, table.schema.types, strict=True)
        )
        if not _is_numeric(kind)
    }
    notation = Notation(options.decimal, typed=True, written=written)
    return Table(_named(cells, table.column_names), notation, pd.Index([]), points)


def _is_numeric(kind: pa.DataType) -> bool:
    return any(
        is_(kind) for is_ in (pa.types.is_floating, pa.types.is_integer, pa.types.is_decimal)
    )


def _as_text(column: pa.ChunkedArray) -> pd.Series:
    if _is_numeric(column.type):
        # Far faster, and unlike Python it prints float32's 0.1 as 0.1.
        return column.cast(pa.string()).to_pandas().astype("str").replace("nan", None)
    return pd.Series([as_text(cell) for cell in column.to_pylist()], dtype="str")


def _points(path: Path, options: TableOptions) -> Table:
    batches, count = [], 0
    for batch in vectors.read(path, "Point", options.crs, options.layer):
        count += len(batch.shapes)
        limits.check_table(path.name, count, batch.attributes.num_columns)
        batches.append(batch)
    if not batches:
        raise BadInput(f"{path.name} has no rows of data.")
    inside = [shapely.point_on_surface(batch.shapes) for batch in batches]
    points = pd.concat(
        (pd.DataFrame({"lon": shapely.get_x(xy), "lat": shapely.get_y(xy)}) for xy in inside),
        ignore_index=True,
    )
    attributes = pa.concat_tables(batch.attributes for batch in batches)
    own = [name for name in attributes.column_names if name != "fid"]  # A GeoPackage's row number.
    return _typed(attributes.select(own), options, points)


def _header_rank(rows: Sequence[Cells], is_header: IsHeader) -> tuple[bool, int, int]:
    """(It has the needed names, its width, minus its position) of the likeliest header row."""
    names = [[cell.strip() for cell in row if cell and cell.strip()] for row in rows]
    ranks = ((is_header(row), len(row), -position) for position, row in enumerate(names))
    return max(ranks, default=(False, 0, 0))


def _under_header(
    rows: Iterable[Cells], position: int, file: str, count: int
) -> tuple[pd.DataFrame, pd.Index]:
    numbered = islice(enumerate(rows, start=1), position, None)
    _, header = next(numbered, (0, []))
    if not any(header[limits.COLUMNS :]):  # Spreadsheets may save thousands of empty columns.
        header = header[: limits.COLUMNS]
    limits.check_table(file, count, len(header))
    width, frames, overlong = len(header), [], []
    blank = [None] * width
    while batch := dict(islice(numbered, BATCH_ROWS)):
        overlong += [n for n, row in batch.items() if any(c and c.strip() for c in row[width:])]
        even = [row if len(row) == width else [*row, *blank][:width] for row in batch.values()]
        flat = pd.Series(pa.array(even, pa.large_list(pa.large_string())).flatten(), dtype="str")
        flat = flat.str.strip().replace("", None).array
        frames.append(pd.DataFrame({n: flat[n::width] for n in range(width)}, index=list(batch)))
    if not frames:
        return pd.DataFrame(), pd.Index([])
    cells = pd.concat(frames).astype("str")
    return _named(cells.dropna(how="all"), header), pd.Index(overlong)


def _name(position: int, header: str | None) -> str:
    return " ".join((header or "").split()) or f"unnamed_{position + 1}"


def _named(cells: pd.DataFrame, header: Cells) -> pd.DataFrame:
    names = {
        position: _name(position, name)
        for position, name in enumerate(header)
        if (name and name.strip()) or cells[position].notna().any()
    }
    seen: set[str] = set()
    for name in names.values():
        if name.casefold() in seen:
            raise BadInput(f"Two columns are named {name!r}. Rename one.")
        seen.add(name.casefold())
    return cells[list(names)].rename(columns=names)


def _usual_mark(cells: pd.DataFrame, otherwise: Mark | None) -> Mark | None:
    sample = pd.Series(cells.head(500).to_numpy().ravel(), dtype="str").drop_duplicates()
    # Coordinates are pasted from maps, with a point, into files of either kind.
    marks = evident_marks(readings(sample[~sample.str.contains(r"\.\d{4}")]))
    if len(marks) > 1:
        return None
    return marks.pop() if marks else otherwise
