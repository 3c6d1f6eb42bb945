"""Results on stdout, progress and errors on stderr. Users' text is never markup or control."""

import datetime
import io
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from floodloss.db.reader import Result

Row = Mapping[str, Any]


def set_up() -> None:
    """A locale's narrower encoding would fail on m² or on users' names, and JSON is UTF-8.

    Whole lines go out at once, so that a log has results and progress in their order.
    """
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", line_buffering=True)


def show(result: Any, as_json: bool, render: Callable[[Any], None] | None = None) -> None:
    if as_json:
        from floodloss import text

        print(text.as_json(result))
    else:
        (render or table)(result)


def done(message: str, as_json: bool, **result: Any) -> None:
    show(result, as_json, lambda _: say(message))


def deliver(result: "Result", file: Path | None, as_json: bool) -> None:
    if file:
        from floodloss.reporting import export

        rows = export.write(result, file)
        done(f"Wrote {rows:,} rows to {file}.", as_json, file=file, rows=rows)
    else:
        # One outline in hex can be wider than any screen, and every line would be padded to it.
        shapes = [name for name, kind in result.types.items() if kind == "geometry"]

        def render(rows: list[Row]) -> None:
            table([{**row, **{n: row[n] and "(geometry)" for n in shapes}} for row in rows])

        show(list(result.records()), as_json, render)


def say(*lines: str) -> None:
    print(*map(_printable, lines), sep="\n")


def print_error(message: str) -> None:
    print("\n".join(map(_printable, f"Error: {message}".splitlines())), file=sys.stderr)


def notes(result: Row) -> None:
    for note in result.get("notes", ()):
        say(f"Note: {note}")


def label(result: Row) -> str:
    return " (synthetic)" if result["synthetic"] else ""


def duration(seconds: float) -> str:
    """Roughly.

    >>> duration(3.2), duration(400), duration(9000)
    ('3 s', '7 min', '2.5 h')
    """
    if seconds < 90:
        return f"{max(seconds, 1):.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


def table(rows: Sequence[Row], columns: Iterable[str] | None = None) -> None:
    """Aligned text that is never cut to fit: a shortened number would be a wrong one."""
    if not rows:
        say("(none)")
        return
    printed = []
    for name in columns or rows[0]:
        values = [row[name] for row in rows]
        cells = [_printable(name), *map(_cell, values)]
        width = max(map(len, cells))
        cells.insert(1, "-" * width)
        is_numeric = all(type(value) in (int, float, type(None)) for value in values)
        printed.append([cell.rjust(width) if is_numeric else cell.ljust(width) for cell in cells])
    print("\n".join("  ".join(line).rstrip() for line in zip(*printed, strict=True)))


@contextmanager
def progress() -> Iterator[Callable[[str], None]]:
    """A spinner on a terminal. In a log, a line every few seconds."""
    if sys.stderr.isatty():
        from rich.console import Console
        from rich.text import Text

        with Console(stderr=True).status("") as status:
            yield lambda message: status.update(Text(message))
        return
    last = time.monotonic()

    def log(message: str) -> None:
        nonlocal last
        if time.monotonic() - last > 3:
            last = time.monotonic()
            print(message, file=sys.stderr)

    yield log


def _cell(value: Any) -> str:
    from floodloss.reporting.export import plain

    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:.6g}" if abs(value) < 1e4 else f"{value:.2f}"
    if isinstance(value, datetime.datetime):
        return f"{value.astimezone():%Y-%m-%d %H:%M:%S}"
    return "" if value is None else _printable(str(plain(value)))


def _printable(text: str) -> str:
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)
