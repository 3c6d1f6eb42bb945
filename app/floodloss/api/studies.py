"""Studies."""

import tomllib
from typing import Annotated, Any

from fastapi import APIRouter
from fastapi.responses import JSONResponse
from pydantic import BeforeValidator, Field

from floodloss.api import answers
from floodloss.api.connections import Db, SlowDb
from floodloss.api.paging import Page, Wanted
from floodloss.api.problems import conflicts
from floodloss.api.submissions import QUEUES, Submission
from floodloss.requests import Name
from floodloss.studies import results
from floodloss.studies import submission as submitting
from floodloss.studies.builtin import BUILT_IN
from floodloss.studies.design import Design

router = APIRouter(tags=["Studies"])

CHANGES = {"seed", "group_by", "min_group_rows"}


def designs() -> dict[str, str]:
    return {name: file.read_text(encoding="utf-8") for name, file in BUILT_IN.items()}


def _parsed(design: Any) -> Any:
    """Text is never a path, as it is on the command line."""
    return tomllib.loads(designs().get(design, design)) if isinstance(design, str) else design


Given = Annotated[Design, BeforeValidator(_parsed, json_schema_input_type=str | Design)]


class QueueStudy(submitting.RunStudy):
    design: Given = Field(
        description="`footprints`, `events`, the text of a study file, or the same as an object.",
        examples=["footprints"],
    )
    seed: int | None = Field(default=None, description="In place of the design's.")
    group_by: str | None = Field(default=None, description="In place of the design's.")
    min_group_rows: int | None = Field(default=None, description="In place of the design's.")

    def changed(self) -> submitting.RunStudy:
        design = self.design.model_dump() | self.model_dump(include=CHANGES, exclude_none=True)
        return submitting.RunStudy.of(**self.model_dump(exclude=CHANGES) | {"design": design})


_PLAN = {200: {"model": answers.Plan, "description": "With `dry_run`: the work that it would be."}}


@router.post("/studies", **QUEUES | {"responses": QUEUES["responses"] | _PLAN})
def run_study(submission: Submission, request: QueueStudy) -> Any:
    def submit() -> Any:
        return submitting.submit(submission.db, request.changed())

    if request.dry_run:
        return JSONResponse(submit())
    return submission.queue(request, lambda: submit()["job_id"])


@router.get("/studies", response_model=Page[answers.Study])
def list_studies(db: Db, wanted: Wanted) -> Any:
    return wanted.cut(db.rows("studies.list"))


@router.get("/studies/{name:path}", response_model=answers.StudyDetails)
def get_study(db: Db, name: Name) -> Any:
    """Its settings and, once it has succeeded, its main results."""
    return results.describe(db, name)


@router.delete("/studies/{name:path}", status_code=204)
def delete_study(db: SlowDb, name: Name) -> None:
    """With its job and results."""
    with conflicts():
        results.delete(db, name)


@router.get("/designs", response_model=Page[answers.Design])
def list_designs(wanted: Wanted) -> Any:
    """The built-in study files, to copy and edit."""
    return wanted.cut([{"name": name, "toml": text} for name, text in designs().items()])
