"""What every experiment has."""

from abc import abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

from floodloss import limits
from floodloss.columns import POOL
from floodloss.db import Row
from floodloss.jobs.kind import Task
from floodloss.requests import Request
from floodloss.studies.context import Choices, Study
from floodloss.studies.sample import Sample, Unsupported

UNIT_SECONDS = 1.0  # Long enough to hide the queue, short enough to keep all cores busy to the end.

Results = dict[str, list[Row]]
"""Rows for each results table, without their job and experiment."""

PLANNED: ContextVar[tuple[int, int]] = ContextVar("planned", default=(0, 0))
"""The units and fits of the plan in the making, which is refused before it fills the memory."""


@dataclass
class Skips:
    """The steps that the dataset cannot support, by reason."""

    steps: dict[str, list[str]] = field(default_factory=dict)

    def add(self, step: str, reason: str) -> None:
        if step not in (listed := self.steps.setdefault(reason, [])):
            listed.append(step)

    @contextmanager
    def unless_unsupported(self, step: str) -> Iterator[None]:
        try:
            yield
        except Unsupported as error:
            self.add(step, str(error))


class BaseExperiment(Request):
    def model_names(self, study: Study) -> tuple[str, ...]:
        return ()

    @abstractmethod
    def plan(self, study: Study, models: list[str], skips: Skips) -> list[Task]:
        """The tasks for those of its models that the dataset supports."""

    @abstractmethod
    def run(self, study: Study, task: Task) -> Results: ...

    def offers(self, name: str) -> dict[str, str]:
        """The names of the choices that it makes, each with the model whose features bound it."""
        return {}

    def choose(self, name: str, read: Callable[[str], list[Row]]) -> Choices:
        """Make those choices. `read` runs a query of sql/queries/choices.sql on its results."""
        return {}


def parts(study: Study, by_group: bool, skips: Skips) -> dict[str, Sample]:
    """All rows together and then, if asked, each group that is large enough."""
    groups: dict[str, Sample] = {}
    if by_group:
        with skips.unless_unsupported(f"each {study.group_by}"):
            groups = usable_groups(study, skips)
    return {POOL: study.sample} | groups


def usable_groups(study: Study, skips: Skips) -> dict[str, Sample]:
    found, groups = study.sample.groups(study.group_by), study.groups()
    for name in found:
        if name not in groups:
            skips.add(name, f"it has fewer than {study.min_group_rows} rows")
    if not groups:
        raise Unsupported(f"no {study.group_by} has {study.min_group_rows} rows")
    if all(len(group) == len(study.sample) for group in groups.values()):
        raise Unsupported(f"the dataset has only one {study.group_by}")
    return groups


def count_work(units: int, fits: int) -> None:
    PLANNED.set(total := (PLANNED.get()[0] + units, PLANNED.get()[1] + fits))
    remedy = "Use fewer repeats, models or groups, or split it."
    limits.check("The study", total[0], limits.STUDY_UNITS, "units", remedy)
    limits.check("The study", total[1], limits.STUDY_FITS, "fits", remedy)


def batches(count: int, seconds: float, fits: int = 1, **task: object) -> list[Task]:
    """Cut repeats that take `seconds` and `fits` each into units."""
    step = max(int(UNIT_SECONDS / seconds), 1)
    count_work(-(-count // step), fits * count)
    spans = [range(start, min(start + step, count)) for start in range(0, count, step)]
    return [
        task
        | {"start": s.start, "stop": s.stop, "seconds": seconds * len(s), "fits": fits * len(s)}
        for s in spans
    ]
