"""A dataset's rows: a table in the schema `datasets`, and a data frame in memory."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd
from psycopg import sql
from psycopg.rows import tuple_row

from floodloss.columns import Column, Role
from floodloss.db import Database, Row
from floodloss.db.queries import query

SQL_TYPES = {
    "number": "float8",
    "boolean": "boolean",
    "category": "text",
    "text": "text",
    "list": "text[]",
}
FRAME_TYPES = {
    "number": "float64",
    "boolean": "boolean",
    "category": "str",
    "text": "str",
    "list": "object",
}
CACHED_DATASETS = 4

_cache: dict[str, "Dataset"] = {}


@dataclass(frozen=True, eq=False)
class Dataset:
    columns: dict[str, Column]
    frame: pd.DataFrame

    def named(self, role: Role) -> list[str]:
        return [name for name, column in self.columns.items() if column.role == role]


def canonical(dataset: Dataset) -> tuple[list[list[Any]], str]:
    """The rows in an order that depends on their values alone, and the hash of the whole."""
    frame = dataset.frame
    values = frame.astype(object).where(frame.notna(), None).to_numpy().tolist()
    lines = sorted((json.dumps(row), position) for position, row in enumerate(values))
    digest = hashlib.sha256(json.dumps([c.model_dump() for c in dataset.columns.values()]).encode())
    for line, _ in lines:
        digest.update(line.encode())
    return [values[position] for _, position in lines], digest.hexdigest()


def write(db: Database, name: str, columns: Sequence[Column], rows: list[list[Any]]) -> None:
    definitions = [
        sql.SQL(" ").join([sql.Identifier(column.name), sql.SQL(SQL_TYPES[column.kind])])
        for column in columns
    ]
    db.execute(_statement("create_table", name, definitions))
    with db.cursor().copy(_statement("copy", name)) as copy:
        for number, row in enumerate(rows, start=1):
            copy.write_row((number, *row))


def read(db: Database, stored: Row) -> Dataset:
    """The dataset of a row of the table `datasets`. Its hash is the key of a small cache."""
    if stored["hash"] not in _cache:
        if len(_cache) >= CACHED_DATASETS:
            del _cache[next(iter(_cache))]
        columns = {column["name"]: Column(**column) for column in stored["columns"]}
        statement = _statement("rows", stored["name"], list(map(sql.Identifier, columns)))
        rows = db.cursor(row_factory=tuple_row).execute(statement).fetchall()
        frame = pd.DataFrame(rows, columns=list(columns), dtype=object)
        types = {name: FRAME_TYPES[column.kind] for name, column in columns.items()}
        _cache[stored["hash"]] = Dataset(columns, frame.astype(types))
    return _cache[stored["hash"]]


def drop(db: Database, name: str) -> None:
    db.execute(_statement("drop_table", name))


def _statement(name: str, table: str, columns: Sequence[sql.Composable] = ()) -> sql.Composed:
    template = sql.SQL(query(f"datasets.{name}"))
    return template.format(table=sql.Identifier(table), columns=sql.SQL(", ").join(columns))
