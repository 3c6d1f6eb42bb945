"""Training as a job: first the folds that score a model, then the model itself."""

import json
from collections.abc import Callable
from dataclasses import replace
from typing import Literal

import numpy as np
import pandas as pd
from pydantic import Field

from floodloss.columns import DEPTHS
from floodloss.datasets import store as datasets
from floodloss.db import Database, Row
from floodloss.errors import BadInput
from floodloss.ingest.values import as_text
from floodloss.jobs import lifecycle
from floodloss.jobs.kind import Kind, Task, Unit
from floodloss.learning.applicability import Area
from floodloss.models import evidence, files, stock, store
from floodloss.models.card import Card, Predictor
from floodloss.models.model import Model
from floodloss.requests import Name, Request
from floodloss.studies import holdouts
from floodloss.studies.learners.calibrated import CalibratedModel
from floodloss.studies.sample import Sample, Unsupported, sample_of
from floodloss.studies.seeds import seed_for
from floodloss.studies.splitters.base import Split

FEWEST_BUILDINGS = 20
SCORED_ROWS = 20_000
IMPORTANCE_ROWS = 2000
LARGEST_FOREST = 30_000_000  # Rows × trees. A forest past it gets fewer trees.

Learner = Literal["forest", "xgboost", "curve", "sqrt", "linear", "power", "polynomial"]


class Train(Request):
    name: Name
    dataset: Name
    features: tuple[str, ...] = ()
    learner: Learner = "forest"
    includes_undamaged: bool = False
    seed: int = Field(default=1, ge=0, lt=2**63)


def submit(db: Database, request: Train) -> int:
    """Check the request and queue it. Returns the job's id."""
    with db.transaction():
        stored = db.named("datasets", "dataset", request.dataset)
        sample = sample_of(datasets.read(db, stored))
        if (buildings := len(np.unique(sample.buildings))) < FEWEST_BUILDINGS:
            raise BadInput(
                f"A 90% interval needs at least {FEWEST_BUILDINGS} buildings to learn from, and "
                f"dataset {request.dataset!r} has {buildings}."
            )
        try:
            settings = _settings(request, sample)
        except Unsupported as error:
            raise BadInput(f"The model cannot be trained: {error}.") from error
        for feature in settings.features:
            sample.refuse_leak(feature)
        settings.check(sample)
        seconds = settings.cost(sample) * (len(_folds(sample, request.seed)) + 1)

        def record(job_id: int) -> None:
            origin = {"dataset_id": stored["id"], "request": request.model_dump_json()}
            store.reserve(db, request.name, job_id=job_id, **origin)

        return lifecycle.submit(db, TRAIN, request.name, request.seed, seconds, record)


def _settings(request: Train, sample: Sample) -> CalibratedModel:
    is_curve = request.learner not in ("forest", "xgboost")
    depth = next((name for name in DEPTHS if name in sample.coded), DEPTHS[0])
    features = request.features or ((depth,) if is_curve else ("@all",))
    settings = CalibratedModel.of(
        features=sample.expand(features),
        base="curve" if is_curve else request.learner,
        shape=request.learner if is_curve and request.learner != "curve" else "sqrt",
    )
    trees = min(settings.trees, max(LARGEST_FOREST // len(sample), 50))
    return settings.model_copy(update={"trees": trees}) if request.learner == "forest" else settings


def _folds(sample: Sample, seed: int) -> list[tuple[str, Split]]:
    column, by_group = holdouts.by_group(sample, seed)
    by_building = holdouts.by_building(sample, seed, SCORED_ROWS)
    return [("buildings", split) for split in by_building] + [(str(column), s) for s in by_group]


def _open(db: Database, job_id: int) -> tuple[Row, Train, Sample]:
    stored = db.one("models.of_job", id=job_id)
    return stored, Train.of(**stored["request"]), sample_of(datasets.read(db, stored))


def _plan(db: Database, job_id: int, stage: int) -> list[Task]:
    _, request, sample = _open(db, job_id)
    seconds = _settings(request, sample).cost(sample)
    units = (len(_folds(sample, request.seed)), 1, 0)[stage]
    return [{"seconds": seconds}] * units


def _run(db: Database, unit: Unit) -> Callable[[], None]:
    stored, request, sample = _open(db, unit.job_id)
    if unit.stage == 0:
        scheme, (train, test, _) = _folds(sample, request.seed)[unit.position]
        seed = seed_for(request.seed, "fold", unit.position)
        spread = _settings(request, sample).train(sample, train, seed).spread(test)
        rows = evidence.held_out(scheme, sample.take(test), spread, seed)  # type: ignore[arg-type]
        document = json.dumps(rows.assign(model_id=stored["model_id"]).to_dict("records"))

        def keep_fold() -> None:
            db.run("models.store_held_out", rows=document)

        return keep_fold
    held_out = pd.DataFrame(db.rows("models.held_out", id=stored["model_id"]))
    model = _build(request, stored, sample, held_out)
    content = files.to_bytes(model)
    return lambda: store.fill(db, stored["model_id"], model, content)


def _build(request: Train, stored: Row, sample: Sample, held_out: pd.DataFrame) -> Model:
    frame, columns = sample.dataset.frame, sample.dataset.columns
    seed = seed_for(request.seed, "model")
    trained = _settings(request, sample).train(sample, np.arange(len(sample)), seed)
    features = trained.settings.features
    trial = trained.settings.as_trial(len(sample)).model_copy(update={"boosted_ends": False})
    importance = np.mean(
        [
            trial.train_plain(sample, train, seed).permuted(
                test[:: 1 + len(test) // IMPORTANCE_ROWS], seed
            )
            for train, test, _ in holdouts.by_building(sample, seed, IMPORTANCE_ROWS)
        ],
        axis=0,
    )
    nominal = list(map(sample.is_nominal, features))
    # On a few noisy rows a depth may seem not to matter, and then any depth would be applicable.
    weights = np.maximum(importance, np.isin(features, DEPTHS) * importance.clip(0).mean())
    area = Area.fit(trained.X, nominal, weights, sample.buildings, seed)
    shown = {"curve": {"shape"}, "xgboost": {"trees"}}.get(
        trained.settings.base, {"trees", "mtry", "min_samples_leaf", "boosted_ends"}
    )
    card = Card(
        learner=trained.settings.base,
        predictors=tuple(Predictor.of(columns[name], frame[name]) for name in features),
        sampling="max",
        given_damage=not request.includes_undamaged,
        synthetic=stored["synthetic"],
        settings=trained.settings.model_dump(include=shown),
        dataset=stored["name"],
        dataset_hash=stored["hash"],
        rows=len(sample),
        seed=request.seed,
        familiar={
            name: tuple(sorted(str(as_text(level)) for level in frame[name].dropna().unique()))
            for name in holdouts.deciding(sample, trained.across)
        },
        shared_error=trained.shared_error,
        flagged_in_training=area.flagged_in_training,
        importance=dict(zip(features, importance.tolist(), strict=True)),
        **evidence.summary(held_out, frame),
    )
    model = Model(card, trained.calibrated, area)
    return replace(model, card=card.model_copy(update={"curve": stock.typical_curve(model, frame)}))


TRAIN = Kind("train", _plan, _run)
