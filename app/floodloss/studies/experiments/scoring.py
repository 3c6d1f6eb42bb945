"""A forecast as rows of the tables of scores and predictions."""

from dataclasses import asdict

import numpy as np

from floodloss.db import Row
from floodloss.jobs.kind import Task
from floodloss.learning.scores import Forecast, score
from floodloss.studies.context import Model, Study
from floodloss.studies.experiments.base import Results
from floodloss.studies.sample import Sample
from floodloss.studies.splitters.base import BaseSplitter

KEPT_PREDICTIONS = 2000  # Of one model on one group: plenty for a plot.


def score_row(model: Model, tested: Sample, forecast: Forecast, /, **labels: object) -> Row:
    return labels | {"test_rows": len(tested)} | asdict(score(tested.y, forecast, model.point))


def prediction_rows(tested: Sample, forecast: Forecast, most: int, **labels: object) -> list[Row]:
    kept = np.linspace(0, len(tested), min(len(tested), max(most, 1)), endpoint=False).astype(int)
    columns = {
        "dataset_row": tested.rows + 1,
        "observed": tested.y,
        **{f"ratio_{name}": getattr(forecast, name) for name in ("mean", "p05", "p50", "p95")},
    }
    values = zip(*(column[kept].tolist() for column in columns.values()), strict=True)
    return [labels | dict(zip(columns, row, strict=True)) for row in values]


def resample(
    study: Study, task: Task, splitter: BaseSplitter, model: Model, name: str, optimistic: bool
) -> Results:
    """Score a model on a task's repeats. The splits depend on neither model nor experiment."""
    group, results = task["group"], Results(scores=[], predictions=[])
    sample = study.part(group)
    first_pass = splitter.first_pass(sample)
    for repeat in range(task["start"], task["stop"]):
        train, test, held_out = splitter.split(sample, study.seed_at("split", group), repeat)
        forecast = model.train(sample, train, study.seed_at(name, group, repeat)).forecast(test)
        tested = sample.take(test)
        labels = {"model": name, "trained_on": group, "tested_on": group, "repeat": repeat}
        about = {"train_rows": len(train), "held_out": held_out, "optimistic": optimistic}
        results["scores"].append(score_row(model, tested, forecast, **labels, **about))
        if repeat < first_pass:
            most = KEPT_PREDICTIONS // first_pass
            results["predictions"] += prediction_rows(tested, forecast, most, **labels)
    return results
