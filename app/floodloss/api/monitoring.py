"""/healthz and /metrics."""

from fastapi import APIRouter, Depends, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse, PlainTextResponse
from fastapi.security import HTTPBearer

from floodloss.api.connections import Db
from floodloss.jobs import monitoring

router = APIRouter(tags=["System"])


@router.get("/healthz", responses={503: {"description": "No request can be served."}})
async def health(request: Request) -> Response:
    """The database, the broker, the workers and the queue. Needs no token."""
    state = request.app.state
    async with state.quick:  # Anybody may ask, and each answer takes a connection.
        found = await run_in_threadpool(monitoring.health, state.database_url, state.broker_url)
    return JSONResponse(found, 503 if found["status"] == "down" else 200)


@router.get(
    "/metrics",
    response_class=PlainTextResponse,
    dependencies=[Depends(HTTPBearer(auto_error=False))],
)
def metrics(db: Db, request: Request) -> Response:
    """The queue and the workers, for Prometheus."""
    text = monitoring.metrics(db, request.app.state.broker_url)
    return Response(text, media_type=monitoring.MEDIA_TYPE)
