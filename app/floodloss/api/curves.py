"""Curves to and from Delft-FIAT, DamageScanner and CLIMADA."""

from functools import partial
from typing import Any

from fastapi import APIRouter, Response

from floodloss.api import answers, downloads
from floodloss.api.connections import SlowDb
from floodloss.api.submissions import Submission, creates
from floodloss.exchange import exporting, importing
from floodloss.uploads.operations import OfUpload

router = APIRouter(tags=["Models"])


class ImportCurve(importing.ImportCurve, OfUpload):
    pass


@router.post("/curves", **creates(answers.ModelDetails))
def import_curve(submission: Submission, request: ImportCurve) -> Any:
    """Store another tool's curve as a model."""
    return submission.import_model(request, importing.import_curve)


@router.post("/curve-files", **downloads.gives("csv", "xlsx"))
def export_curve(db: SlowDb, request: exporting.ExportCurve) -> Response:
    """A model as another tool's curve. Nothing is stored."""
    suffix = exporting.WRITERS[request.format][0].removeprefix(".")
    return downloads.file(
        request.model, suffix, partial(exporting.export_curve, db, request=request)
    )
