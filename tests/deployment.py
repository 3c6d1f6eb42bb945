"""Real workers on real servers, and a gate that holds units in the middle of their work."""

import json
import os
import signal
import subprocess
import sys
from contextlib import closing, contextmanager
from functools import partial
from unittest.mock import patch

from floodloss.db import connect
from floodloss.jobs import lifecycle, messages
from floodloss.stack.process import wait_until
from floodloss.studies import submission
from floodloss.studies.experiments import base

FLOODLOSS = (sys.executable, "-m", "floodloss")
PATIENCE_S = 60


def until(condition):
    assert wait_until(condition, PATIENCE_S)


class Worker:
    """`floodloss worker` on one core, in a folder that it shares with nobody."""

    def __init__(self, folder, urls):
        folder.mkdir()
        self.folder, self.log = folder, folder / "log"
        own = dict.fromkeys(("FLOODLOSS_HOME", "TMPDIR"), str(folder))
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [*FLOODLOSS, "worker", "--cores", "1"],
                env=os.environ | urls | own,
                cwd=folder,
                stdout=subprocess.DEVNULL,
                stderr=log,
            )

    def said(self, message="", **fields):
        lines = map(json.loads, self.log.read_text().split("\n")[:-1])
        return [
            line
            for line in lines
            if line["message"].startswith(message) and fields.items() <= line.items()
        ]

    def kill(self):
        self.process.send_signal(signal.SIGKILL)
        self.process.wait()


class Deployment:
    def __init__(self, folder, urls):
        self.folder, self.urls, self.workers = folder, urls, []
        self.url = urls["FLOODLOSS_DATABASE_URL"]
        self.db = connect(self.url)

    def live(self):
        return [worker for worker in self.workers if worker.process.poll() is None]

    def have_workers(self, count):
        while len(self.live()) < count:
            self.workers.append(Worker(self.folder / f"worker {len(self.workers)}", self.urls))
        until(lambda: all(worker.said("worker ready") for worker in self.live()))

    def close(self):
        self.db.close()
        for worker in self.workers:
            worker.kill()

    def said(self, message="", **fields):
        return [line for worker in self.workers for line in worker.said(message, **fields)]

    def submit(self, name, repeats=6):
        """A study with one unit for each repeat."""
        design = {
            "models": {"m": {"trees": 20}},
            "experiments": {"e": {"splitter": {"kind": "random", "repeats": repeats}}},
        }
        request = submission.RunStudy.of(name=name, dataset="d", design=design)
        with patch.object(base, "UNIT_SECONDS", 0):
            return submission.submit(self.db, request)["job_id"]

    def wake(self):
        messages.top_up(self.db, messages.celery_app(self.urls["FLOODLOSS_BROKER_URL"]))

    @contextmanager
    def midway(self, submit, table="datasets"):
        """A job with two units done, and each worker inside another, which waits for a table."""
        later = "WHERE job_id = %s AND position >= 2"
        with self.db.transaction():
            job = submit()
            parked = "status = 'running', leased_until = 'infinity'"
            self.db.execute(f"UPDATE units SET {parked} {later}", [job])
        self.wake()
        until(lambda: self.job(job)["units_done"] == 2)
        with closing(connect(self.url)) as gate:
            gate.execute(f"BEGIN; LOCK {table}")
            self.db.execute(
                f"UPDATE units SET status = 'queued', leased_until = NULL {later}", [job]
            )
            self.wake()
            until(lambda: len(self.said("unit started", job_id=job)) >= 2 + len(self.live()))
            yield job

    def attempt(self, job, number=1):
        """The log line, with its process id, of this attempt at the third unit."""
        started = partial(self.said, "unit started", job_id=job, unit=2, attempt=number)
        until(started)
        return started()[0]

    def job(self, job):
        return lifecycle.find(self.db, job)

    def units(self, job, column):
        query = f"SELECT {column} AS it FROM units WHERE job_id = %s ORDER BY stage, position"
        return [row["it"] for row in self.db.execute(query, [job])]

    def results(self, job):
        """Every row that the finished job has stored."""
        until(lambda: self.job(job)["finished_at"])
        assert self.job(job)["status"] == "succeeded", self.job(job)["error"]
        query = "SELECT (to_jsonb(it) - 'job_id')::text AS it FROM {} AS it WHERE job_id = %s"
        return sorted(
            row["it"]
            for table in ("scores", "predictions")
            for row in self.db.execute(query.format(table), [job])
        )
