"""A job from submission to its end."""

import json
from collections.abc import Callable

from floodloss import __version__
from floodloss.db import Database, Row
from floodloss.errors import BadInput, NotFound
from floodloss.jobs.kind import Kind

ACTIVE = ("queued", "running")


def submit(
    db: Database, kind: Kind, name: str, seed: int, seconds: float, describe: Callable[[int], None]
) -> int:
    """Create a job, let `describe` store what its kind needs to know, and plan its first stage.

    `seconds` is the sum of the "seconds" of the tasks of all its stages.
    """
    with db.transaction():
        about = {"kind": kind.name, "name": name, "seed": seed, "seconds": seconds}
        job = db.one("jobs.create", **about, version=__version__)
        describe(job["id"])
        begin_stage(db, kind, job["id"], 0)
    return int(job["id"])


def begin_stage(db: Database, kind: Kind, job_id: int, stage: int) -> None:
    if tasks := kind.plan(db, job_id, stage):
        db.run("jobs.add_stage", id=job_id, stage=stage, tasks=json.dumps(tasks), count=len(tasks))
    else:
        db.run("jobs.end", id=job_id, status="succeeded", error=None)


def find(db: Database, job_id: int | None) -> Row:
    """The job with this id, or else the newest."""
    if job := db.first("jobs.find", id=job_id):
        return job
    raise NotFound("There are no jobs yet." if job_id is None else f"There is no job {job_id}.")


def unfinished(lack: str, owner: Row) -> BadInput:
    """The error for using a study, model or assessment, which has a `job_id` and its `status`."""
    verb = "wait" if owner["status"] in ACTIVE else "retry"
    return BadInput(
        f"{lack}: its job's status is {owner['status']}. "
        f"Try `floodloss jobs {verb} {owner['job_id']}`."
    )


def cancel(db: Database, job_id: int) -> Row:
    if not db.run("jobs.end", id=job_id, status="cancelled", error=None).rowcount:
        status = find(db, job_id)["status"]
        raise BadInput(f"Job {job_id} has ended already: its status is {status}.")
    return find(db, job_id)


def retry(db: Database, job_id: int) -> Row:
    """Take up a failed or cancelled job again. Its finished units stand."""
    if not db.one("jobs.retry", id=job_id)["retried"]:
        raise BadInput(
            f"Only a failed or cancelled job can be retried. The status of job {job_id} is "
            f"{find(db, job_id)['status']}."
        )
    return find(db, job_id)
