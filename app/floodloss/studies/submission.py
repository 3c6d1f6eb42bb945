"""Checking a study and queuing it."""

from floodloss.datasets import store
from floodloss.db import Database
from floodloss.errors import BadInput
from floodloss.jobs import lifecycle
from floodloss.requests import Name, Request
from floodloss.studies import results
from floodloss.studies.design import Design
from floodloss.studies.job import STUDY
from floodloss.studies.sample import sample_of


class RunStudy(Request):
    name: Name
    dataset: Name
    design: Design
    replace: bool = False


def submit(db: Database, request: RunStudy) -> int:
    """Check the study against its dataset, and queue it. Returns the job's id."""
    with db.transaction():
        stored = db.named("datasets", "dataset", request.dataset)
        sample = sample_of(store.read(db, stored))
        for name, model in request.design.models.items():
            try:
                model.check(sample)
            except BadInput as error:
                raise BadInput(f"Model {name!r}: {error}") from error
        if request.replace and db.first("studies.lock", name=request.name):
            results.delete(db, request.name)

        def record(job_id: int) -> None:
            settings = request.design.model_dump_json()
            study = {"name": request.name, "dataset_id": stored["id"], "settings": settings}
            if not db.first("studies.create", job_id=job_id, **study):
                raise BadInput(f"A study named {request.name!r} exists. To redo it, add --replace.")

        return lifecycle.submit(db, STUDY, request.name, request.design.seed, record)
