"""An operation of the command line as a job of one unit, on uploads in place of files."""

from abc import abstractmethod
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any, ClassVar

import psycopg
from psycopg.conninfo import make_conninfo

from floodloss.db import Database, Row, connect
from floodloss.errors import Failure
from floodloss.jobs import leases, lifecycle
from floodloss.jobs.kind import Kind, Task, Unit
from floodloss.requests import Progress, Request
from floodloss.text import as_json
from floodloss.uploads import store

WITHHELD = "The cause may quote personal data. Admins find it in the console, and in the API's job."

Files = dict[int, Path]
"""Where each upload lies, by its id."""


class Operation(Request):
    """A request that a worker can carry out."""

    kind: ClassVar[str]
    is_personal: ClassVar[bool] = False
    """Whether its faults may quote a survey's cells, which readers and logs must not see."""

    @abstractmethod
    def subject(self) -> str:
        """The name of what it makes or changes."""

    @abstractmethod
    def upload_ids(self) -> list[int]: ...

    @abstractmethod
    def run(self, db: Database, files: Files, progress: Progress) -> Any: ...


class _Cancelled(Exception):
    """The job has ended, so the work is to be rolled back."""


def submit(db: Database, operation: Operation) -> int:
    def record(job_id: int) -> None:
        uploads = [store.find(db, upload_id)["id"] for upload_id in operation.upload_ids()]
        request = operation.model_dump_json(exclude_unset=True)
        db.run("operations.create", id=job_id, request=request, uploads=uploads)

    return lifecycle.submit(db, kind_of(type(operation)), operation.subject(), 0, 1, record)


def detailed(db: Database, jobs: list[Row], private: bool) -> list[Row]:
    """Jobs with their `step`. Only if `private`, with their `result` and a withheld cause."""
    found = {
        row["job_id"]: row for row in db.rows("operations.details", ids=[j["id"] for j in jobs])
    }

    def more(job: Row) -> Row:
        known = found.get(job["id"], {})
        step = known.get("step") if job["status"] == "running" else None
        if not private:
            return {"step": step, "result": None}
        error = job["error"] and (known.get("fault") or job["error"])
        return {"step": step, "result": known.get("result"), "error": error}

    return [job | more(job) for job in jobs]


def kind_of(model: type[Operation]) -> Kind:
    def plan(db: Database, job_id: int, stage: int) -> list[Task]:
        return [] if stage else [{"seconds": 1}]

    def run(db: Database, unit: Unit) -> Callable[[], None]:
        """A load writes as it goes, so the unit is marked done in the load's own transaction."""
        operation = model.of(**db.one("operations.begin", id=unit.job_id)["request"])
        try:
            with db.transaction():
                result = as_json(_carry_out(db, operation, unit.job_id))

                def keep() -> None:
                    db.run("operations.finish", id=unit.job_id, result=result)

                if not leases.complete(db, kind, unit, keep):
                    raise psycopg.Rollback
        except _Cancelled:
            pass
        except Exception as error:
            if db.broken or not model.is_personal:
                raise
            fault = str(error) if isinstance(error, Failure) else repr(error)
            db.run("operations.fail", id=unit.job_id, fault=fault.replace("\0", ""))
            raise Failure(WITHHELD) from None
        return lambda: None  # The unit is done, or no longer ours: this is never called.

    kind = Kind(model.kind, plan, run)
    return kind


def _carry_out(db: Database, operation: Operation, job_id: int) -> Any:
    with ExitStack() as stack:
        # Others cannot see what the load's transaction writes, so its steps go another way.
        aside = stack.enter_context(connect(make_conninfo(db.info.dsn, password=db.info.password)))

        def progress(step: str) -> None:
            if not aside.run("operations.step", id=job_id, step=step).rowcount:
                raise _Cancelled

        files = {n: stack.enter_context(store.fetched(db, n)) for n in operation.upload_ids()}
        return operation.run(db, files, progress)
