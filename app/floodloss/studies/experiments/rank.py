"""How much each variable matters to a model. A higher value is always more important."""

from collections.abc import Callable
from typing import Literal, Self

import numpy as np
import pandas as pd
from pydantic import Field, model_validator

from floodloss.columns import POOL
from floodloss.db import Row
from floodloss.jobs.kind import Task
from floodloss.learning.kernel import Floats
from floodloss.requests import Name
from floodloss.studies.context import Choices, Model, Study
from floodloss.studies.experiments.base import BaseExperiment, Results, Skips, batches, parts
from floodloss.studies.experiments.grid import Grid, grow
from floodloss.studies.sample import Sample
from floodloss.studies.splitters import Folds, Splitter
from floodloss.studies.splitters.base import Split


class Rank(BaseExperiment):
    kind: Literal["rank"]
    models: tuple[Name, ...] = Field(min_length=1)
    method: Literal["permutation", "alone", "oob"] = "permutation"
    splitter: Splitter = Folds()
    grid: Grid = Grid()
    by_group: bool = False
    important_from: float = Field(default=0.2, gt=0)
    """A variable is important if its shares of each group's importance add up to this."""

    @model_validator(mode="after")
    def _settings_suit_the_method(self) -> Self:
        is_oob = self.method == "oob"
        if (self.splitter != Folds()) if is_oob else (self.grid != Grid()):
            raise ValueError(f"method {self.method!r} takes no {'splitter' if is_oob else 'grid'}")
        return self

    def model_names(self, study: Study) -> tuple[str, ...]:
        return self.models

    def plan(self, study: Study, models: list[str], skips: Skips) -> list[Task]:
        tasks: list[Task] = []
        for group, sample in parts(study, self.by_group, skips).items():
            with skips.unless_unsupported(group):
                for name in models:
                    tasks += [
                        task | {"model": name, "group": group}
                        for task in self._batches(study.model(name), sample)
                    ]
        return tasks

    def run(self, study: Study, task: Task) -> Results:
        name, group, rows = task["model"], task["group"], []
        model, sample = study.model(name, group), study.part(group)
        for repeat in range(task["start"], task["stop"]):
            seed = study.seed_at(name, group, repeat)
            if self.method == "oob":
                trained = grow(self.grid.forests(model, sample)[repeat], sample, seed)
                values = trained.fitted.oob_importance(trained.encoder.groups)
            else:
                split = self.splitter.split(sample, study.seed_at("split", group), repeat)
                measure = _permuted if self.method == "permutation" else _alone
                values = measure(model, sample, split, seed)
            labels = {"model": name, "trained_on": group, "repeat": repeat, "method": self.method}
            rows += [
                labels | {"feature": feature, "importance": value}
                for feature, value in zip(model.features, values.tolist(), strict=True)
            ]
        return {"importance": rows}

    def offers(self, name: str) -> dict[str, str]:
        kinds = ("ranked",) if self.method == "alone" else ("ranked", "important")
        return {f"@{name}.{model}.{kind}": model for model in self.models for kind in kinds}

    def choose(self, name: str, read: Callable[[str], list[Row]]) -> Choices:
        choices = {}
        for model, ranks in pd.DataFrame(read("ranks")).groupby("model"):
            in_pool = ranks["trained_on"] == POOL
            ranked = ranks["feature"][in_pool].tolist()
            counted = ranks[in_pool if in_pool.all() else ~in_pool]
            shares = counted["share"].astype(float).groupby(counted["feature"]).sum()
            important = [feature for feature in ranked if shares[feature] >= self.important_from]
            choices[f"@{name}.{model}.ranked"] = ranked
            choices[f"@{name}.{model}.important"] = important or ranked[:1]
        return {offer: choices[offer] for offer in self.offers(name) if offer in choices}

    def _batches(self, model: Model, sample: Sample) -> list[Task]:
        if self.method == "oob":
            return [
                {"start": cell, "stop": cell + 1, "seconds": 2.5 * forest.cost(sample), "fits": 1}
                for cell, forest in enumerate(self.grid.forests(model, sample))
            ]
        p = len(model.features)
        fits = 1 + p if self.method == "alone" else 1
        return batches(self.splitter.count(sample), model.cost(sample) * (1 + p / 8), fits)


def _permuted(model: Model, sample: Sample, split: Split, seed: int) -> Floats:
    return model.train(sample, split.train, seed).permuted(split.test, seed)


def _alone(model: Model, sample: Sample, split: Split, seed: int) -> Floats:
    """The held-out squared error with all variables, less that with one alone."""

    def error(*features: str) -> float:
        trained = model.model_copy(update={"features": features}).train(sample, split.train, seed)
        predicted = trained.fitted.predict(trained.encoded(split.test))
        return float(np.square(predicted - sample.y[split.test]).mean())

    with_all = error(*model.features)
    return np.array([with_all - error(name) for name in model.features])
