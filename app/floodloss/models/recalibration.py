"""A new model from an existing one and a small local survey."""

from dataclasses import asdict, replace

import numpy as np
import pandas as pd
from pydantic import Field
from scipy import stats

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
    includes_undamaged: bool = False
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
    before = scored("original", original, everything)
    after = pd.concat(scored("recalibrated", fitted(train), test) for train, test, _ in splits)
    model = fitted(everything)
    # Any spread lowers the CRPS of a table's one number, so a table is judged by absolute errors.
    by_crps = bool(original.card.scores)
    step = {"model": request.model, "dataset": stored["name"], "dataset_hash": stored["hash"]}
    step |= {"rows": len(local), "seed": request.seed} | asdict(model.core.shifts[-1])
    step |= _change(before, after.sort_values("dataset_row"), local.buildings, by_crps)
    step["factor"] = (model.core.spread(X, True).mean.sum() + 1e-6) / (before["mean"].sum() + 1e-6)
    changes: Row = evidence.summary(pd.concat([before, after]), dataset.frame) | {
        "recalibrations": (*original.card.recalibrations, step),
        "synthetic": original.card.synthetic or stored["synthetic"],
        "familiar": {},
        "curve": stock.typical_curve(model, dataset.frame),
        "version": __version__,
        # It now predicts what the local survey records.
        "sampling": "max",
        "given_damage": not request.includes_undamaged,
    }
    model = replace(model, card=original.card.model_copy(update=changes))
    return store.save(db, request.name, model, stored["id"])


def _change(before: pd.DataFrame, after: pd.DataFrame, buildings: Integers, by_crps: bool) -> Row:
    """The 95% interval of the change in the error, paired by building."""
    old, new = (
        (rows["crps"] if by_crps else (rows["p50"] - rows["observed"]).abs()).to_numpy()
        for rows in (before, after)
    )
    changes = pd.Series(new - old).groupby(buildings).mean()
    margin = stats.t.ppf(0.975, len(changes) - 1) * changes.sem()
    return {"change_low": changes.mean() - margin, "change_high": changes.mean() + margin}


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
    for seen in db.rows("models.datasets", hashes=model.card.dataset_hashes):
        same = seen["hash"] == stored["hash"]
        shared = len(local) if same else shared_rows(datasets.read(db, seen), local.dataset)
        if shared:
            raise BadInput(
                f"The model has already learned from {shared:,} of these rows, in dataset "
                f"{seen['name']!r}. They would count twice, and flatter the scores. Leave them out."
            )


def shared_rows(learned: Dataset, local: Dataset) -> int:
    """Records with the same values, if there are more than chance explains.

    Ids alone repeat from survey to survey, and coarse values do too. Rows that were copied to
    another file may be numbered anew.
    """
    names = [
        name
        for name, column in learned.columns.items()
        if column.role in ("target", "predictor") and local.columns.get(name) == column
    ]
    if len(names) < 2:
        return 0
    old, new = (pd.util.hash_pandas_object(d.frame[names], index=False) for d in (learned, local))
    alike = new.map(old.value_counts()).fillna(0)
    if "record_id" in learned.frame and "record_id" in local.frame:
        known = pd.MultiIndex.from_arrays([learned.frame["record_id"], old])
        same = pd.MultiIndex.from_arrays([local.frame["record_id"], new]).isin(known)
        if _beyond_chance(same.sum(), (alike - same).sum() / len(old)):
            return int(same.sum())
    copies, distinct = new[alike > 0].nunique(), new.nunique()
    # Another place may have more of the common rows, such as total losses.
    chance = 3 * old.duplicated(keep=False).mean() * distinct
    return (
        int(sum(alike > 0)) if copies > distinct / 10 and _beyond_chance(copies, chance + 1) else 0
    )


def _beyond_chance(count: int, expected: float) -> bool:
    return bool(stats.poisson.sf(count - 1, expected) < 1e-4)
