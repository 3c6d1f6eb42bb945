"""Models by name. A stored model never changes."""

import hashlib
from pathlib import Path
from threading import Lock

import psycopg
from cachetools import LRUCache, cached
from psycopg.errors import ForeignKeyViolation

from floodloss.db import Database, Row
from floodloss.db.queries import query
from floodloss.errors import BadInput, unknown
from floodloss.jobs.lifecycle import unfinished
from floodloss.learning.grown import GrownForest
from floodloss.models import files, findings, tabulated
from floodloss.models.built_in import JRC
from floodloss.models.card import Card
from floodloss.models.model import Model
from floodloss.requests import Name, Request
from floodloss.scratch import drafting

CACHED_MODELS = 4


class ImportModel(Request):
    name: Name


def find(db: Database, name: str) -> Row:
    """Its `id`, which a built-in one lacks, its `hash` and its `card`."""
    if name in JRC:
        card = tabulated.jrc(name).card.model_dump(mode="json")
        return {"id": None, "name": name, "hash": None, "job_id": None, "card": card}
    stored = _named(db, name)
    if stored["hash"] is None:
        raise unfinished(f"Model {name!r} is not trained", stored)
    return stored


def describe(db: Database, name: str) -> Row:
    stored = find(db, name)
    card: Row = stored["card"]
    about = {key: stored[key] for key in ("name", "hash", "job_id")}
    return about | card | {"findings": findings.sentences(Card(**card))}


def load(db: Database, name: str) -> Model:
    if name in JRC:
        return tabulated.jrc(name)
    stored = db.first("models.hash", name=name) or find(db, name)  # That says why there is none.
    return _unpacked(db, stored["hash"])


def listed(db: Database) -> list[Row]:
    built_in = dict.fromkeys(("dataset", "rows", "created_at")) | {"synthetic": False}
    return db.rows("models.list") + [
        {"name": name, "status": "built in", "learner": "table"} | built_in for name in JRC
    ]


def reserve(db: Database, name: str, **origin: object) -> int:
    """Take the name, in the transaction that will `fill` it or queue the job that does."""
    origin = dict.fromkeys(("job_id", "dataset_id", "request")) | origin
    if name in JRC or not (created := db.first("models.create", name=name, **origin)):
        raise BadInput(f"A model named {name!r} exists, and models never change. Use another name.")
    return int(created["id"])


def fill(db: Database, model_id: int, model: Model, content: bytes | None = None) -> None:
    content = content or files.to_bytes(model)
    about = {"card": model.card.model_dump_json(), "hash": hashlib.sha256(content).hexdigest()}
    # Bound on the server, the bytes are not spelled out in hexadecimal.
    psycopg.Cursor(db).execute(query("models.fill"), about | {"id": model_id, "content": content})


def save(db: Database, name: str, model: Model, dataset_id: int | None = None) -> Row:
    with db.transaction():
        fill(db, reserve(db, name, dataset_id=dataset_id), model)
        return describe(db, name)


def delete(db: Database, name: str) -> None:
    if name in JRC:
        raise BadInput(f"Model {name!r} is built in.")
    try:
        with db.transaction():
            db.reserve("model", name)
            db.run("models.delete", **_named(db, name))
    except ForeignKeyViolation as error:
        names = ", ".join(row["name"] for row in db.rows("models.assessments", name=name))
        raise BadInput(
            f"Assessments rest on model {name!r}: {names}. Delete them first."
        ) from error


def export(db: Database, name: str, path: Path) -> Row:
    model = load(db, name)
    with drafting(path) as draft:
        draft.write_bytes(files.to_bytes(model))
    return {"model": name, "file": path, "reveals": reveals(model)}


def reveals(model: Model) -> str | None:
    """What its file gives away."""
    if isinstance(model.core.learner, GrownForest):
        return "This file reveals the training rows: the predictors and, roughly, the loss of each."
    return "This file reveals the predictors of the training rows." if model.area else None


def import_file(db: Database, path: Path, request: ImportModel) -> Row:
    if path.stat().st_size > files.MAX_BYTES:
        raise BadInput(f"A model's file may have at most {files.MAX_BYTES // 10**6:,} MB.")
    return save(db, request.name, files.from_stranger(path.read_bytes(), path.name))


def _named(db: Database, name: str) -> Row:
    if stored := db.first("models.lock", name=name):
        return stored
    raise unknown("model", name, (row["name"] for row in listed(db)))


@cached(LRUCache(CACHED_MODELS), key=lambda db, digest: digest, lock=Lock())
def _unpacked(db: Database, digest: str) -> Model:
    cursor = psycopg.Cursor(db).execute(query("models.content"), {"hash": digest}, binary=True)
    return files.from_bytes(bytes(cursor.fetchall()[0]["content"]))
