"""An assessment as a job. Only workers import the numerics, so that queuing one is quick."""

from collections.abc import Callable

from floodloss.db import Database
from floodloss.jobs.kind import Kind, Task, Unit

BUILDINGS_A_UNIT = 8_000
SECONDS_A_LOSS = 4e-5


def _plan(db: Database, job_id: int, stage: int) -> list[Task]:
    if stage == 0:
        return db.rows(
            "assessments.areas", id=job_id, size=BUILDINGS_A_UNIT, seconds=SECONDS_A_LOSS
        )
    from floodloss.assessment import work

    work.add_up(db, job_id)
    return []


def _run(db: Database, unit: Unit) -> Callable[[], None]:
    from floodloss.assessment import work

    return work.assess_area(db, unit)


ASSESSMENT = Kind("assessment", _plan, _run)
