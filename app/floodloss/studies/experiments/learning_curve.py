"""How many buildings must be surveyed in a place: scores by the size of the local survey."""

from collections.abc import Iterator
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from floodloss.db import Row
from floodloss.errors import unknown
from floodloss.jobs.kind import Task
from floodloss.learning.kernel import Integers
from floodloss.learning.scores import Forecast
from floodloss.requests import Name
from floodloss.studies.context import Study
from floodloss.studies.experiments.base import BaseExperiment, Results, Skips, batches, parts
from floodloss.studies.experiments.scoring import score_row
from floodloss.studies.learners.calibrated import CalibratedModel
from floodloss.studies.sample import Sample, Unsupported
from floodloss.studies.splitters.base import MAX_REPEATS

TEST_SHARE = 1 / 3
FEWEST_ELSEWHERE = 20


class LearningCurve(BaseExperiment):
    kind: Literal["learning-curve"]
    model: Name
    sizes: tuple[Annotated[int, Field(ge=10)], ...] = Field(
        default=(20, 50, 100, 200, 500, 1000), min_length=1, max_length=100
    )
    repeats: int = Field(default=10, ge=1, le=MAX_REPEATS)
    by_group: bool = False
    groups: tuple[str, ...] = ()
    """Only these."""

    def model_names(self, study: Study) -> tuple[str, ...]:
        return (self.model,)

    def plan(self, study: Study, models: list[str], skips: Skips) -> list[Task]:
        model, tasks = study.model(self.model), []
        found = parts(study, self.by_group or bool(self.groups), skips)
        if strangers := [name for name in self.groups if name not in found]:
            raise unknown(f"{study.group_by} of {study.min_group_rows} rows", strangers[0], found)
        for group in dict.fromkeys(self.groups or found):
            with skips.unless_unsupported(group):
                sizes = self._sizes(found[group])
                seconds = sum(model.cost(found[group].take(np.arange(size))) for size in sizes)
                tasks += batches(self.repeats, seconds, len(sizes), group=group, source="local")
                elsewhere = study.sample.buildings[_elsewhere(study, group)]
                if isinstance(model, CalibratedModel) and len(set(elsewhere)) >= FEWEST_ELSEWHERE:
                    seconds = model.cost(study.sample) + 0.02 * self.repeats * len(sizes)
                    task = {"start": 0, "stop": self.repeats, "seconds": seconds, "fits": 1}
                    tasks.append(task | {"group": group, "source": "recalibrated"})
        return tasks

    def run(self, study: Study, task: Task) -> Results:
        group, source = task["group"], task["source"]
        model, whole = study.model(self.model, group), study.sample
        if source == "recalibrated" and isinstance(model, CalibratedModel):
            moved = model.train(whole, _elsewhere(study, group), study.seed_at(self.model, group))

        def forecast(local: Integers, test: Integers, seed: int) -> Forecast:
            if source == "local":
                return model.train(whole, local, seed).forecast(test)
            if not len(local):
                return moved.forecast(test)
            fitted = moved.calibrated.recalibrated(moved.X[local], whole.y[local])
            return fitted.spread(moved.X[test], False).forecast(whole.y[test])

        rows: list[Row] = []
        for repeat in range(task["start"], task["stop"]):
            seed = study.seed_at("survey", group, repeat)
            for size, local, test in self._surveys(study.part(group), seed):
                if size or source != "local":
                    labels = {"model": self.model, "part": group, "source": source}
                    labels |= {"buildings": size, "repeat": repeat}
                    predicted = forecast(local, test, seed)
                    rows.append(score_row(model, whole.take(test), predicted, **labels))
        return {"learning_curves": rows}

    def _sizes(self, sample: Sample) -> list[int]:
        available = int(len(np.unique(sample.buildings)) * (1 - TEST_SHARE))
        if min(self.sizes) > available:
            raise Unsupported(f"a survey of {min(self.sizes)} would leave too few to score on")
        return sorted({size for size in self.sizes if size <= available})

    def _surveys(self, sample: Sample, seed: int) -> Iterator[tuple[int, Integers, Integers]]:
        """Growing surveys, from none at all, each with the same rows to score on."""
        buildings, place = np.unique(sample.buildings, return_inverse=True)
        turn = np.random.default_rng(seed).permutation(len(buildings))[place]
        test = sample.rows[turn >= int(len(buildings) * (1 - TEST_SHARE))]
        return ((size, sample.rows[turn < size], test) for size in (0, *self._sizes(sample)))


def _elsewhere(study: Study, group: str) -> Integers:
    is_here = np.isin(study.sample.buildings, study.part(group).buildings)
    return np.flatnonzero(~is_here)
