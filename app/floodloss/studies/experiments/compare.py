"""Scoring several models on the same splits."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Literal

from floodloss.db import Row
from floodloss.errors import unknown
from floodloss.jobs.kind import Task
from floodloss.requests import Name, Request
from floodloss.studies.learners import Model
from floodloss.studies.sample import Sample
from floodloss.studies.seeds import seed_for
from floodloss.studies.splitters import RandomSplits, Splitter

UNIT_SECONDS = 0.5  # Long enough to hide the queue, short enough to keep all cores busy to the end.
EVERYTHING = "all"


class Compare(Request):
    kind: Literal["compare"] = "compare"
    models: tuple[Name, ...] = ()
    """All of the study's, if none is named."""
    splitter: Splitter = RandomSplits()

    def plan(self, models: Mapping[str, Model], sample: Sample) -> list[Task]:
        count = self.splitter.count(sample.buildings)
        tasks: list[Task] = []
        for name in dict.fromkeys(self.models or models):
            if name not in models:
                raise unknown("model", name, models)
            cost = models[name].seconds(len(sample.y), len(sample.expand(models[name].features)))
            step = max(min(int(UNIT_SECONDS / cost), count // 4), 1)
            tasks += [
                {"model": name, "start": start, "stop": min(start + step, count)}
                for start in range(0, count, step)
            ]
        return tasks

    def run(self, task: Task, models: Mapping[str, Model], sample: Sample, seed: int) -> list[Row]:
        rows = []
        for repeat in range(task["start"], task["stop"]):
            train, test = self.splitter.split(sample.buildings, seed, repeat)
            model_seed = seed_for(seed, task["model"], repeat)
            scores = models[task["model"]].evaluate(sample, (train, test), model_seed)
            rows.append(
                {
                    "model": task["model"],
                    "trained_on": EVERYTHING,
                    "tested_on": EVERYTHING,
                    "repeat": repeat,
                    "train_rows": len(train),
                    "test_rows": len(test),
                    **asdict(scores),
                }
            )
        return rows
