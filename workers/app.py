"""A Celery worker whose one task is to run the next unit."""

import threading

import psycopg
from celery import signals

from floodloss.assessment.job import ASSESSMENT
from floodloss.db import Database, connect
from floodloss.jobs import leases, messages
from floodloss.models.training import TRAIN
from floodloss.studies.job import STUDY
from floodloss.uploads import operations
from floodloss.workers.sweeper import sweep_for_ever

KINDS = {kind.name: kind for kind in (STUDY, TRAIN, ASSESSMENT, *operations.KINDS)}


def run(database_url: str, broker_url: str, slots: int) -> None:
    """Work in the foreground, one process a slot, until told to stop."""
    app = messages.celery_app(broker_url)
    app.conf.update(worker_prefetch_multiplier=1, worker_enable_remote_control=False)
    held: list[Database] = []  # Filled after the fork: each process has its own connection.

    def work() -> None:
        if not held or not _answers(held[0]):
            held[:] = [connect(database_url)]
        if leases.work(held[0], database_url, KINDS):
            messages.top_up(held[0], app)

    app.task(work, name=messages.TASK)
    sweeper = threading.Thread(target=sweep_for_ever, args=(database_url, app, slots), daemon=True)
    signals.worker_ready.connect(lambda **_: sweeper.start(), weak=False)
    with connect(database_url) as db:
        queue = messages.queue_name(db)
    app.Worker(
        concurrency=slots,
        queues=[queue],
        loglevel="WARNING",
        quiet=True,
        without_heartbeat=True,
    ).start()


def _answers(db: Database) -> bool:
    """The server may have restarted since the last unit."""
    try:
        db.execute("")
    except psycopg.OperationalError:
        return False
    return True
