"""Creating, describing and deleting datasets."""

import json
from itertools import islice
from typing import Self

import pandas as pd
from psycopg import ClientCursor
from psycopg.errors import DependentObjectsStillExist
from pydantic import model_validator

from floodloss import limits
from floodloss.columns import Column, Role
from floodloss.datasets import provenance, roles, store
from floodloss.datasets.store import Dataset
from floodloss.db import Database, Row, reader
from floodloss.db.queries import query
from floodloss.errors import BadInput, unknown
from floodloss.requests import Name, Request

UNCOUNTED_CELLS = 3_000_000


class CreateDataset(Request):
    name: Name
    surveys: tuple[Name, ...] = ()
    sql: str | None = None
    keep_unmatched: bool = False
    target: str | None = None
    building: str | None = None
    features: tuple[str, ...] = ()
    groups: tuple[str, ...] = ()
    synthetic: bool = False
    replace: bool = False

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if bool(self.surveys) == bool(self.sql):
            raise ValueError("Give either --survey or --sql.")
        if self.sql and self.keep_unmatched:
            raise ValueError("--keep-unmatched goes with --survey: a query chooses its own rows.")
        if (self.target or "loss_ratio") in (*self.features, *self.groups):
            raise ValueError("The target cannot also be a feature or a group.")
        return self

    def roles(self) -> dict[str, Role]:
        chosen: dict[str, Role] = dict.fromkeys(self.groups, "group")
        chosen |= dict.fromkeys(self.features, "predictor")
        if self.building:
            chosen[self.building] = "building"
        if self.target:
            chosen[self.target] = "target"
        return chosen


def create(db: Database, request: CreateDataset) -> Row:
    surveys = db.rows("datasets.surveys")
    sql = request.sql or _query_of_surveys(db, request, surveys)
    frame, types = _fetch(db, sql)
    if frame.empty:
        raise BadInput(
            "The query gives no rows."
            if request.sql
            else "No observation has matched a building. Match again, or add --keep-unmatched."
        )
    sources = provenance.sources(db, sql, frame, surveys)
    dataset = roles.describe(frame, types, sources)
    dataset = roles.assign(dataset, request.roles(), only_these_predict=bool(request.features))
    _check_target(dataset)
    _check_size(dataset)

    dataset, digest = store.canonical(dataset)
    with db.transaction():
        db.reserve("dataset", request.name)
        if request.replace and db.first("datasets.lock", name=request.name):
            delete(db, request.name)
        created = db.first(
            "datasets.create",
            name=request.name,
            hash=digest,
            query=sql,
            columns=json.dumps([column.model_dump() for column in dataset.columns.values()]),
            rows=len(dataset.frame),
            synthetic=request.synthetic or any(survey["synthetic"] for survey in sources),
        )
        if not created:
            raise BadInput(f"A dataset named {request.name!r} exists. To swap it, add --replace.")
        store.write(db, request.name, dataset)
    unmatched = [survey["name"] for survey in sources if not survey.get("matched_to", True)]
    notes = [f"Survey {name!r} is not matched, so its rows have no measures." for name in unmatched]
    summary = _summary(db.named("datasets", "dataset", request.name), dataset)
    return summary | {"notes": notes if "area" in dataset.columns else []}


def describe(db: Database, name: str) -> Row:
    stored = db.named("datasets", "dataset", name)
    return _summary(stored, store.read(db, stored))


def delete(db: Database, name: str) -> None:
    with db.transaction():
        db.reserve("dataset", name)
        db.named("datasets", "dataset", name)
        if resting := [row["dependant"] for row in db.rows("datasets.dependants", name=name)]:
            raise BadInput(
                f"These rest on dataset {name!r}: {', '.join(resting)}. "
                "Delete them first, or use another name."
            )
        db.run("datasets.delete", name=name)
        try:
            store.drop(db, name)
        except DependentObjectsStillExist as error:
            raise BadInput(f"Dataset {name!r} is in use: {error.diag.message_detail}.") from error


def _fetch(db: Database, sql: str) -> tuple[pd.DataFrame, dict[str, str]]:
    """A long result is first counted on the server, so that a runaway join never fills memory."""
    with reader.read(db, sql) as result:
        width = len(result.types)
        limits.check_table("The query", 0, width)
        rows = list(islice(stream := result.rows(), UNCOUNTED_CELLS // max(width, 1)))
        if (further := next(stream, None)) is not None:
            most = min(limits.ROWS, limits.CELLS // max(width, 1))
            with reader.read(db, sql, skip=most) as beyond:
                limits.check_table("The query", most + len(next(beyond.batches, ())), width)
            rows += [further, *stream]
        return pd.DataFrame(rows, columns=list(result.types), dtype=object), result.types


def _check_size(dataset: Dataset) -> None:
    limits.check_table("The dataset", *dataset.frame.shape)
    for name, column in dataset.columns.items():
        if column.kind == "category" and column.role in ("predictor", "group"):
            remedy = "Merge some, or leave the column out with --features or --sql."
            levels = dataset.frame[name].nunique()
            limits.check(f"Column {name!r}", levels, limits.LEVELS, "levels", remedy)


def _query_of_surveys(db: Database, request: CreateDataset, surveys: list[Row]) -> str:
    names = sorted(set(request.surveys))
    known = [survey["name"] for survey in surveys]
    if missing := [name for name in names if name not in known]:
        raise unknown("survey", missing[0], known)
    if stale := db.first("datasets.awaiting_match", surveys=names):
        raise BadInput(f"Survey {stale['survey']!r} has changed since its match. Match it again.")
    parameters = {"surveys": names, "keep_unmatched": request.keep_unmatched}
    return ClientCursor(db).mogrify(query("datasets.of_surveys"), parameters)


def _check_target(dataset: Dataset) -> None:
    if not (targets := dataset.named("target")):
        raise BadInput("The query gives no loss_ratio. Select one, or name it with --target.")
    name = targets[0]
    if dataset.columns[name].kind != "number":
        raise BadInput(f"The target {name!r} is not a number.")
    if faulty := int((~dataset.frame[name].between(0, 1)).sum()):
        raise BadInput(
            f"The target {name!r} is missing or outside 0 to 1 in {faulty:,} rows. "
            "Leave them out with WHERE."
        )
    if not dataset.named("predictor"):
        raise BadInput("The query gives no predictor. Select one, or name it with --features.")


def _summary(stored: Row, dataset: Dataset) -> Row:
    def described(column: Column) -> Row:
        return column.model_dump() | {"missing": int(dataset.frame[column.name].isna().sum())}

    return {
        **{name: stored[name] for name in ("name", "rows", "hash", "synthetic", "query")},
        "columns": [described(column) for column in dataset.columns.values()],
    }
