"""A study as a job."""

import json
from collections.abc import Callable
from functools import partial

from floodloss.datasets import store
from floodloss.db import Database
from floodloss.jobs.kind import Kind, Task, Unit
from floodloss.studies import planning
from floodloss.studies.context import Study
from floodloss.studies.design import Design
from floodloss.studies.sample import sample_of


def _open(db: Database, job_id: int) -> tuple[Design, Study]:
    stored = db.one("studies.of_job", id=job_id)
    design = Design.of(**stored["settings"])
    return design, design.on(sample_of(store.read(db, stored)), stored["choices"] or {})


def _plan(db: Database, job_id: int, stage: int) -> list[Task]:
    """First make the choices that follow from the stage that has just ended."""
    design, study = _open(db, job_id)
    plan = planning.plan(design, study.sample)
    for name, experiment in design.experiments.items():
        if plan.stages.get(name) == stage - 1:
            read = partial(_read, db, job_id, name)
            for choice, value in experiment.choose(name, read).items():
                db.run("choices.store", id=job_id, name=choice, value=json.dumps(value))
    tasks = [task for task in plan.tasks if plan.stages[task["experiment"]] == stage]
    # The longest go first, so that no core is left alone with one at the end.
    return sorted(tasks, key=lambda task: -task["seconds"])


def _read(db: Database, job_id: int, experiment: str, query: str) -> list[dict[str, object]]:
    return db.rows(f"choices.{query}", id=job_id, experiment=experiment)


def _run(db: Database, unit: Unit) -> Callable[[], None]:
    design, study = _open(db, unit.job_id)
    name = unit.task["experiment"]
    results = design.experiments[name].run(study, unit.task)

    def keep() -> None:
        for table, rows in results.items():
            owned = [row | {"job_id": unit.job_id, "experiment": name} for row in rows]
            db.run(f"studies.store_{table}", rows=json.dumps(owned))

    return keep


STUDY = Kind("study", _plan, _run)
