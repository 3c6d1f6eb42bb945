"""The HTML reports."""

from pathlib import Path
from typing import Literal

from fastapi import APIRouter, Response

from floodloss import reports
from floodloss.api import downloads
from floodloss.api.connections import SlowDb
from floodloss.requests import Name

router = APIRouter(tags=["Results"])

Kind = Literal["study", "model", "assessment"]


@router.get("/documents/{kind}/{name:path}", **downloads.gives("html"))
def get_document(db: SlowDb, kind: Kind, name: Name) -> Response:
    """The findings and figures of a study, model or assessment, as a page that needs no network."""

    def write(path: Path) -> None:
        reports.write(db, reports.WriteReport.of(name=name, kind=kind, file=path))

    return downloads.file(name, "html", write)
