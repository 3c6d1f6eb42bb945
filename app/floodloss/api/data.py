"""Buildings, surveys, regions, matches and datasets.

A name may hold a slash, so it always ends an address.
"""

from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request

from floodloss.api import answers, downloads, report
from floodloss.api.access import ADMINS_ONLY
from floodloss.api.connections import Db, SlowDb
from floodloss.api.paging import Page, Wanted
from floodloss.api.problems import conflicts, reworded
from floodloss.api.submissions import QUEUES, Submission, creates
from floodloss.datasets import datasets
from floodloss.db import Database
from floodloss.errors import BadInput
from floodloss.ingest import buildings, regions
from floodloss.ingest.survey import surveys
from floodloss.matching import corrections, review
from floodloss.reporting import views
from floodloss.requests import Name
from floodloss.uploads import operations, preview

router = APIRouter()
BUILDINGS: dict[str, Any] = {"tags": ["Buildings and regions"]}
SURVEYS: dict[str, Any] = {"tags": ["Surveys and matches"]}
PERSONAL: dict[str, Any] = {**SURVEYS, "dependencies": ADMINS_ONLY}
DATASETS: dict[str, Any] = {"tags": ["Datasets"]}


@router.post("/buildings", **QUEUES, **BUILDINGS)
def load_buildings(submission: Submission, request: operations.LoadBuildings) -> Any:
    return submission.carry_out(request)


@router.get("/buildings", response_model=Page[answers.Collection], **BUILDINGS)
def list_buildings(db: Db, wanted: Wanted) -> Any:
    return wanted.cut(db.rows("buildings.list"))


@router.get("/buildings/{name:path}", response_model=answers.CollectionDetails, **BUILDINGS)
def get_buildings(db: Db, name: Name) -> Any:
    return buildings.describe(db, name)


@router.delete("/buildings/{name:path}", status_code=204, **BUILDINGS)
def delete_buildings(db: SlowDb, name: Name) -> None:
    """Refused with 409, and their names, while surveys or assessments rest on them."""
    with conflicts():
        buildings.delete(db, name)


@router.post("/attributes", **QUEUES, **BUILDINGS)
def load_attributes(submission: Submission, request: operations.LoadAttributes) -> Any:
    """Join storeys, floor heights or values to buildings."""
    return submission.carry_out(request)


@router.post("/regions", **QUEUES, **BUILDINGS)
def load_regions(submission: Submission, request: operations.LoadRegions) -> Any:
    return submission.carry_out(request)


@router.get("/regions", response_model=Page[answers.Region], **BUILDINGS)
def list_regions(db: Db, wanted: Wanted) -> Any:
    return wanted.cut(db.rows("regions.list"))


@router.delete("/regions/{name:path}", status_code=204, **BUILDINGS)
def delete_region(db: SlowDb, name: str) -> None:
    with conflicts():
        regions.delete(db, name)


@router.post("/survey-previews", response_model=answers.Preview, **SURVEYS)
def preview_survey(db: SlowDb, request: operations.LoadSurvey) -> Any:
    """Show how each column would be read, and store nothing."""
    found = preview.survey(db, request)
    return found | {"fault": found["fault"] and reworded(found["fault"])}


@router.post("/surveys", **QUEUES, **SURVEYS)
def load_survey(submission: Submission, request: operations.LoadSurvey) -> Any:
    return submission.carry_out(request)


@router.get("/surveys", response_model=Page[answers.Survey], **SURVEYS)
def list_surveys(db: Db, wanted: Wanted) -> Any:
    return wanted.cut(db.rows("surveys.list"))


@router.get("/surveys/{name:path}", response_model=answers.SurveyDetails, **SURVEYS)
def get_survey(db: SlowDb, name: Name) -> Any:
    return surveys.describe(db, name)


@router.delete("/surveys/{name:path}", status_code=204, **SURVEYS)
def delete_survey(db: SlowDb, name: Name) -> None:
    """Datasets made from it stay."""
    with conflicts():
        surveys.delete(db, name)


@router.get("/set-aside/{survey:path}", response_model=Page[answers.SetAside], **PERSONAL)
def list_set_aside(db: SlowDb, survey: Name, wanted: Wanted) -> Any:
    """The rows that were not loaded, as they were typed. For admins only."""
    return wanted.cut(db.rows("surveys.set_aside", id=db.named("surveys", "survey", survey)["id"]))


@router.post("/matches", **QUEUES, **SURVEYS)
def match(submission: Submission, request: operations.Match) -> Any:
    return submission.carry_out(request)


@router.get("/reviews/{survey:path}", **downloads.gives("gpkg"), **PERSONAL)
def export_review(db: SlowDb, survey: Name) -> Any:
    """Unmatched and doubtful records, with addresses, to edit in QGIS. For admins only."""
    write = partial(review.export, db, survey, replace=False)
    return downloads.file(f"{survey}-review", "gpkg", write)


@router.post("/corrections", **QUEUES, **SURVEYS)
def load_corrections(submission: Submission, request: operations.LoadCorrections) -> Any:
    return submission.carry_out(request)


@router.get("/corrections/{survey:path}", response_model=Page[answers.Correction], **PERSONAL)
def list_corrections(db: SlowDb, survey: Name, wanted: Wanted) -> Any:
    survey_id = db.named("surveys", "survey", survey)["id"]
    return wanted.cut(db.rows("corrections.list", survey=survey_id))


@router.delete("/corrections/{survey:path}", status_code=204, **SURVEYS)
def delete_corrections(
    db: SlowDb,
    survey: Name,
    record_id: Annotated[list[str] | None, Query(description="Once for each record.")] = None,
    everything: Annotated[bool, Query(alias="all", description="Of every record.")] = False,
) -> None:
    if bool(record_id) == everything:
        raise BadInput("Give either record_id or all=true.")
    corrections.delete(db, survey, record_id)


@router.post("/datasets", **creates(answers.DatasetDetails), **DATASETS)
def create_dataset(submission: Submission, request: datasets.CreateDataset) -> Any:
    """Freeze surveys or a query. The query runs under the read-only login."""
    return submission.create(request, "datasets", lambda: datasets.create(submission.db, request))


@router.get("/datasets", response_model=Page[answers.Dataset], **DATASETS)
def list_datasets(db: Db, wanted: Wanted) -> Any:
    return wanted.cut(db.rows("datasets.list"))


@router.get("/datasets/{name:path}", response_model=answers.DatasetDetails, **DATASETS)
def get_dataset(db: Db, name: Name) -> Any:
    return datasets.describe(db, name)


@router.delete("/datasets/{name:path}", status_code=204, **DATASETS)
def delete_dataset(db: SlowDb, name: Name) -> None:
    """Refused with 409, and their names, while studies or models rest on it."""
    with conflicts():
        datasets.delete(db, name)


@router.get(
    "/dataset-rows/{name:path}",
    response_model=Page[dict[str, Any]],
    responses=downloads.TABLES,
    **DATASETS,
)
async def get_dataset_rows(
    request: Request, name: Name, wanted: Annotated[report.Rows, Query()]
) -> Any:
    def select(db: Database, limit: int | None) -> str:
        db.named("datasets", "dataset", name)
        return views.select_dataset(name, limit, wanted.offset)

    return await report.deliver(request, name, wanted, select)
