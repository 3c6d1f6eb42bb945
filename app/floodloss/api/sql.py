"""Queries over the reports."""

from itertools import islice

from fastapi import APIRouter, Depends, Response
from pydantic import Field

from floodloss.api.access import Db, require_token
from floodloss.db import reader
from floodloss.errors import BadInput
from floodloss.requests import Request
from floodloss.text import as_json

router = APIRouter(dependencies=[Depends(require_token)])

MAX_ROWS = 100_000
TIME_LIMIT_S = 60


class Query(Request):
    query: str = Field(max_length=100_000)


@router.post("/sql", response_model=list[dict[str, object]])
def run_query(db: Db, request: Query) -> Response:
    """One SELECT, under the read-only login. The answer has one object a row."""
    with reader.read(db, request.query, TIME_LIMIT_S) as result:
        rows = [
            dict(zip(result.types, r, strict=True)) for r in islice(result.rows(), MAX_ROWS + 1)
        ]
    if len(rows) > MAX_ROWS:
        raise BadInput(
            f"The query gives over {MAX_ROWS:,} rows. Export it with `floodloss sql -o`."
        )
    return Response(as_json(rows), media_type="application/json")
