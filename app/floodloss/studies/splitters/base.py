"""What every splitter has."""

from abc import abstractmethod
from typing import NamedTuple

import numpy as np

from floodloss.learning.kernel import Integers
from floodloss.requests import Request
from floodloss.studies.sample import Sample, Unsupported

MAX_REPEATS = 100_000


class Split(NamedTuple):
    train: Integers
    test: Integers
    held_out: str | None = None
    """The name of the group that is tested, if it is one."""


class BaseSplitter(Request):
    @abstractmethod
    def count(self, sample: Sample) -> int:
        """The number of splits. Raises Unsupported if the sample is too small for them."""

    @abstractmethod
    def split(self, sample: Sample, seed: int, number: int) -> Split: ...

    def first_pass(self, sample: Sample) -> int:
        """How many of the first splits test no row twice. Their predictions are kept."""
        return self.count(sample)


def require(labels: Integers, least: int, what: str) -> None:
    if (found := len(np.unique(labels))) < least:
        raise Unsupported(f"its splits need {least} {what}, and there are {found}")
