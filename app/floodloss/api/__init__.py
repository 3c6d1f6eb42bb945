"""The HTTP API. Each route parses, calls one operation of the command line, and renders."""

from fastapi import APIRouter, Depends, FastAPI
from fastapi.security import HTTPBearer

from floodloss import __version__
from floodloss.api import (
    access,
    admin,
    assessments,
    connections,
    curves,
    data,
    documents,
    jobs,
    maps,
    models,
    monitoring,
    problems,
    report,
    sql,
    studies,
    uploads,
)
from floodloss.db import connect
from floodloss.jobs import messages

DESCRIPTION = """\
Load data, queue jobs, and read results. Make a token with `floodloss token create`, and give it to
**Authorize**. A `reader` can read, query and predict. All else needs an `admin`.

Work that takes time answers 202, with its job's address in `Location`. Errors follow RFC 9457.
The [console](/) does the same in a browser."""


def create_app(database_url: str, broker_url: str) -> FastAPI:
    # FastAPI's own docs pages are off: they load their scripts from other hosts.
    app = FastAPI(
        title="floodloss",
        version=__version__,
        description=DESCRIPTION,
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        lifespan=connections.lifespan,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.database_url, app.state.broker_url = database_url, broker_url
    app.state.celery = messages.celery_app(broker_url)
    problems.install(app)
    app.middleware("http")(access.guard)

    # The guard checks tokens. This only tells the OpenAPI document so.
    described = [Depends(HTTPBearer(auto_error=False))]
    v1 = APIRouter(prefix=access.API, dependencies=described, responses=problems.DESCRIBED)
    making = (uploads, data, studies, models, curves, assessments)
    for routes in (*making, jobs, sql, maps, admin, documents):
        v1.include_router(routes.router)
    with connect(database_url) as db:
        v1.include_router(report.router(db))
    app.include_router(v1)
    app.include_router(monitoring.router)
    return app
