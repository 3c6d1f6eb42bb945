"""Queries over the reports."""

from itertools import islice
from typing import Any

from fastapi import APIRouter, Response

from floodloss.api import downloads
from floodloss.api.connections import SlowDb
from floodloss.api.paging import Page, Wanted
from floodloss.db import reader
from floodloss.errors import BadInput
from floodloss.reporting import named
from floodloss.text import as_json

router = APIRouter(tags=["SQL"])

MAX_ROWS = 100_000
TIME_LIMIT_S = 60


class Query(named.RunQuery):
    format: downloads.Format = "json"


@router.post("/sql", response_model=list[dict[str, Any]], responses=downloads.TABLES)
def run_query(db: SlowDb, request: Query) -> Response:
    """One SELECT, under the read-only login.

    JSON has one object a row, and is refused past 100,000 rows or 60 seconds. A file has no row
    limit, and 300 seconds.
    """
    if request.format != "json":
        name = request.query if request.query in named.queries() else "query"
        return downloads.rows(db, request.statement(), name, request.format)
    with reader.read(db, request.statement(), TIME_LIMIT_S) as result:
        rows = list(islice(result.records(), MAX_ROWS + 1))
    if len(rows) > MAX_ROWS:
        raise BadInput(f"The query gives over {MAX_ROWS:,} rows. Ask for a file, such as csv.")
    return Response(as_json(rows), media_type="application/json")


@router.get("/queries", response_model=Page[named.NamedQuery])
def list_queries(wanted: Wanted) -> Any:
    """The named queries."""
    return wanted.cut(list(named.queries().values()))
