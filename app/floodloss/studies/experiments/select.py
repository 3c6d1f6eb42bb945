"""Choosing how many of a model's features to keep, in the order that they have."""

from collections.abc import Callable
from typing import Literal, Self

from pydantic import Field, model_validator

from floodloss.columns import POOL
from floodloss.db import Row
from floodloss.jobs.kind import Task
from floodloss.requests import Name
from floodloss.studies.context import Choices, Model, Study
from floodloss.studies.experiments.base import BaseExperiment, Results, Skips, batches
from floodloss.studies.experiments.scoring import resample
from floodloss.studies.sample import Unsupported
from floodloss.studies.splitters import RandomSplits, Splitter


class Select(BaseExperiment):
    kind: Literal["select"]
    model: Name
    fewest: int = Field(default=2, ge=1)
    most: int = Field(default=10, ge=1)
    splitter: Splitter = RandomSplits()

    @model_validator(mode="after")
    def _is_a_range(self) -> Self:
        if self.fewest > self.most:
            raise ValueError("fewest is above most")
        return self

    def model_names(self, study: Study) -> tuple[str, ...]:
        return (self.model,)

    def plan(self, study: Study, models: list[str], skips: Skips) -> list[Task]:
        available = len(study.model(self.model).features)
        if available < self.fewest:
            raise Unsupported(f"it needs {self.fewest} variables, and there are {available}")
        count = self.splitter.count(study.sample)
        return [
            task
            for size in range(self.fewest, min(self.most, available) + 1)
            for task in batches(
                count, self._first(study, size).cost(study.sample), size=size, group=POOL
            )
        ]

    def run(self, study: Study, task: Task) -> Results:
        size = task["size"]
        model = self._first(study, size)
        if len(model.features) < size:  # An earlier experiment has left fewer than were planned.
            return {}
        results = resample(study, task, self.splitter, model, f"first_{size}", optimistic=True)
        return {"scores": [row | {"features": model.features} for row in results["scores"]]}

    def offers(self, name: str) -> dict[str, str]:
        return {f"@{name}.reliable": self.model, f"@{name}.precise": self.model}

    def choose(self, name: str, read: Callable[[str], list[Row]]) -> Choices:
        sizes = read("selection")  # Smallest first, so that a tie goes to the simpler model.
        reliability = "interval_score_relative"
        if any(size[reliability] is None for size in sizes):  # Every median was 0.
            reliability = "interval_score"
        return {
            f"@{name}.reliable": min(sizes, key=lambda size: size[reliability])["features"],
            f"@{name}.precise": min(sizes, key=lambda size: size["mae"])["features"],
        }

    def _first(self, study: Study, size: int) -> Model:
        model = study.model(self.model)
        return model.model_copy(update={"features": model.features[:size]})
