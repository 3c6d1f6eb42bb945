"""`floodloss report`: the page of whatever has the given name."""

from collections.abc import Callable
from pathlib import Path

from pydantic import field_validator

from floodloss.db import Database, Row
from floodloss.errors import BadInput, unknown
from floodloss.models import model_page, store
from floodloss.reporting import study_page
from floodloss.reporting.assessment import page as assessment_page
from floodloss.reporting.page import Page
from floodloss.requests import Name, Request
from floodloss.scratch import drafting

# For each kind: all that there are, and the page of one.
KINDS: dict[str, tuple[Callable[[Database], list[Row]], Callable[[Database, str], Page]]] = {
    "study": (lambda db: db.rows("studies.list"), study_page.page),
    "model": (store.listed, model_page.page),
    "assessment": (lambda db: db.rows("assessments.list"), assessment_page.page),
}


class WriteReport(Request):
    name: Name
    file: Path
    kind: str | None = None

    @field_validator("file")
    @classmethod
    def _is_a_page(cls, file: Path) -> Path:
        if file.suffix.lower() not in (".html", ".htm"):
            raise ValueError(f"{file.name} must end in .html")
        return file


def write(db: Database, request: WriteReport) -> Row:
    """Whole or not at all. Returns what the page opens with."""
    kind = request.kind or _kind_of(db, request.name)
    if kind not in KINDS:
        raise unknown("kind of report", kind, KINDS)
    with drafting(request.file) as draft:
        page = KINDS[kind][1](db, request.name)
        draft.write_text(page.render(), encoding="utf-8")
    opening = ("findings", "caveats", "synthetic", "quick", "skipped")
    return {kind: request.name, "file": request.file} | {key: getattr(page, key) for key in opening}


def _kind_of(db: Database, name: str) -> str:
    names = {kind: [row["name"] for row in listed(db)] for kind, (listed, _) in KINDS.items()}
    kinds = [kind for kind in KINDS if name in names[kind]]
    if not kinds:
        raise unknown(
            "study, model or assessment", name, {each for own in names.values() for each in own}
        )
    if len(kinds) > 1:
        raise BadInput(f"{name!r} names more than one thing. Add --kind {' or '.join(kinds)}.")
    return kinds[0]
