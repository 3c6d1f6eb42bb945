"""Seeing that a queued job gets a worker, and following it to its end."""

import sys
import time

import psycopg
import typer

from floodloss.cli.options import database
from floodloss.cli.output import Row, duration, progress
from floodloss.db import Database
from floodloss.errors import Failure
from floodloss.jobs import lifecycle, messages
from floodloss.requests import Progress
from floodloss.stack import services

BAR_WIDTH = 24
POLL_S = 0.1
TEND_EVERY_S = 5


def dispatch(db: Database) -> None:
    """Wake the workers, first starting the local one if it is needed."""
    if services.is_local():
        services.start_worker(db)
    messages.top_up(db, messages.celery_app(services.broker_url()))


def wait(job_id: int) -> Row:
    """Return the job once it has succeeded. Ctrl-C leaves it running."""
    try:
        job = _follow(job_id)
    except KeyboardInterrupt:
        print(
            f"\nJob {job_id} goes on. Follow it with `floodloss jobs wait {job_id}`, "
            f"or stop it with `floodloss jobs cancel {job_id}`.",
            file=sys.stderr,
        )
        raise typer.Exit(130) from None
    if job["status"] != "succeeded":
        outcome = f"failed: {job['error']}" if job["error"] else "was cancelled."
        raise Failure(f"Job {job_id} {outcome}\n`floodloss jobs retry {job_id}` resumes it.")
    return job


def _follow(job_id: int) -> Row:
    """Start again, every few seconds, whatever part of the local stack has died."""
    pace = _Pace()
    with progress() as report:
        while True:
            try:
                with database() as db:
                    if job := _watch(db, job_id, pace, report):
                        return job
            except psycopg.OperationalError:
                report(f"job {job_id}: the database does not answer; trying again")
                time.sleep(1)


def _watch(db: Database, job_id: int, pace: "_Pace", report: Progress) -> Row | None:
    """The job, if it ends within the next few seconds."""
    for poll in range(round(TEND_EVERY_S / POLL_S)):
        job = lifecycle.find(db, job_id)
        if job["status"] not in lifecycle.ACTIVE:
            return job
        if poll == 0:
            dispatch(db)
            has_broker = messages.reachable(services.broker_url())
        if not has_broker:
            state = "Redis does not answer; the job goes on when it does"
        elif job["lacks_worker"]:
            state = "no worker is running; start one with `floodloss worker`"
        else:
            state = pace.describe(job["progress"] or 0)
        report(f"job {job_id}: {state}")
        time.sleep(POLL_S)
    return None


class _Pace:
    """Tells the time left from the progress seen since the first unit ended."""

    def __init__(self) -> None:
        self._first: tuple[float, float] | None = None

    def describe(self, share: float) -> str:
        filled = round(BAR_WIDTH * share)
        text = f"{'█' * filled}{'░' * (BAR_WIDTH - filled)} {share:.0%}"
        if share and self._first is None:
            self._first = time.monotonic(), share
        if self._first and share > self._first[1]:
            since, start = self._first
            left = (time.monotonic() - since) * (1 - share) / (share - start)
            text += f", about {duration(left)} left"
        return text
