"""Cross-validation."""

from itertools import islice
from typing import Literal

from pydantic import Field
from sklearn.model_selection import GroupKFold

from floodloss.learning.kernel import Integers
from floodloss.studies.sample import Sample
from floodloss.studies.seeds import seed_for
from floodloss.studies.splitters.base import MAX_REPEATS, BaseSplitter, Split, require


class BaseFolds(BaseSplitter):
    folds: int = Field(default=10, ge=2, le=1000)
    repeats: int = Field(default=1, ge=1, le=MAX_REPEATS)

    def lots(self, sample: Sample) -> Integers:
        """Equal for rows that go into one fold together."""
        return sample.buildings

    def count(self, sample: Sample) -> int:
        require(sample.buildings, max(self.folds, 6), "buildings")
        return self.folds * self.repeats

    def split(self, sample: Sample, seed: int, number: int) -> Split:
        repeat, fold = divmod(number, self.folds)
        splitter = GroupKFold(self.folds, shuffle=True, random_state=seed_for(seed, repeat))
        return Split(*next(islice(splitter.split(sample.y, groups=self.lots(sample)), fold, None)))

    def first_pass(self, sample: Sample) -> int:
        return self.folds


class Folds(BaseFolds):
    kind: Literal["kfold"] = "kfold"
