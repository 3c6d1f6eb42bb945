"""What every worker does beside its units: show it is alive, and pick up after the dead."""

import logging
import os
import socket
import time

import psycopg
from celery import Celery

from floodloss import __version__
from floodloss.db import connect
from floodloss.jobs import leases, messages

EVERY_S = 3

log = logging.getLogger(__name__)


def sweep_for_ever(database_url: str, app: Celery, slots: int) -> None:
    me = {"host": socket.gethostname(), "pid": os.getpid(), "slots": slots, "version": __version__}
    while True:
        try:
            with connect(database_url) as db:
                while True:
                    db.run("workers.beat", **me)
                    leases.sweep(db)
                    db.run("uploads.expire")
                    messages.top_up(db, app)
                    time.sleep(EVERY_S)
        except psycopg.Error as error:
            log.warning("sweep skipped: %s", error)
            time.sleep(1)
