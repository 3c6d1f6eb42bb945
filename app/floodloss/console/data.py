"""The pages for buildings, surveys, datasets and flood maps."""

from fastapi import APIRouter, Request, Response

from floodloss.api.access import is_admin
from floodloss.api.connections import Db
from floodloss.console.rendering import page
from floodloss.datasets import datasets
from floodloss.errors import unknown
from floodloss.ingest import buildings
from floodloss.requests import Name

router = APIRouter()

LISTED_ROWS = 50


@router.get("/")
def overview(db: Db, request: Request) -> Response:
    listed = {t: db.rows(f"{t}.list") for t in ("surveys", "buildings", "datasets", "regions")}
    return page(request, "data", hazards=db.rows("console.hazards"), **listed)


@router.get("/surveys/{name:path}")
def survey(db: Db, request: Request, name: Name) -> Response:
    if not (found := db.first("console.survey", name=name)):
        raise unknown("survey", name, (row["name"] for row in db.rows("surveys.list")))
    private = is_admin(request)
    return page(
        request,
        "survey",
        survey=found,
        funnel=db.rows("surveys.funnel", name=name),
        quality=db.one("matching.quality", survey=found["id"]),
        methods=db.rows("matching.methods", survey=found["id"]),
        set_aside=db.rows("console.set_aside", id=found["id"], limit=LISTED_ROWS)
        if private
        else [],
        buildings=db.rows("buildings.list"),
    )


@router.get("/buildings/{name:path}")
def collection(db: Db, request: Request, name: Name) -> Response:
    return page(request, "buildings", collection=buildings.describe(db, name))


@router.get("/datasets/{name:path}")
def dataset(db: Db, request: Request, name: Name) -> Response:
    return page(request, "dataset", dataset=datasets.describe(db, name))
