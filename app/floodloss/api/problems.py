"""Every error as one format: the problem details of RFC 9457."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from http import HTTPMethod, HTTPStatus
from typing import Any

import psycopg
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel, ValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.routing import Match

from floodloss.errors import BadInput, Failure, NotFound
from floodloss.requests import in_words
from floodloss.uploads.limits import TooLarge

MEDIA_TYPE = "application/problem+json"
# What the command line's options are called in a request, where that differs.
FIELDS = {
    "buffer": "buffer_m",
    "flood-crs": "crs",
    "flood-layer": "layer",
    "floor-height": "floor_height_m",
    "raise-floors": "raise_floors_m",
    "set": "constants",
    "survey": "surveys",
}


class Problem(BaseModel):
    type: str = "about:blank"
    title: str
    status: int
    detail: str


_CONTENT = {"content": {MEDIA_TYPE: {"schema": Problem.model_json_schema()}}}
DESCRIBED: dict[int | str, dict[str, Any]] = {
    "4XX": {"description": "The request is refused. `detail` says why.", **_CONTENT},
    "503": {"description": "The database does not answer.", **_CONTENT},
}


def install(app: FastAPI) -> None:
    app.state.problem_page = None
    for kind in (
        *(HTTPException, RequestValidationError, ValidationError, ClientDisconnect),
        *(Failure, UnicodeEncodeError, psycopg.DataError, psycopg.OperationalError, Exception),
    ):
        app.add_exception_handler(kind, answer)


def answer(request: Request, error: Exception) -> Response:
    status, detail = _explain(error)
    problem = Problem(title=HTTPStatus(status).phrase, status=status, detail=_writable(detail))
    if wants_a_page(request):
        page: Response = request.app.state.problem_page(request, problem)
        return page
    headers: Mapping[str, str] | None = getattr(error, "headers", None)
    if status == HTTPStatus.METHOD_NOT_ALLOWED:
        headers = {"Allow": ", ".join(m for m in HTTPMethod if _is_routed(request, m))}
    return JSONResponse(problem.model_dump(), status, headers, media_type=MEDIA_TYPE)


def wants_a_page(request: Request) -> bool:
    is_page = request.method == "GET" and not request.scope["path"].startswith("/api/")
    accepted = request.headers.get("accept", "")
    return bool(is_page and "text/html" in accepted and request.app.state.problem_page)


@contextmanager
def conflicts() -> Iterator[None]:
    """For a request that is sound in itself: it can be refused only for the state of things."""
    try:
        yield
    except NotFound:
        raise
    except BadInput as error:
        raise HTTPException(409, str(error)) from error


def reworded(message: str) -> str:
    """With the fields of a request in place of the command line's options.

    >>> reworded("Name it with --depth-unit, or add --replace.")
    'Name it with `depth_unit`, or add `replace`.'
    """
    return re.sub(
        r"(?:^|(?<=[ (]))--([a-z]+(?:-[a-z]+)*)",
        lambda option: f"`{FIELDS.get(option[1], option[1].replace('-', '_'))}`",
        message,
    )


def _explain(error: Exception) -> tuple[int, str]:
    match error:
        case HTTPException():
            return error.status_code, error.detail
        case RequestValidationError() | ValidationError():
            return 422, reworded("; ".join(map(_fault, error.errors())))
        case NotFound():
            return 404, reworded(str(error))
        case TooLarge():
            return 413, str(error)
        case Failure():
            return 422, reworded(str(error))
        case UnicodeEncodeError() | psycopg.DataError():
            return 422, f"A value cannot be handled: {str(error).splitlines()[0]}"
        case ClientDisconnect():
            return 400, "The request was cut short."
        case psycopg.errors.DeadlockDetected() | psycopg.errors.LockNotAvailable():
            return 409, "Somebody else is changing the same thing. Try again."
        case psycopg.OperationalError():
            return 503, "The database does not answer."
    return 500, "floodloss has a fault. The server's log has the details."


def _is_routed(request: Request, method: str) -> bool:
    """An address has a route for each method, and Starlette names only the first one's."""
    scope = {**request.scope, "method": method}
    return any(route.matches(scope)[0] == Match.FULL for route in request.app.routes)


def _fault(fault: Mapping[str, Any]) -> str:
    if isinstance(fault.get("input"), bytes):
        return "Send JSON, with the header `Content-Type: application/json`."
    place = [part for part in fault["loc"] if part not in ("body", "query", "path", "header")]
    return in_words({**fault, "loc": place})


def _writable(text: str) -> str:
    """JSON can spell half a character, and a message may quote it."""
    return text.encode(errors="replace").decode()
