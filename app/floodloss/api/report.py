"""A route for each view of the schema `report`, described as the database describes the view."""

from collections.abc import Callable
from datetime import datetime
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import Field, create_model

from floodloss import requests
from floodloss.api import connections, downloads
from floodloss.api.paging import MOST_ITEMS, USUAL_ITEMS, Offset, Page, Paging
from floodloss.db import Database, Row
from floodloss.reporting import views
from floodloss.text import as_json

TYPES: dict[str, Any] = {
    "text": str,
    "text[]": list[str],
    "boolean": bool,
    **dict.fromkeys(("smallint", "integer", "bigint"), int),
    **dict.fromkeys(("real", "double precision", "numeric"), float),
    "timestamp with time zone": datetime,
    "geometry": dict[str, Any],
}


class Rows(requests.Request):
    format: downloads.Format = "json"
    limit: int | None = Field(
        default=None,
        ge=1,
        le=MOST_ITEMS,
        description=f"By default {USUAL_ITEMS} rows as JSON, and all of them as a file.",
    )
    offset: Offset = 0


def router(db: Database) -> APIRouter:
    routes = APIRouter(prefix="/report", tags=["Results"])
    for view in views.described(db):
        _add(routes, view)
    return routes


async def deliver(
    request: Request, name: str, wanted: Rows, select: Callable[[Database, int | None], str]
) -> Response:
    """A page of JSON, or a file, of the statement that `select` gives for a limit."""

    def file(db: Database) -> Response:
        return downloads.rows(db, select(db, wanted.limit), name, wanted.format)

    def page(db: Database) -> Response:
        paging = Paging(limit=wanted.limit or USUAL_ITEMS, offset=wanted.offset)
        found = paging.page(views.as_json(db, select(db, paging.limit + 1)))
        items, next_offset = ",".join(found["items"]), as_json(found["next_offset"])
        text = f'{{"items":[{items}],"next_offset":{next_offset}}}'
        return Response(text, media_type="application/json")

    is_page = wanted.format == "json"
    async with (connections.pooled if is_page else connections.own)(request) as db:
        return await run_in_threadpool(page if is_page else file, db)


def _add(routes: APIRouter, view: Row) -> None:
    name, title = view["name"], view["name"].title().replace("_", "")
    columns = {column["name"]: column for column in view["columns"]}

    def field(column: str, default: Any) -> Any:
        kind = TYPES.get(columns[column]["type"], Any)
        return kind | None, Field(default, description=columns[column]["meaning"])

    item = create_model(f"{title}Row", **{column: field(column, ...) for column in columns})
    filters = {column: field(column, None) for column in views.filters(name)}
    narrowing = create_model(f"{title}Filter", __base__=Rows, **filters)

    async def read(request: Request, wanted: Annotated[narrowing, Query()]) -> Response:  # type: ignore[valid-type]
        given: Rows = wanted
        where = given.model_dump(include=set(filters), exclude_none=True)

        def select(_: Database, limit: int | None) -> str:
            return views.select(name, where, limit, given.offset, paged=given.format == "json")

        return await deliver(request, name, given, select)

    routes.add_api_route(
        f"/{name}",
        read,
        name=f"report_{name}",
        summary=f"report.{name}",
        description=view["meaning"],
        response_model=Page[item],  # type: ignore[valid-type]
        responses=downloads.TABLES,
    )
