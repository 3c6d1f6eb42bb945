"""Following, cancelling and retrying jobs."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response

from floodloss.api import answers
from floodloss.api.access import API, is_admin
from floodloss.api.connections import Db, SlowDb
from floodloss.api.paging import Id, Page, Paging
from floodloss.api.problems import conflicts, reworded
from floodloss.api.submissions import QUEUES
from floodloss.db import Database, Row
from floodloss.jobs import lifecycle, messages
from floodloss.uploads import job

router = APIRouter(prefix="/jobs", tags=["Jobs"])


class JobFilter(Paging):
    status: answers.Status | None = None


def as_seen(db: Database, request: Request, jobs: list[Row]) -> list[Row]:
    detailed = job.detailed(db, jobs, private=is_admin(request))
    return [each | {"error": each["error"] and reworded(each["error"])} for each in detailed]


@router.get("", response_model=Page[answers.Job])
def list_jobs(db: Db, request: Request, wanted: Annotated[JobFilter, Query()]) -> Any:
    """Newest first."""
    jobs = db.rows("jobs.list", status=wanted.status, limit=wanted.limit + 1, offset=wanted.offset)
    return wanted.page(as_seen(db, request, jobs))


@router.get("/{job_id}", response_model=answers.Job)
def get_job(db: Db, request: Request, job_id: Id) -> Any:
    return as_seen(db, request, [lifecycle.find(db, job_id)])[0]


@router.post("/{job_id}/cancel", response_model=answers.Job)
def cancel_job(db: SlowDb, job_id: Id) -> Any:
    """Its finished units are kept for a retry. A load or a match leaves nothing behind."""
    with conflicts():
        return lifecycle.cancel(db, job_id)


@router.post("/{job_id}/retry", **QUEUES)
def retry_job(db: SlowDb, request: Request, response: Response, job_id: Id) -> Any:
    """Resume a failed or cancelled job."""
    with conflicts():
        retried = lifecycle.retry(db, job_id)
    messages.top_up(db, request.app.state.celery)
    response.headers["Location"] = f"{API}/jobs/{job_id}"
    return retried
