"""A connection that runs the named queries of sql/queries."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

import psycopg
from psycopg.rows import dict_row
from psycopg.types.json import JsonbDumper

from floodloss.db.queries import query
from floodloss.errors import BadInput, unknown

Row = dict[str, Any]


class Database(psycopg.Connection[Row]):
    """Autocommits; `with db.transaction():` groups statements."""

    def run(self, name: str, /, **parameters: Any) -> psycopg.Cursor[Row]:
        return self.execute(query(name), parameters)

    def rows(self, name: str, /, **parameters: Any) -> list[Row]:
        return self.run(name, **parameters).fetchall()

    def first(self, name: str, /, **parameters: Any) -> Row | None:
        return self.run(name, **parameters).fetchone()

    def one(self, name: str, /, **parameters: Any) -> Row:
        [row] = self.rows(name, **parameters)
        return row

    def named(self, topic: str, what: str, name: str) -> Row:
        """The row that `<topic>.lock` finds by name, or an error that suggests other names."""
        if row := self.first(f"{topic}.lock", name=name):
            return row
        raise unknown(what, name, (row["name"] for row in self.rows(f"{topic}.list")))

    def reserve(self, what: str, name: str) -> None:
        """Until the transaction ends, nobody else loads, replaces or deletes what has this name."""
        try:
            self.run("schema.reserve_name", kind=what, name=name)
        except psycopg.errors.LockNotAvailable as error:
            raise BadInput(
                f"Somebody else is changing {what} {name!r} right now, so nothing was done."
            ) from error

    def copy_rows(self, name: str, rows: Iterable[Sequence[Any]]) -> None:
        with self.cursor().copy(query(name)) as copy:
            for row in rows:
                copy.write_row(row)


def libpq_url(url: str) -> str:
    """Accept SQLAlchemy's spelling of a URL too, and never echo a faulty one's password."""
    url = re.sub(r"^postgresql\+\w+:", "postgresql:", url)
    try:
        psycopg.conninfo.conninfo_to_dict(url)
    except psycopg.ProgrammingError:
        raise BadInput("A database URL looks like postgresql://user:password@host/name.") from None
    return url


def connect(url: str) -> Database:
    # Binding on the client lets one named query hold several statements, DDL included.
    db = Database.connect(
        libpq_url(url),
        autocommit=True,
        row_factory=dict_row,
        cursor_factory=psycopg.ClientCursor,
        connect_timeout=10,
        keepalives_idle=15,
        keepalives_interval=5,
        keepalives_count=3,
        client_encoding="utf8",
        fallback_application_name="floodloss",
    )
    db.adapters.register_dumper(dict, JsonbDumper)
    db.run("schema.configure_session")
    return db
