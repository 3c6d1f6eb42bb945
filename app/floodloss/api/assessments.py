"""Flood maps and assessments."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Response

from floodloss.api import answers, downloads
from floodloss.api.connections import Db, SlowDb
from floodloss.api.paging import Page, Wanted
from floodloss.api.problems import conflicts
from floodloss.api.submissions import QUEUES, Submission
from floodloss.assessment import comparison, export
from floodloss.assessment import submission as submitting
from floodloss.assessment.request import Assess
from floodloss.hazards import store as hazards
from floodloss.reporting.assessment import summary
from floodloss.requests import Name
from floodloss.uploads import operations

router = APIRouter(tags=["Hazards and assessments"])

Table = Literal[export.TABLES]  # type: ignore[valid-type]


class Compare(comparison.Compare):
    format: downloads.Format = "json"
    annual: bool = False


@router.post("/hazards", **QUEUES)
def load_hazard(submission: Submission, request: operations.LoadHazard) -> Any:
    """Load a flood map from a GeoTIFF or an ASCII grid, of depths or of water levels."""
    return submission.carry_out(request)


@router.get("/hazards", response_model=Page[answers.Hazard])
def list_hazards(db: Db, wanted: Wanted) -> Any:
    return wanted.cut(db.rows("hazards.list"))


@router.get("/hazards/{name:path}", response_model=answers.Hazard)
def get_hazard(db: Db, name: Name) -> Any:
    return hazards.describe(db, name)


@router.delete("/hazards/{name:path}", status_code=204)
def delete_hazard(db: SlowDb, name: Name) -> None:
    """Refused with 409, and their names, while assessments rest on it."""
    with conflicts():
        hazards.delete(db, name)


@router.post("/assessments", **QUEUES)
def assess(submission: Submission, request: Assess) -> Any:
    """Apply a model to flood maps: the loss of each building, and expected annual damage."""
    return submission.queue(request, lambda: submitting.submit(submission.db, request)["job_id"])


@router.get("/assessments", response_model=Page[answers.Assessment])
def list_assessments(db: Db, wanted: Wanted) -> Any:
    return wanted.cut(db.rows("assessments.list"))


@router.get("/assessments/{name:path}", response_model=answers.AssessmentDetails)
def get_assessment(db: Db, name: Name) -> Any:
    return summary.describe(db, name)


@router.delete("/assessments/{name:path}", status_code=204)
def delete_assessment(db: SlowDb, name: Name) -> None:
    """With its job and results."""
    with conflicts():
        submitting.delete(db, name)


@router.get("/assessment-files/{name:path}", **downloads.gives("gpkg", "parquet", "csv", "xlsx"))
def export_assessment(
    db: SlowDb, name: Name, table: Table = "losses", format: downloads.FileFormat = "gpkg"
) -> Response:
    with export.results(db, name, table) as result:
        return downloads.table(result, f"{name}-{table}", format)


@router.get("/assessment-comparison", response_model=answers.Comparison, responses=downloads.TABLES)
def compare_assessments(db: SlowDb, request: Annotated[Compare, Query()]) -> Any:
    """In total; or, as a file, building by building: on each map, or with `annual` in a year."""
    if request.format == "json":
        return comparison.compare(
            db, comparison.Compare(before=request.before, after=request.after)
        )
    with export.changes(db, request, request.annual) as result:
        return downloads.table(result, f"{request.before}-{request.after}", request.format)
