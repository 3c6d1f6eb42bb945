"""What each kind of job provides."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from floodloss.db import Database

Task = dict[str, Any]
"""What one unit is to do, as JSON."""


@dataclass(frozen=True)
class Unit:
    job_id: int
    kind: str
    seed: int
    stage: int
    position: int
    attempt: int
    task: Task


@dataclass(frozen=True)
class Kind:
    name: str
    plan: Callable[[Database, int, int], list[Task]]
    """The tasks of a job's stage, which may depend on earlier results. None left ends the job."""
    run: Callable[[Database, Unit], Callable[[], None]]
    """Does the work and writes nothing. What it returns stores the results, once, atomically."""
