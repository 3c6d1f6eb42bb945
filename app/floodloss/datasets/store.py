"""A dataset's rows: a table in the schema `datasets`, and a data frame in memory."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from threading import Lock

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from cachetools import LRUCache, cached
from psycopg import sql
from psycopg.rows import tuple_row

from floodloss.columns import Column, Kind, Role
from floodloss.db import Database, Row
from floodloss.db.queries import query
from floodloss.errors import Failure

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


@dataclass(frozen=True, eq=False)
class Dataset:
    columns: dict[str, Column]
    frame: pd.DataFrame

    def named(self, role: Role) -> list[str]:
        return [name for name, column in self.columns.items() if column.role == role]


def canonical(dataset: Dataset) -> tuple[Dataset, str]:
    """With its rows in an order that depends on their values alone; and the hash of the whole.

    Both come from each row's spelling as a JSON array.
    """
    cells = [_as_json(dataset.frame[name], each.kind) for name, each in dataset.columns.items()]
    lines = pc.binary_join_element_wise(*cells, pa.scalar(", ", pa.large_string())).to_pandas()
    lines = ("[" + lines + "]").sort_values()
    digest = hashlib.sha256(json.dumps([c.model_dump() for c in dataset.columns.values()]).encode())
    for line in lines.tolist():
        digest.update(line.encode())
    return Dataset(dataset.columns, dataset.frame.iloc[lines.index]), digest.hexdigest()


def write(db: Database, name: str, dataset: Dataset) -> None:
    columns = dataset.columns.values()
    definitions = [
        sql.SQL(" ").join([sql.Identifier(column.name), sql.SQL(SQL_TYPES[column.kind])])
        for column in columns
    ]
    db.execute(_statement("create_table", name, definitions))
    cells = (dataset.frame[each.name].to_numpy(object, na_value=None) for each in columns)
    with db.cursor().copy(_statement("copy", name)) as copy:
        copy.set_types(["int4", *(SQL_TYPES[column.kind] for column in columns)])
        for row in zip(count(1), *cells):
            copy.write_row(row)


@cached(LRUCache(CACHED_DATASETS), key=lambda db, stored: stored["hash"], lock=Lock())
def read(db: Database, stored: Row) -> Dataset:
    """The dataset of a row of the table `datasets`."""
    columns = {column["name"]: Column(**column) for column in stored["columns"]}
    statement = _statement("rows", stored["name"], list(map(sql.Identifier, columns)))
    with db.transaction():  # Another's rows must never be cached under this hash.
        if db.named("datasets", "dataset", stored["name"])["hash"] != stored["hash"]:
            raise Failure(f"Dataset {stored['name']!r} has just been replaced. Try again.")
        rows = db.cursor(row_factory=tuple_row).execute(statement).fetchall()
    frame = pd.DataFrame(rows, columns=list(columns), dtype=object)
    types = {name: FRAME_TYPES[column.kind] for name, column in columns.items()}
    return Dataset(columns, frame.astype(types))


def drop(db: Database, name: str) -> None:
    db.execute(_statement("drop_table", name))


def _as_json(values: pd.Series, kind: Kind) -> pa.Array:
    if kind == "list":
        return pa.array(map(json.dumps, values.to_numpy(na_value=None)), pa.large_string())
    codes, distinct = pd.factorize(values)
    spell = repr if kind == "number" else json.dumps  # For a finite number, they agree.
    texts = pa.array(map(spell, distinct.tolist()), pa.large_string())
    return texts.take(pa.array(codes, mask=codes < 0)).fill_null("null")


def _statement(name: str, table: str, columns: Sequence[sql.Composable] = ()) -> sql.Composed:
    template = sql.SQL(query(f"datasets.{name}"))
    return template.format(table=sql.Identifier(table), columns=sql.SQL(", ").join(columns))
