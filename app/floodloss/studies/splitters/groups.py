"""Leaving out one event, region or other group at a time."""

from typing import Literal

import numpy as np
from pydantic import Field

from floodloss.studies.sample import Sample, Unsupported
from floodloss.studies.splitters.base import BaseSplitter, Split


class LeaveOneGroupOut(BaseSplitter):
    kind: Literal["leave-one-group-out"]
    column: str = "event"
    min_rows: int = Field(default=20, ge=1)
    """Smaller groups are only ever learned from."""

    def count(self, sample: Sample) -> int:
        if not (names := self._names(sample)):
            raise Unsupported(f"no {self.column} has {self.min_rows} rows, and as many outside it")
        return len(names)

    def split(self, sample: Sample, seed: int, number: int) -> Split:
        name = self._names(sample)[number]
        group = sample.groups(self.column)[name]
        train = np.flatnonzero(~np.isin(sample.buildings, group.buildings))
        return Split(train, np.searchsorted(sample.rows, group.rows), name)

    def _names(self, sample: Sample) -> list[str]:
        return [
            name
            for name, group in sample.groups(self.column).items()
            if len(group) >= self.min_rows
            and np.sum(~np.isin(sample.buildings, group.buildings)) >= self.min_rows
        ]
