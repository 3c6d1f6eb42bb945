"""The queries of sql/reports, which users run by name."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Annotated

from psycopg import sql
from pydantic import Field

from floodloss.db.queries import SQL, query
from floodloss.errors import BadInput, unknown
from floodloss.requests import Name, Request


@dataclass(frozen=True)
class NamedQuery:
    name: str
    purpose: str
    sql: str


@cache
def queries() -> dict[str, NamedQuery]:
    """A file's first line says what it is for."""
    texts = {
        file.name.removesuffix(".sql"): file.read_text(encoding="utf-8")
        for file in (SQL / "reports").iterdir()
    }
    return {
        name: NamedQuery(name, text.partition("\n")[0].removeprefix("-- "), text)
        for name, text in sorted(texts.items())
    }


class RunQuery(Request):
    query: str = Field(
        max_length=100_000,
        description="One SELECT, or the name of a named query.",
        examples=["leaderboard", "SELECT * FROM report.surveys"],
    )
    where: dict[Name, Annotated[str, Field(pattern=r"^[^\x00]*$")]] = Field(
        default_factory=dict,
        description="For a named query: keep the rows whose columns have these values.",
        examples=[{}],
    )

    def statement(self) -> str:
        if not re.fullmatch(r"[\w-]+", name := self.query.strip()):
            if self.where:
                raise BadInput("--where goes with a named query. Add WHERE to your own.")
            return self.query
        if name not in queries():
            raise unknown("query", name, queries())
        if not self.where:
            return queries()[name].sql
        rows = sql.SQL(queries()[name].sql)
        return (
            sql.SQL(query("pages.narrowed")).format(rows=rows, where=equal(self.where)).as_string()
        )


def equal(values: Mapping[str, object]) -> sql.Composable:
    """The condition that each column has its value."""
    each = (sql.Identifier(name) + sql.SQL(" = ") + sql.Literal(v) for name, v in values.items())
    return sql.SQL(" AND ").join(each) if values else sql.Literal(True)
