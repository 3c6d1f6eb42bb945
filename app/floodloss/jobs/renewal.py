"""Keeping a unit's lease while it runs, and stopping the unit once nobody wants its result."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import copy_context

import psycopg

from floodloss.db import connect
from floodloss.jobs.kind import Unit
from floodloss.settings import beat_s, lease_s

log = logging.getLogger(__name__)


@contextmanager
def renewing(url: str, unit: Unit, stop: Callable[[], None]) -> Iterator[None]:
    finished = threading.Event()
    deciding = threading.Lock()  # So that `stop` cannot hit the unit after this one.

    def renew() -> None:
        while not finished.wait(beat_s()):
            with suppress(psycopg.OperationalError), connect(url) as db:
                if db.first("units.wanted", **vars(unit)):
                    db.run("units.renew", **vars(unit), lease_s=lease_s())
                    continue
                with deciding:
                    if not finished.is_set():
                        log.info("unit stopped: its job has ended, or its lease was lost")
                        db.run("units.release", **vars(unit))
                        stop()
                return

    threading.Thread(target=copy_context().run, args=(renew,), daemon=True).start()
    try:
        yield
    finally:
        with deciding:
            finished.set()
