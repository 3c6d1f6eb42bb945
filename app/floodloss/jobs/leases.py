"""Claiming, running and storing one unit, so that no crash loses it or stores it twice."""

import logging
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress

import psycopg

from floodloss.db import Database, connect
from floodloss.errors import Failure
from floodloss.jobs.kind import Kind, Unit
from floodloss.jobs.lifecycle import begin_stage

LEASE_S = 30
RENEW_EVERY_S = 5
MAX_LOST_LEASES = 3

log = logging.getLogger(__name__)


def claim(db: Database) -> Unit | None:
    """Lease a unit of the job that has waited longest for a turn."""
    row = db.first("units.claim", lease_s=LEASE_S)
    return Unit(**row) if row else None


def work(db: Database, url: str, kinds: Mapping[str, Kind]) -> bool:
    """Run the next unit, if there is one. True if that ended a stage."""
    if not (unit := claim(db)):
        return False
    try:
        kind = kinds[unit.kind]
        with _renewing(url, unit):
            store = kind.run(db, unit)
        return complete(db, kind, unit, store)
    except Exception as error:
        if db.broken:
            raise  # No fault of the unit's: its lease runs out, and it is claimed again.
        log.exception("job %s failed in unit %s.%s", unit.job_id, unit.stage, unit.position)
        _fail(db, unit, error)
        return False


def complete(db: Database, kind: Kind, unit: Unit, store: Callable[[], None]) -> bool:
    """Store a unit's results, unless its job has ended or its lease has passed to another.

    True if it was the last of its stage.
    """
    with db.transaction():
        if not _holds(db, unit):
            return False
        store()
        was_last: bool = db.one("units.finish", **vars(unit))["was_last"]
        if was_last:
            begin_stage(db, kind, unit.job_id, unit.stage + 1)
        return was_last


def sweep(db: Database) -> None:
    """Queue again the units whose workers have died, and fail jobs that keep killing theirs."""
    for unit in db.rows("units.expire"):
        if unit["lost_leases"] >= MAX_LOST_LEASES:
            error = (
                f"A worker died {MAX_LOST_LEASES} times in unit {unit['position']} of stage "
                f"{unit['stage']}. The usual cause is too little memory."
            )
            db.run("jobs.end", id=unit["job_id"], status="failed", error=error)


def _holds(db: Database, unit: Unit) -> bool:
    """Lock the job, then the unit. If the job has ended, hand the unit back for a retry."""
    job = db.first("jobs.lock", id=unit.job_id)
    if job and job["finished_at"] is None:
        return bool(db.run("units.renew", **vars(unit), lease_s=LEASE_S).rowcount)
    db.run("units.release", **vars(unit))
    return False


def _fail(db: Database, unit: Unit, error: Exception) -> None:
    cause = str(error) if isinstance(error, Failure) else f"{type(error).__name__}: {error}"
    with db.transaction():
        if _holds(db, unit):
            db.run("units.release", **vars(unit))
            db.run("jobs.end", id=unit.job_id, status="failed", error=cause)


@contextmanager
def _renewing(url: str, unit: Unit) -> Iterator[None]:
    finished = threading.Event()

    def renew() -> None:
        while not finished.wait(RENEW_EVERY_S):
            with suppress(psycopg.OperationalError), connect(url) as db:
                db.run("units.renew", **vars(unit), lease_s=LEASE_S)

    threading.Thread(target=renew, daemon=True).start()
    try:
        yield
    finally:
        finished.set()
