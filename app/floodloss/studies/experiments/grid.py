"""Forests over a grid of tree counts and mtry, judged on their out-of-bag rows."""

from itertools import product

from pydantic import Field

from floodloss.errors import BadInput
from floodloss.requests import Request
from floodloss.studies.context import Model
from floodloss.studies.learners.base import Trained
from floodloss.studies.learners.forest import BaseForest, FittedForest, Mtry, Trees
from floodloss.studies.sample import Sample, one_of_each
from floodloss.studies.splitters.base import require


class Grid(Request):
    trees: tuple[Trees, ...] = Field(default=(), max_length=100)
    mtry: tuple[Mtry, ...] = Field(default=(), max_length=100)

    def forests(self, model: Model, sample: Sample) -> list[BaseForest]:
        """An axis that is left out takes the model's own setting."""
        if not isinstance(model, BaseForest):
            raise BadInput("Only forests have out-of-bag rows.")
        require(sample.buildings, 10, "buildings")
        # Levels coded by their mean loss would carry the out-of-bag rows' losses into each tree.
        return [
            model.model_copy(update={"trees": trees, "mtry": mtry, "categories": "one-hot"})
            for trees, mtry in product(self.trees or [model.trees], self.mtry or [model.mtry])
        ]


def grow(forest: BaseForest, sample: Sample, seed: int) -> Trained[FittedForest]:
    return forest.train(sample, one_of_each(sample, seed), seed)
