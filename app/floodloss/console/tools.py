"""The map, the SQL editor, the system's state, and the API's description."""

from urllib.parse import urlsplit

from fastapi import APIRouter, Request, Response

from floodloss.api import admin, jobs
from floodloss.api.connections import Db
from floodloss.console.rendering import DRAWING, page
from floodloss.reporting import named, views
from floodloss.settings import setting

router = APIRouter()

LISTED_JOBS = 25


@router.get("/map")
def map_page(db: Db, request: Request) -> Response:
    allowing, base = DRAWING, setting("BASE_MAP_URL")
    if base:
        allowing = DRAWING | {"connect-src": "{0.scheme}://{0.netloc}".format(urlsplit(base))}
    return page(
        request,
        "map",
        allowing,
        buildings=db.rows("buildings.list"),
        surveys=db.rows("surveys.list"),
        assessments=db.rows("console.mapped_assessments"),
        base={"url": base, "credit": setting("BASE_MAP_CREDIT")},
    )


@router.get("/sql")
def sql_page(db: Db, request: Request) -> Response:
    return page(request, "sql", queries=named.queries().values(), views=views.described(db))


@router.get("/system")
def system(db: Db, request: Request) -> Response:
    listed = {
        name: jobs.as_seen(db, request, db.rows("console.jobs", statuses=wanted, limit=LISTED_JOBS))
        for name, wanted in {
            "active": ["queued", "running"],
            "failed": ["failed"],
            "ended": ["succeeded", "cancelled"],
        }.items()
    }
    return page(request, "system", system=admin.get_system(db, request), **listed)


@router.get("/docs")
def api_description(request: Request) -> Response:
    return page(request, "docs", DRAWING)
