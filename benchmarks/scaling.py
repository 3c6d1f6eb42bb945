"""Measure the speed-up from one worker to two, and what the queue costs for each unit.

    python benchmarks/scaling.py

Each worker has one core and a home of its own. The data are synthetic. Linux only: processor times
are read from /proc.
"""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

from commands import floodloss, scratch_home
from floodloss.db import Database, connect
from floodloss.jobs import lifecycle, messages
from floodloss.stack import broker, postgres, services
from floodloss.studies import submission
from floodloss.studies.experiments import base

ROWS = """
    SELECT n % 300 / 100.0 AS depth_m, n % 7 AS storeys, n * 37 % 101 AS age,
           (n % 300 + n * 7919 % 200) / 500.0 AS loss_ratio
    FROM generate_series(1, 1649) AS n
"""
FORESTS = 400
EMPTY_UNITS = 400


@contextmanager
def worker(db: Database, home: Path) -> Iterator[int]:
    command = [sys.executable, "-m", "floodloss", "worker", "--cores", "1"]
    environment = os.environ | services.urls() | {"FLOODLOSS_HOME": str(home)}
    quiet = subprocess.DEVNULL
    with subprocess.Popen(command, env=environment, stdout=quiet, stderr=quiet) as process:
        try:
            while process.pid not in [each["pid"] for each in db.rows("workers.list")]:
                time.sleep(0.1)
            run(db, f"warm {process.pid}", {}, 20)
            yield process.pid
        finally:
            process.terminate()


def run(db: Database, name: str, model: dict[str, object], repeats: int) -> tuple[float, int]:
    """The seconds from the first unit's start to the job's end, and the units."""
    splitter = {"kind": "random", "repeats": repeats}
    design = {"models": {"m": model}, "experiments": {"e": {"splitter": splitter}}}
    request = submission.RunStudy.of(name=name, dataset="d", design=design)
    job_id = submission.submit(db, request)["job_id"]
    messages.top_up(db, messages.celery_app(services.broker_url()))
    while not (job := lifecycle.find(db, job_id))["finished_at"]:
        time.sleep(0.5)
    if job["error"]:
        sys.exit(job["error"])
    return (job["finished_at"] - job["started_at"]).total_seconds(), job["units_total"]


def processor_seconds(pid: int | None) -> float:
    """Of a process and its children, living and dead."""
    ticks = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:15]
    lists = Path(f"/proc/{pid}/task").glob("*/children")
    children = [int(child) for file in lists for child in file.read_text().split()]
    return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK") + sum(map(processor_seconds, children))


def forests(db: Database, *workers: int) -> float:
    """Much less processor time than seconds × workers means that the machine was busy."""
    before = sum(map(processor_seconds, workers))
    seconds, units = run(db, f"on {len(workers)}", {}, FORESTS)
    used = sum(map(processor_seconds, workers)) - before
    print(f"{units} units on {len(workers)}: {seconds:.1f} s, with {used:.1f} s of processor time")
    return seconds


def main() -> None:
    with scratch_home() as home:
        floodloss("dataset", "create", "d", "--sql", ROWS, "--synthetic")
        with connect(services.database_url()) as db, worker(db, home / "first") as first:
            parts = {"worker": first, "PostgreSQL": postgres.PROCESS.pid()}
            parts["Redis"] = broker.PROCESS.pid()
            before = {part: processor_seconds(pid) for part, pid in parts.items()}
            with patch.object(base, "UNIT_SECONDS", 0):
                seconds, units = run(db, "empty", {"learner": "constant"}, EMPTY_UNITS)
            print(f"a unit with next to no work: {1000 * seconds / units:.1f} ms")
            for part, pid in parts.items():
                used = processor_seconds(pid) - before[part]
                print(f"  {part:12}{1000 * used / units:5.2f} ms of processor time")

            one = forests(db, first)
            with worker(db, home / "second") as second:
                two = forests(db, first, second)
    print(f"speed-up: {one / two:.2f}")


if __name__ == "__main__":
    main()
