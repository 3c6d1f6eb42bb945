"""A Celery worker whose one task is to run the next unit."""

import logging
import os
import signal
import threading
import time

import psycopg
from celery import signals
from celery.utils.log import get_multiprocessing_logger

from floodloss import logs
from floodloss.assessment.job import ASSESSMENT
from floodloss.db import Database, connect
from floodloss.jobs import leases, messages
from floodloss.models.training import TRAIN
from floodloss.settings import beat_s
from floodloss.studies.job import STUDY
from floodloss.uploads import operations
from floodloss.workers.sweeper import sweep_until_outdated

KINDS = {kind.name: kind for kind in (STUDY, TRAIN, ASSESSMENT, *operations.KINDS)}

log = logging.getLogger(__name__)


def run(database_url: str, broker_url: str, slots: int) -> None:
    """Work in the foreground, one process a slot, until told to stop."""
    logs.configure()
    signals.setup_logging.connect(_share_logs)
    app = messages.celery_app(broker_url)
    app.conf.update(worker_prefetch_multiplier=1, worker_enable_remote_control=False)
    held: list[Database] = []  # Filled after the fork: each process has its own connection.

    def work() -> None:
        try:
            if not held or not _answers(held[0]):
                held[:] = [connect(database_url)]
            if leases.work(held[0], database_url, KINDS, _stop_unit):
                messages.top_up(held[0], app)
        except Exception as error:  # Celery would log its text, which may quote a row.
            is_outage = isinstance(error, psycopg.OperationalError)
            log.warning("no unit could be claimed", exc_info=not is_outage)
            time.sleep(beat_s())

    def sweep() -> None:
        log.info("worker ready, with %d slots", slots)
        sweep_until_outdated(database_url, app, slots)
        log.error("worker stopping: the schema is now that of another floodloss version")
        os.kill(os.getpid(), signal.SIGTERM)

    app.task(work, name=messages.TASK)
    sweeper = threading.Thread(target=sweep, daemon=True)
    signals.worker_ready.connect(lambda **_: sweeper.start(), weak=False)
    with connect(database_url) as db:
        queue = messages.queue_name(db)
    app.Worker(concurrency=slots, queues=[queue], quiet=True, without_heartbeat=True).start()


def _share_logs(**_: object) -> None:
    """In place of Celery's own set-up. The pool's logger would write plain text."""
    get_multiprocessing_logger().propagate = True


def _stop_unit() -> None:
    """Nothing else interrupts compiled code. Celery starts another process in this one's place."""
    os._exit(0)


def _answers(db: Database) -> bool:
    """The server may have restarted since the last unit."""
    try:
        db.execute("")
    except psycopg.OperationalError:
        return False
    return True
