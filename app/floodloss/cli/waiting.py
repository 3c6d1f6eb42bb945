"""Seeing that a queued job gets a worker, and following it to its end."""

import sys
import time
from contextlib import suppress

import psycopg
import typer

from floodloss.cli.options import database
from floodloss.cli.output import Row
from floodloss.db import Database
from floodloss.errors import Failure
from floodloss.jobs import lifecycle, messages
from floodloss.stack import services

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
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    warned = False
    with Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(f"job {job_id}", total=None)
        while True:
            # Each round starts again whatever part of the local stack has died.
            with suppress(psycopg.OperationalError), database() as db:
                for poll in range(round(TEND_EVERY_S / POLL_S)):
                    job = lifecycle.find(db, job_id)
                    if job["status"] not in lifecycle.ACTIVE:
                        return job
                    if poll == 0:
                        dispatch(db)
                    bar.update(task, completed=job["units_done"], total=job["units_total"])
                    time.sleep(POLL_S)
                if not console.is_terminal:
                    console.print(
                        f"job {job_id}: {job['units_done']} of {job['units_total']} units"
                    )
                if not warned and (warned := not db.rows("workers.list")):
                    console.print("No worker is running. Start one with `floodloss worker`.")
                continue
            console.print("The database does not answer. Trying again.")
            time.sleep(1)
