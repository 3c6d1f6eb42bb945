"""Requests that make something, and make it once however often they are sent."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, TypeVar
from urllib.parse import quote

from fastapi import Depends, Header, HTTPException, Request, Response
from pydantic import BaseModel

from floodloss.api import answers
from floodloss.api.access import API
from floodloss.api.connections import SlowDb
from floodloss.db import Database, Row
from floodloss.jobs import lifecycle, messages
from floodloss.text import as_json
from floodloss.uploads import job, store
from floodloss.uploads.operations import OfUpload

Source = TypeVar("Source", bound=OfUpload)

_LOCATION = {"headers": {"Location": {"description": "Its address.", "schema": {"type": "string"}}}}
QUEUES: dict[str, Any] = {
    "status_code": 202,
    "response_model": answers.Job,
    "responses": {202: {"description": "The job is queued.", **_LOCATION}},
}


def creates(model: type[BaseModel]) -> dict[str, Any]:
    made = {201: {"description": "It is made.", **_LOCATION}}
    return {"status_code": 201, "response_model": model, "responses": made}


@dataclass
class _Submission:
    db: SlowDb
    http: Request
    response: Response
    idempotency_key: Annotated[
        str | None,
        Header(
            max_length=200,
            description="For a day, the same request with this key gets the first one's answer.",
        ),
    ] = None

    def queue(self, request: BaseModel, submit: Callable[[], int]) -> Row:
        queued = self._once(request, lambda: lifecycle.find(self.db, submit()))
        messages.top_up(self.db, self.http.app.state.celery)
        self.response.headers["Location"] = f"{API}/jobs/{queued['id']}"
        return queued

    def carry_out(self, request: job.Operation) -> Row:
        return self.queue(request, lambda: job.submit(self.db, request))

    def import_model(self, request: Source, read: Callable[[Database, Path, Source], Row]) -> Row:
        def make() -> Row:
            with store.fetched(self.db, request.upload) as path:
                return read(self.db, path, request)

        return self.create(request, "models", make)

    def create(self, request: BaseModel, folder: str, make: Callable[[], Row]) -> Row:
        made = self._once(request, make)
        self.response.headers["Location"] = f"{API}/{folder}/{quote(made['name'], safe='')}"
        return made

    def _once(self, request: BaseModel, act: Callable[[], Row]) -> Row:
        """The key is stored in the transaction of the work, so a refusal does not use it up."""
        if not self.idempotency_key:
            return act()
        db, key = self.db, {"token": self.http.state.holder["id"], "key": self.idempotency_key}
        sent = self.http.scope["path"] + request.model_dump_json()
        fingerprint = hashlib.sha256(sent.encode()).hexdigest()
        db.run("submissions.forget_old")
        with db.transaction():
            if db.run("submissions.claim", **key, fingerprint=fingerprint).rowcount:
                db.run("submissions.answer", **key, answer=as_json(act()))
            first = db.one("submissions.find", **key)
        if first["fingerprint"] != fingerprint:
            raise HTTPException(422, "This Idempotency-Key was used for another request.")
        return dict(first["answer"])


Submission = Annotated[_Submission, Depends()]
