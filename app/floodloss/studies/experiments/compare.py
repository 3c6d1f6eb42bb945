"""Scoring several models on the same splits."""

from typing import Literal

from floodloss.jobs.kind import Task
from floodloss.requests import Name
from floodloss.studies.context import Study
from floodloss.studies.experiments.base import BaseExperiment, Results, Skips, batches, parts
from floodloss.studies.experiments.scoring import resample
from floodloss.studies.splitters import RandomSplits, Splitter


class Compare(BaseExperiment):
    kind: Literal["compare"] = "compare"
    models: tuple[Name, ...] = ()
    """All of the study's, if none is named."""
    splitter: Splitter = RandomSplits()
    by_group: bool = False
    headline: tuple[tuple[Name, Name], ...] = ()
    """The pairs (model, baseline) whose difference the summary shows first."""

    def model_names(self, study: Study) -> tuple[str, ...]:
        paired = (name for pair in self.headline for name in pair)
        return tuple(dict.fromkeys((*(self.models or study.models), *paired)))

    def plan(self, study: Study, models: list[str], skips: Skips) -> list[Task]:
        tasks: list[Task] = []
        for group, sample in parts(study, self.by_group, skips).items():
            with skips.unless_unsupported(group):
                count = self.splitter.count(sample)
                for name in models:
                    tasks += batches(count, study.model(name).cost(sample), model=name, group=group)
        return tasks

    def run(self, study: Study, task: Task) -> Results:
        name = task["model"]
        model = study.model(name, task["group"])
        return resample(study, task, self.splitter, model, name, bool(study.needs(name)))
