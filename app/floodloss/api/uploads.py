"""Files, sent before they are loaded."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from fastapi.concurrency import run_in_threadpool

from floodloss.api import answers, connections
from floodloss.api.access import ADMINS_ONLY, API
from floodloss.api.connections import Db, SlowDb
from floodloss.api.paging import Id, Page, Wanted
from floodloss.api.problems import conflicts
from floodloss.api.submissions import creates
from floodloss.uploads import limits, store

router = APIRouter(prefix="/uploads", tags=["Uploads"], dependencies=ADMINS_ONLY)

_BYTES = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}


@router.post(
    "",
    **creates(answers.Upload),
    openapi_extra={"requestBody": {"required": True, "content": _BYTES}},
)
async def upload(
    request: Request,
    response: Response,
    name: Annotated[str, Query(description="The file's name.", examples=["survey.csv"])],
) -> Any:
    """The body is the file itself. It is kept until it is loaded, or for a day."""
    with store.scratch(name) as path:
        limits.check_sent(path, int(request.headers.get("content-length", 0)))
        with path.open("wb") as file:
            async for chunk in request.stream():
                limits.check_sent(path, file.tell() + len(chunk))
                file.write(chunk)
        async with connections.own(request) as db:
            kept = await run_in_threadpool(store.keep, db, path)
    response.headers["Location"] = f"{API}/uploads/{kept['id']}"
    return kept


@router.get("", response_model=Page[answers.Upload])
def list_uploads(db: Db, wanted: Wanted) -> Any:
    return wanted.cut(db.rows("uploads.list"))


@router.get("/{upload_id}", response_model=answers.Upload)
def get_upload(db: Db, upload_id: Id) -> Any:
    return store.find(db, upload_id)


@router.delete("/{upload_id}", status_code=204)
def delete_upload(db: SlowDb, upload_id: Id) -> None:
    with conflicts():
        store.delete(db, upload_id)
