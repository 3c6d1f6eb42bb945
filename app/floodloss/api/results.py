"""Jobs and scores."""

from datetime import datetime
from typing import Annotated, Generic, Literal, TypeVar

from fastapi import APIRouter, Depends, Query
from pydantic import BaseModel, Field

from floodloss.api.access import Db, require_token
from floodloss.db import Database, Row
from floodloss.jobs import lifecycle
from floodloss.requests import Name, Request

router = APIRouter(dependencies=[Depends(require_token)])

Item = TypeVar("Item")
Status = Literal["queued", "running", "succeeded", "failed", "cancelled"]


class Job(BaseModel):
    id: int
    kind: str
    name: str
    status: Status
    units_done: int
    units_total: int
    error: str | None
    created_at: datetime
    started_at: datetime | None
    finished_at: datetime | None
    progress: float | None


class Score(BaseModel):
    study: str
    experiment: str
    model: str
    trained_on: str
    tested_on: str
    metric: str
    mean: float | None
    sd: float | None
    repeats: int
    optimistic: bool
    dataset: str
    dataset_hash: str
    seed: int
    version: str
    synthetic: bool
    quick: bool


class Page(BaseModel, Generic[Item]):
    items: list[Item]
    next_offset: int | None
    """Where the next page starts; null on the last."""


class Paging(Request):
    limit: int = Field(default=100, ge=1, le=1000)
    offset: int = Field(default=0, ge=0, lt=2**62)


class JobFilter(Paging):
    status: Status | None = None


class ScoreFilter(Paging):
    study: Name | None = None
    model: Name | None = None
    metric: Name | None = None


@router.get("/jobs", response_model=Page[Job])
def list_jobs(db: Db, wanted: Annotated[JobFilter, Query()]) -> Row:
    """Newest first."""
    return _page(db, "jobs.list", wanted)


@router.get("/jobs/{job_id}", response_model=Job)
def get_job(db: Db, job_id: int) -> Row:
    return lifecycle.find(db, job_id)


@router.get("/scores", response_model=Page[Score])
def list_scores(db: Db, wanted: Annotated[ScoreFilter, Query()]) -> Row:
    """The rows of report.scores."""
    return _page(db, "studies.scores", wanted)


def _page(db: Database, query: str, wanted: Paging) -> Row:
    rows = db.rows(query, **wanted.model_dump() | {"limit": wanted.limit + 1})
    next_offset = wanted.offset + wanted.limit if len(rows) > wanted.limit else None
    return {"items": rows[: wanted.limit], "next_offset": next_offset}
