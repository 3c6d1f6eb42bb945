"""Checking a study and queuing it."""

import json

from floodloss.datasets import store
from floodloss.db import Database, Row
from floodloss.errors import BadInput
from floodloss.jobs import lifecycle
from floodloss.requests import Name, Request
from floodloss.studies import planning, results
from floodloss.studies.design import Design
from floodloss.studies.job import STUDY
from floodloss.studies.sample import sample_of


class RunStudy(Request):
    name: Name
    dataset: Name
    design: Design
    quick: bool = False
    replace: bool = False
    dry_run: bool = False


def submit(db: Database, request: RunStudy) -> Row:
    """Returns the expected work, the skipped steps and, unless it is a dry run, the `job_id`."""
    design = request.design.quickened() if request.quick else request.design
    with db.transaction():
        stored = db.named("datasets", "dataset", request.dataset)
        sample = sample_of(store.read(db, stored))
        plan = planning.plan(design, sample)
        seconds = sum(task["seconds"] for task in plan.tasks)
        summary = {
            "rows": len(sample),
            "buildings": int(sample.buildings.max()) + 1,
            "fits": sum(task["fits"] for task in plan.tasks),
            "units": len(plan.tasks),
            "core_seconds": seconds,
            "quick": request.quick,
            "skipped": plan.skipped,
        }
        if request.dry_run:
            return summary
        db.reserve("study", request.name)
        if request.replace and db.first("studies.lock", name=request.name):
            results.delete(db, request.name)

        def record(job_id: int) -> None:
            created = db.first(
                "studies.create",
                job_id=job_id,
                name=request.name,
                dataset_id=stored["id"],
                settings=design.model_dump_json(),
                quick=request.quick,
                skipped=json.dumps(plan.skipped),
            )
            if not created:
                raise BadInput(f"A study named {request.name!r} exists. To redo it, add --replace.")

        job_id = lifecycle.submit(db, STUDY, request.name, design.seed, seconds, record)
    return summary | {"job_id": job_id}
