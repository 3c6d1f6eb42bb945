"""Ways of dividing rows into those learned from and those scored, building by building."""

from itertools import islice
from typing import Annotated, Literal

from pydantic import Field
from sklearn.model_selection import GroupKFold, GroupShuffleSplit

from floodloss.errors import BadInput
from floodloss.learning.kernel import Integers
from floodloss.requests import Request
from floodloss.studies.seeds import seed_for

MAX_REPEATS = 100_000

Split = tuple[Integers, Integers]


class RandomSplits(Request):
    kind: Literal["random"] = "random"
    repeats: int = Field(default=100, ge=1, le=MAX_REPEATS)
    test_share: float = Field(default=0.4, gt=0, lt=1)

    def count(self, buildings: Integers) -> int:
        _require(buildings, round(1 / min(self.test_share, 1 - self.test_share) + 0.5))
        return self.repeats

    def split(self, buildings: Integers, seed: int, number: int) -> Split:
        splitter = GroupShuffleSplit(
            1, test_size=self.test_share, random_state=seed_for(seed, number)
        )
        train, test = next(splitter.split(buildings, groups=buildings))
        return train, test


class Folds(Request):
    kind: Literal["kfold"]
    folds: int = Field(default=10, ge=2, le=1000)
    repeats: int = Field(default=1, ge=1, le=MAX_REPEATS)

    def count(self, buildings: Integers) -> int:
        _require(buildings, self.folds)
        return self.folds * self.repeats

    def split(self, buildings: Integers, seed: int, number: int) -> Split:
        repeat, fold = divmod(number, self.folds)
        splitter = GroupKFold(self.folds, shuffle=True, random_state=seed_for(seed, repeat))
        train, test = next(islice(splitter.split(buildings, groups=buildings), fold, None))
        return train, test


Splitter = Annotated[RandomSplits | Folds, Field(discriminator="kind")]


def _require(buildings: Integers, least: int) -> None:
    if (found := len(set(buildings.tolist()))) < least:
        raise BadInput(f"These splits need {least} buildings or more. The dataset has {found}.")
