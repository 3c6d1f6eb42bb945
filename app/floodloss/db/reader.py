"""Users' SQL: one statement, read-only, on a login of its own, against a deadline."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import psycopg
from psycopg.types.json import set_json_loads
from psycopg.types.numeric import FloatLoader
from pydantic_core import from_json

from floodloss.db.connection import Database, Row
from floodloss.db.logins import reader_url
from floodloss.db.queries import query
from floodloss.errors import BadInput, Failure

TIME_LIMIT_S = 300.0
BATCH_ROWS = 10_000


@dataclass(frozen=True)
class Result:
    types: dict[str, str]
    """Each column's PostgreSQL type, such as "double precision", in the query's order."""
    batches: Iterator[list[tuple[Any, ...]]]

    def rows(self) -> Iterator[tuple[Any, ...]]:
        return (row for batch in self.batches for row in batch)

    def records(self) -> Iterator[Row]:
        return (dict(zip(self.types, row, strict=True)) for row in self.rows())


@contextmanager
def read(
    db: Database, sql: str, time_limit_s: float = TIME_LIMIT_S, only_survey: str = "", skip: int = 0
) -> Iterator[Result]:
    """Stream the rows of a query that nobody has vouched for, after the first `skip`."""
    if "\0" in sql:  # PostgreSQL would run what comes before it, and ignore the rest.
        raise BadInput("The query holds a NUL character.")
    with psycopg.connect(reader_url(db), client_encoding="utf8", connect_timeout=10) as reader:
        reader.read_only = True
        reader.adapters.register_loader("numeric", FloatLoader)
        set_json_loads(from_json, reader)
        if reader.execute(query("logins.configure_reader"), [only_survey]).fetchall()[0][0]:
            raise Failure("FLOODLOSS_READER_URL names a login that can read private tables.")
        # A named cursor takes a single query: no second statement, no SET, no DO.
        with _deadline(reader, time_limit_s) as expired, reader.cursor("query") as cursor:
            try:
                cursor.execute(sql.encode())
                if skip:
                    cursor.scroll(skip)
                yield Result(_types(db, cursor.description or []), _batches(cursor, expired))
            except psycopg.Error as error:
                if expired.is_set():
                    raise Failure(f"The query was stopped after {time_limit_s:g} s.") from error
                if reader.broken or error.sqlstate is None:
                    raise
                raise BadInput(_explain(error)) from error
        reader.rollback()


@contextmanager
def _deadline(reader: psycopg.Connection[Any], seconds: float) -> Iterator[threading.Event]:
    """Cancel from outside, because a query can lift its own statement_timeout."""
    expired, finished = threading.Event(), threading.Event()

    def watch() -> None:
        # A cancel that arrives between two fetches is lost, so keep sending.
        while not finished.wait(0.2 if expired.is_set() else seconds):
            expired.set()
            reader.cancel_safe()

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield expired
    finally:
        finished.set()
        watcher.join()


def _types(db: Database, columns: list[psycopg.Column]) -> dict[str, str]:
    names = [column.name for column in columns]
    if repeated := [name for name in names if names.count(name) > 1]:
        raise BadInput(f"The query has two columns named {repeated[0]!r}. Rename one with AS.")
    types = db.rows("schema.type_names", oids=[column.type_code for column in columns])
    return {name: row["type"] for name, row in zip(names, types, strict=True)}


def _batches(
    cursor: psycopg.ServerCursor[tuple[Any, ...]], expired: threading.Event
) -> Iterator[list[tuple[Any, ...]]]:
    while batch := cursor.fetchmany(BATCH_ROWS):
        if expired.is_set():
            raise psycopg.errors.QueryCanceled
        yield batch


def _explain(error: psycopg.Error) -> str:
    hint = error.diag.message_hint or ""
    if isinstance(error, psycopg.errors.SyntaxError):
        hint = "Give one SELECT: nothing else runs here."
    elif isinstance(error, psycopg.errors.UndefinedTable | psycopg.errors.InsufficientPrivilege):
        hint = "Queries can read the schemas report and datasets."
    return f"The query failed: {error.diag.message_primary}. {hint}".strip()
