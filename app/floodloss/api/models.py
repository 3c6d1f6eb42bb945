"""Training, storing and applying models."""

from functools import partial
from typing import Annotated, Any, Self

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import (
    Field,
    StrictBool,
    ValidationError,
    ValidatorFunctionWrapHandler,
    WrapValidator,
    model_validator,
)

from floodloss.api import answers, connections, downloads
from floodloss.api.access import ADMINS_ONLY, refuse_readers
from floodloss.api.connections import Db, SlowDb
from floodloss.api.paging import Page, Wanted
from floodloss.api.problems import conflicts
from floodloss.api.submissions import QUEUES, Submission, creates
from floodloss.db import Database
from floodloss.models import prediction, recalibration, store, training
from floodloss.requests import Name
from floodloss.text import as_json
from floodloss.uploads import store as uploads
from floodloss.uploads.operations import OfUpload

router = APIRouter(tags=["Models"])

MOST_ROWS = 1000


def _one_fault(cell: Any, validate: ValidatorFunctionWrapHandler) -> Any:
    """In place of one for each type that a cell could have."""
    try:
        return validate(cell)
    except ValidationError:
        raise ValueError("must be text, true, false, null, or a number within ±1e15") from None


Number = Annotated[float, Field(strict=True, ge=-1e15, le=1e15)]
Cell = Annotated[StrictBool | Number | str | None, WrapValidator(_one_fault)]


class ImportModel(store.ImportModel, OfUpload):
    pass


class Predict(prediction.Predict, OfUpload):
    upload: uploads.UploadId | None = None  # type: ignore[assignment]
    dataset: Name | None = None
    rows: list[dict[str, Cell]] | None = Field(
        default=None,
        min_length=1,
        max_length=MOST_ROWS,
        description="Buildings, each with the model's predictors in the model's own units.",
        examples=[[{"depth_m": 1.2, "value": 250_000}]],
    )
    format: downloads.Format = "json"

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if sum(map(bool, (self.upload, self.dataset, self.rows))) != 1:
            raise ValueError("Give one of upload, dataset and rows.")
        if not self.upload and self.mapping.model_fields_set:
            raise ValueError("A mapping goes with an upload.")
        return self


@router.post("/models", **QUEUES)
def train(submission: Submission, request: training.Train) -> Any:
    """Fit, cross-validate and store a model with calibrated intervals."""
    return submission.queue(request, lambda: training.submit(submission.db, request))


@router.get("/models", response_model=Page[answers.Model])
def list_models(db: Db, wanted: Wanted) -> Any:
    """The built-in curves are among them."""
    return wanted.cut(store.listed(db))


@router.get("/models/{name:path}", response_model=answers.ModelDetails)
def get_model(db: Db, name: Name) -> Any:
    with conflicts():
        return store.describe(db, name)


@router.delete("/models/{name:path}", status_code=204)
def delete_model(db: SlowDb, name: Name) -> None:
    """Refused with 409, and their names, while assessments rest on it."""
    with conflicts():
        store.delete(db, name)


@router.post("/recalibrations", **creates(answers.ModelDetails))
def recalibrate(submission: Submission, request: recalibration.Recalibrate) -> Any:
    """Make a new model that fits an existing one to a small local survey."""
    make = partial(recalibration.recalibrate, submission.db, request)
    return submission.create(request, "models", make)


@router.post("/predictions", response_model=answers.Predictions, responses=downloads.TABLES)
async def predict(http: Request, request: Predict) -> Response:
    """Each row's loss ratio with its interval, and each flood's total. Nothing is stored."""
    if request.upload:
        refuse_readers(http)
    # A new connection would take longer than a few rows do.
    async with (connections.pooled if request.rows else connections.own)(http) as db:
        return await run_in_threadpool(_predicted, db, request)


def _predicted(db: Database, request: Predict) -> Response:
    if request.upload:
        with uploads.fetched(db, request.upload) as path:
            predictions = prediction.for_file(db, path, request)
    elif request.rows:
        predictions = prediction.for_rows(db, request.rows, request)
    else:
        predictions = prediction.for_dataset(db, str(request.dataset), request)
    result = predictions.result()
    if request.format != "json":
        return downloads.table(result, "predictions", request.format)
    text = as_json(predictions.summary | {"predictions": list(result.records())})
    return Response(text, media_type="application/json")


@router.post("/model-files", **creates(answers.ModelDetails))
def import_model(submission: Submission, request: ImportModel) -> Any:
    """Store a model that floodloss has exported. The upload's name ends in .model."""
    return submission.import_model(request, store.import_file)


@router.get("/model-files/{name:path}", **downloads.gives("model"), dependencies=ADMINS_ONLY)
def export_model(db: SlowDb, name: Name) -> Response:
    """The model as one file. A forest's reveals its training rows, so this is for admins only."""
    return downloads.file(name, "model", partial(store.export, db, name))
