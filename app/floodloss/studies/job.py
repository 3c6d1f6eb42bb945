"""A study as a job."""

import json
from collections.abc import Callable

from floodloss.datasets import store
from floodloss.db import Database
from floodloss.jobs.kind import Kind, Task, Unit
from floodloss.studies.design import Design
from floodloss.studies.sample import Sample, sample_of
from floodloss.studies.seeds import seed_for


def _open(db: Database, job_id: int) -> tuple[Design, Sample]:
    study = db.one("studies.of_job", id=job_id)
    return Design.of(**study["settings"]), sample_of(store.read(db, study))


def _plan(db: Database, job_id: int, stage: int) -> list[Task]:
    if stage > 0:  # No experiment needs another's results.
        return []
    design, sample = _open(db, job_id)
    return [
        task | {"experiment": name}
        for name, experiment in design.experiments.items()
        for task in experiment.plan(design.models, sample)
    ]


def _run(db: Database, unit: Unit) -> Callable[[], None]:
    design, sample = _open(db, unit.job_id)
    name = unit.task["experiment"]
    scores = design.experiments[name].run(
        unit.task, design.models, sample, seed_for(unit.seed, name)
    )
    rows = json.dumps([row | {"job_id": unit.job_id, "experiment": name} for row in scores])

    def keep() -> None:
        db.run("studies.store_scores", rows=rows)

    return keep


STUDY = Kind("study", _plan, _run)
