"""Claiming, running and storing one unit, so that no crash loses it or stores it twice."""

import logging
import time
from collections.abc import Callable, Mapping

import psycopg

from floodloss import logs
from floodloss.db import Database, connect, schema
from floodloss.errors import Failure
from floodloss.jobs.kind import Kind, Unit
from floodloss.jobs.lifecycle import begin_stage
from floodloss.jobs.renewal import renewing
from floodloss.settings import beat_s, lease_s

MAX_LOST_LEASES = 3
MAX_INTERRUPTIONS = 10  # Restarts of the database are no fault of a unit, unless it causes them.

log = logging.getLogger(__name__)


def claim(db: Database) -> Unit | None:
    """Lease a unit of the job that has waited longest for a turn."""
    terms = {"lease_s": lease_s(), "most": MAX_LOST_LEASES, "fingerprint": schema.fingerprint()}
    while job := db.first("units.next_job", **terms):
        if row := db.first("units.claim", id=job["id"], **terms):
            return Unit(**row)
    return None


def work(
    db: Database, url: str, kinds: Mapping[str, Kind], stop: Callable[[], None] = lambda: None
) -> bool:
    """Run the next unit, if there is one. True if that ended a stage.

    Another thread calls `stop` if the unit's result is no longer wanted.
    """
    if not (unit := claim(db)):
        return False
    place = {"stage": unit.stage, "unit": unit.position, "attempt": unit.attempt}
    with logs.about(job_id=unit.job_id, kind=unit.kind, **place), renewing(url, unit, stop):
        try:
            return _attempt(db, kinds, unit)
        except Exception:
            if not db.broken:
                raise
            log.warning("unit interrupted: the connection to the database was lost")
            _hand_back(url, unit)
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
    log.info("unit done")
    return was_last


def sweep(db: Database) -> None:
    """Queue again the units whose workers have died, and fail jobs that keep killing theirs."""
    for unit in db.rows("units.expire", lease_s=lease_s()):
        with logs.about(**unit):
            log.warning("lease expired: the unit is queued again")
    limits = {"lost_leases": MAX_LOST_LEASES, "interruptions": MAX_INTERRUPTIONS}
    for unit in db.rows("units.hopeless", **limits):
        event = (
            f"A worker died {MAX_LOST_LEASES} times"
            if unit["lost_leases"] >= MAX_LOST_LEASES
            else f"The connection to the database was lost {MAX_INTERRUPTIONS} times"
        )
        error = (
            f"{event} in unit {unit['position']} of stage {unit['stage']}. "
            "The usual cause is too little memory."
        )
        if db.run("jobs.end", id=unit["job_id"], status="failed", error=error).rowcount:
            with logs.about(job_id=unit["job_id"]):
                log.error("job failed: %s", error)


def _attempt(db: Database, kinds: Mapping[str, Kind], unit: Unit) -> bool:
    log.info("unit started")
    try:
        kind = kinds[unit.kind]
        return complete(db, kind, unit, kind.run(db, unit))
    except Exception as error:
        if db.broken:
            raise
        log.exception("job failed")
        with db.transaction():
            if _holds(db, unit):
                db.run("units.release", **vars(unit))
                db.run("jobs.end", id=unit.job_id, status="failed", error=_cause(error))
        return False


def _holds(db: Database, unit: Unit) -> bool:
    """Lock the job, then the unit. If the job has ended, hand the unit back for a retry."""
    job = db.first("jobs.lock", id=unit.job_id)
    if job and job["finished_at"] is None:
        return bool(db.run("units.renew", **vars(unit), lease_s=lease_s()).rowcount)
    db.run("units.release", **vars(unit))
    return False


def _cause(error: Exception) -> str:
    if isinstance(error, Failure):
        return str(error)
    if isinstance(error, psycopg.Error) and error.diag.message_primary:
        return f"The database says: {error.diag.message_primary}"  # The rest may quote a row.
    return f"{type(error).__name__}: {error}".replace("\0", "")


def _hand_back(url: str, unit: Unit) -> None:
    """Wait for the database, however long it takes."""
    while True:
        try:
            with connect(url) as db:
                db.run("units.interrupt", **vars(unit))
            return
        except psycopg.OperationalError:
            time.sleep(beat_s())
