"""A new model from an existing one and a small local survey."""

from dataclasses import asdict, replace

import numpy as np
import pandas as pd
from pydantic import Field

from floodloss import __version__
from floodloss.datasets import store as datasets
from floodloss.datasets.store import Dataset
from floodloss.db import Database, Row
from floodloss.errors import BadInput
from floodloss.learning.kernel import Integers
from floodloss.models import evidence, stock, store
from floodloss.models.card import Scheme
from floodloss.models.model import Model
from floodloss.requests import Name, Request
from floodloss.studies.sample import Sample, sample_of
from floodloss.studies.seeds import seed_for
from floodloss.studies.splitters import Folds

FEWEST_BUILDINGS = 10
MOST_ROWS = 5000


class Recalibrate(Request):
    model: Name
    dataset: Name
    name: Name
    seed: int = Field(default=1, ge=0, lt=2**63)


def recalibrate(db: Database, request: Recalibrate) -> Row:
    original = store.load(db, request.model)
    stored = db.named("datasets", "dataset", request.dataset)
    dataset = datasets.read(db, stored)
    original.require(dataset.columns)
    X = original.coded(dataset.frame)
    local = sample_of(dataset).take(np.flatnonzero(original.has_depth(X)))
    _check(db, original, stored, local)
    X, seed = X[local.rows], seed_for(request.seed, "recalibrate")

    def fitted(rows: Integers) -> Model:
        return replace(original, core=original.core.recalibrated(X[rows], local.y[rows]))

    def scored(scheme: Scheme, model: Model, rows: Integers) -> pd.DataFrame:
        spread = model.spread(dataset.frame.iloc[local.rows[rows]])
        if np.isnan(spread.quantiles).any():  # A table's one number stands for all quantiles.
            spread.quantiles[:] = spread.mean[:, None]
        return evidence.held_out(scheme, local.take(rows), spread, seed)

    everything, folds = np.arange(len(local)), Folds()
    splits = (folds.split(local, seed, fold) for fold in range(folds.folds))
    rows = [scored("original", original, everything)]
    rows += [scored("recalibrated", fitted(train), test) for train, test, _ in splits]
    model = fitted(everything)
    step = {"model": request.model, "dataset": stored["name"], "dataset_hash": stored["hash"]}
    step |= {"rows": len(local), "seed": request.seed} | asdict(model.core.shifts[-1])
    changes: Row = evidence.summary(pd.concat(rows), dataset.frame) | {
        "recalibrations": (*original.card.recalibrations, step),
        "synthetic": original.card.synthetic or stored["synthetic"],
        "familiar": {},
        "curve": stock.typical_curve(model, dataset.frame),
        "version": __version__,
    }
    if not original.area:  # A table has now met a survey, and predicts what surveys record.
        changes |= {"sampling": "max", "given_damage": True}
    model = replace(model, card=original.card.model_copy(update=changes))
    return store.save(db, request.name, model, stored["id"])


def _check(db: Database, model: Model, stored: Row, local: Sample) -> None:
    if (buildings := len(np.unique(local.buildings))) < FEWEST_BUILDINGS:
        raise BadInput(
            f"Recalibration needs at least {FEWEST_BUILDINGS} buildings with a depth, and better "
            f"20 to 100. Dataset {stored['name']!r} has {buildings}."
        )
    if len(local) > MOST_ROWS:
        raise BadInput(
            f"Recalibration takes at most {MOST_ROWS:,} rows. With {len(local):,}, train a model."
        )
    hashes = [model.card.dataset_hash, *(s["dataset_hash"] for s in model.card.recalibrations)]
    for seen in db.rows("models.datasets", hashes=hashes):
        same = seen["hash"] == stored["hash"]
        if shared := len(local) if same else _shared(datasets.read(db, seen), local.dataset):
            raise BadInput(
                f"The model has already learned from {shared:,} of these rows, in dataset "
                f"{seen['name']!r}. They would count twice, and flatter the scores. Leave them out."
            )


def _shared(one: Dataset, other: Dataset) -> int:
    """Records with the same id and the same values. Ids alone repeat from survey to survey."""
    names = [
        name
        for name, column in one.columns.items()
        if column.role in ("id", "target", "predictor") and other.columns.get(name) == column
    ]
    if "record_id" not in names or len(names) < 3:
        return 0
    return len(other.frame[names].merge(one.frame[names].drop_duplicates()))
