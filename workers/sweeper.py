"""What every worker does beside its units: show it is alive, and pick up after the dead."""

import logging
import os
import socket
import time

import psycopg
from celery import Celery

from floodloss import __version__
from floodloss.db import Database, connect, schema
from floodloss.jobs import leases, messages
from floodloss.settings import beat_s, lease_s

log = logging.getLogger(__name__)


def sweep_until_outdated(database_url: str, app: Celery, slots: int) -> None:
    """Returns once another version has migrated the database."""
    while True:
        try:
            with connect(database_url) as db:
                return _sweep(db, app, slots)
        except psycopg.OperationalError:
            log.warning("the database does not answer")
        except Exception:
            log.exception("sweep failed")
        time.sleep(beat_s())


def _sweep(db: Database, app: Celery, slots: int) -> None:
    me = {"host": socket.gethostname(), "pid": os.getpid(), "slots": slots, "version": __version__}
    # After an outage all leases have run out. Their holders get time to renew them.
    patient_until = time.monotonic() + lease_s() / 2
    while schema.installed(db) == schema.fingerprint():
        db.run("workers.beat", **me, lease_s=lease_s())
        if time.monotonic() > patient_until:
            leases.sweep(db)
        db.run("uploads.expire")
        messages.top_up(db, app)
        time.sleep(beat_s())
