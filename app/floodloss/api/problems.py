"""Every error as one format: the problem details of RFC 9457."""

from collections.abc import Mapping
from http import HTTPStatus

import psycopg
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from floodloss.errors import Failure, NotFound


def install(app: FastAPI) -> None:
    @app.exception_handler(HTTPException)
    def refused(_: Request, error: HTTPException) -> JSONResponse:
        return _problem(error.status_code, error.detail, error.headers)

    @app.exception_handler(RequestValidationError)
    def malformed(_: Request, error: RequestValidationError) -> JSONResponse:
        return _problem(422, "; ".join(f"{e['loc'][-1]}: {e['msg']}" for e in error.errors()))

    @app.exception_handler(Failure)
    def failed(_: Request, error: Failure) -> JSONResponse:
        return _problem(404 if isinstance(error, NotFound) else 422, str(error))

    @app.exception_handler(psycopg.OperationalError)
    def unavailable(_: Request, __: Exception) -> JSONResponse:
        return _problem(503, "The database does not answer.")


def _problem(status: int, detail: str, headers: Mapping[str, str] | None = None) -> JSONResponse:
    body = {"title": HTTPStatus(status).phrase, "status": status, "detail": detail}
    return JSONResponse(body, status, headers, media_type="application/problem+json")
