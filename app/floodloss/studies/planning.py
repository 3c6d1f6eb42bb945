"""Checking a study against a dataset, and cutting it into stages of tasks.

A plan depends on no result: a task names the choices that it needs, and gets them when it runs.
So the whole amount of work is known before any of it is queued.
"""

from dataclasses import dataclass, field

from floodloss.db import Row
from floodloss.errors import BadInput
from floodloss.jobs.kind import Task
from floodloss.studies.context import Study
from floodloss.studies.design import Design
from floodloss.studies.experiments.base import PLANNED, BaseExperiment, Skips, count_work
from floodloss.studies.sample import Sample, Unsupported

NAMED_STEPS = 5


@dataclass
class Plan:
    tasks: list[Task] = field(default_factory=list)
    stages: dict[str, int] = field(default_factory=dict)
    """Of each experiment that runs."""
    skipped: list[Row] = field(default_factory=list)


def plan(design: Design, sample: Sample) -> Plan:
    # Until a choice is made, the most that it could be stands in for it.
    study, whole = design.on(sample, choices={}), Plan()
    ready_at: dict[str, int] = {}
    PLANNED.set((0, 0))
    for name, experiment in design.experiments.items():
        skips, tasks = Skips(), []
        try:
            models = _supported_models(study, experiment, skips)
            if models or not experiment.model_names(study):
                with skips.unless_unsupported("everything"):
                    tasks = experiment.plan(study, models, skips)
        except BadInput as error:
            raise BadInput(f"Experiment {name!r}: {error}") from error
        if tasks:
            needs = [need for model in models for need in study.needs(model)]
            needs += getattr(experiment, "features", ())
            whole.stages[name] = max((ready_at.get(need, 0) for need in needs), default=0)
            whole.tasks += [task | {"experiment": name} for task in tasks]
            PLANNED.set((0, 0))  # Count again, with the tasks that were not cut into batches.
            count_work(len(whole.tasks), sum(task["fits"] for task in whole.tasks))
        for choice, model in experiment.offers(name).items():
            if tasks and model in models:
                study.choices[choice] = study.model(model).features if choice != name else {}
                ready_at[choice] = whole.stages[name] + 1
            else:
                study.choices[choice] = Unsupported(list(skips.steps)[-1])
        whole.skipped += [
            {"experiment": name, "step": _listed(steps), "reason": reason}
            for reason, steps in skips.steps.items()
        ]
    if not whole.tasks:
        reasons = dict.fromkeys(skip["reason"] for skip in whole.skipped)
        raise BadInput(f"No step of the study can run on this dataset: {'; '.join(reasons)}.")
    return whole


def _supported_models(study: Study, experiment: BaseExperiment, skips: Skips) -> list[str]:
    supported = []
    for name in dict.fromkeys(experiment.model_names(study)):
        with skips.unless_unsupported(name):
            model = study.model(name)
            for feature in model.features:
                study.sample.refuse_leak(feature)
            if model.shuffle and not set(model.shuffle) & set(model.features):
                raise BadInput(f"What model {name!r} is to shuffle is not among the features.")
            model.check(study.sample)
            supported.append(name)
    return supported


def _listed(steps: list[str]) -> str:
    more = len(steps) - NAMED_STEPS
    return ", ".join(steps[:NAMED_STEPS]) + (f" and {more:,} more" if more > 0 else "")
