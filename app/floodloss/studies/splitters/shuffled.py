"""Repeated random splits."""

import math
from typing import Literal

from pydantic import Field
from sklearn.model_selection import GroupShuffleSplit

from floodloss.studies.sample import Sample
from floodloss.studies.seeds import seed_for
from floodloss.studies.splitters.base import MAX_REPEATS, BaseSplitter, Split, require


class RandomSplits(BaseSplitter):
    kind: Literal["random"] = "random"
    repeats: int = Field(default=100, ge=1, le=MAX_REPEATS)
    test_share: float = Field(default=0.4, gt=0, lt=1)

    def count(self, sample: Sample) -> int:
        require(sample.buildings, math.ceil(3 / (1 - self.test_share)), "buildings")
        return self.repeats

    def split(self, sample: Sample, seed: int, number: int) -> Split:
        splitter = GroupShuffleSplit(
            1, test_size=self.test_share, random_state=seed_for(seed, number)
        )
        return Split(*next(splitter.split(sample.y, groups=sample.buildings)))

    def first_pass(self, sample: Sample) -> int:
        return 1
