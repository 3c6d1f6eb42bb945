"""The pages for studies, models and assessments."""

import html
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from floodloss.api import documents, studies
from floodloss.api.connections import Db, SlowDb
from floodloss.assessment import comparison
from floodloss.console.rendering import DRAWING, page
from floodloss.db import Database, Row
from floodloss.jobs import lifecycle
from floodloss.models import store
from floodloss.reporting.assessment import summary
from floodloss.requests import Name

router = APIRouter()

MOST_COMPARED = 8
# A report runs its own scripts. The sandbox gives it no origin, and so no way to act as the user.
REPORT_POLICY = "sandbox allow-scripts allow-downloads; frame-ancestors 'self'"


@router.get("/studies")
def list_studies(db: Db, request: Request, dataset: str = "") -> Response:
    shown = {"studies": db.rows("console.studies"), "datasets": db.rows("datasets.list")}
    return page(request, "studies", designs=studies.designs(), chosen=dataset, **shown)


@router.get("/studies/{name:path}")
def study(db: Db, request: Request, name: Name) -> Response:
    found = db.named("studies", "study", name)
    return page(request, "study", study=found, **_job(db, found["job_id"]))


@router.get("/framed/{kind}/{name:path}")
def framed_report(db: SlowDb, kind: documents.Kind, name: Name) -> Response:
    """The very page that `floodloss report` writes."""
    response = documents.get_document(db, kind, name)
    response.headers["Content-Security-Policy"] = REPORT_POLICY
    del response.headers["Content-Disposition"]
    return response


@router.get("/models")
def list_models(db: Db, request: Request, dataset: str = "") -> Response:
    built_in = [model for model in store.listed(db) if model["status"] == "built in"]
    shown = {"models": db.rows("console.models"), "datasets": db.rows("datasets.list")}
    return page(request, "models", built_in=built_in, chosen=dataset, **shown)


@router.get("/models/{name:path}")
def model(db: Db, request: Request, name: Name) -> Response:
    if (stored := db.first("models.lock", name=name)) and stored["hash"] is None:
        return page(request, "untrained", name=name, **_job(db, stored["job_id"]))
    found = store.describe(db, name)
    return page(request, "model", model=found, datasets=db.rows("datasets.list"))


@router.get("/model-comparison")
def compare_models(
    db: Db, request: Request, model: Annotated[list[Name], Query(max_length=MOST_COMPARED)]
) -> Response:
    models = [store.describe(db, name) for name in dict.fromkeys(model)]
    curves = [
        each["curve"] | {"name": html.escape(each["name"], quote=False)}  # Plotly reads tags.
        for each in models
        if each["curve"]
    ]
    return page(request, "model_comparison", DRAWING, models=models, curves=curves)


@router.get("/assessments")
def list_assessments(db: Db, request: Request, model: str = "") -> Response:
    return page(
        request,
        "assessments",
        assessments=db.rows("console.assessments"),
        models=[each for each in store.listed(db) if each["status"] in ("succeeded", "built in")],
        buildings=db.rows("buildings.list"),
        hazards=db.rows("console.hazards"),
        chosen=model,
    )


@router.get("/assessments/{name:path}")
def assessment(db: Db, request: Request, name: Name) -> Response:
    found = summary.describe(db, name)
    return page(
        request,
        "assessment",
        assessment=found,
        summary=summary,
        others=[each for each in db.rows("assessments.list") if each["name"] != name],
        has_regions=db.one("console.has_regions")["found"],
        **_job(db, found["job_id"]),
    )


@router.get("/assessment-reports/{name:path}")
def assessment_report(db: Db, request: Request, name: Name) -> Response:
    return page(request, "assessment_report", name=summary.finished(db, name)["assessment"])


@router.get("/assessment-comparison")
def compare_assessments(db: SlowDb, request: Request, before: Name, after: Name) -> Response:
    compared = comparison.compare(db, comparison.Compare(before=before, after=after))
    return page(request, "assessment_comparison", compared=compared)


def _job(db: Database, job_id: int) -> Row:
    return {"job": lifecycle.find(db, job_id), "workers": db.rows("workers.list")}
