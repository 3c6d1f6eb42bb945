"""What an experiment sees of its study."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from floodloss.columns import POOL
from floodloss.errors import BadInput, unknown
from floodloss.studies.learners.base import BaseModel
from floodloss.studies.sample import Sample, Unsupported
from floodloss.studies.seeds import seed_for

Model = BaseModel[Any]
Choices = dict[str, Any]
"""What experiments have chosen from the data: lists of features under names such as
"@selection.precise", and each group's best settings under the name of a tuning experiment."""


@dataclass(frozen=True)
class Study:
    models: Mapping[str, Model]
    sample: Sample
    seed: int
    group_by: str
    min_group_rows: int
    choices: Choices

    def model(self, name: str, group: str = POOL) -> Model:
        """The model with its @sets spelled out, and its tuned settings filled in."""
        if name not in self.models:
            raise unknown("model", name, self.models)
        model = self.models[name]
        changes: dict[str, Any] = {
            "features": self.expand(model.features),
            "shuffle": self.expand(model.shuffle),
        }
        if tuned_by := getattr(model, "tuned_by", None):
            best = self._choice(tuned_by)
            changes |= best.get(group) or best.get(POOL, {})
        return model.model_copy(update=changes)

    def expand(self, features: Sequence[str]) -> tuple[str, ...]:
        """The columns that a list of names, @sets and earlier choices stands for."""
        own = self.sample.sets.keys() | self.sample.dataset.columns.keys()
        names: list[str] = []
        for feature in features:
            is_choice = feature.startswith("@") and feature not in own
            names += self._choice(feature) if is_choice else [feature]
        return self.sample.expand(names)

    def needs(self, name: str) -> set[str]:
        """The choices that a model rests on. All rows were in view when they were made."""
        model = self.models[name]
        mentioned = {*model.features, *model.shuffle} - self.sample.dataset.columns.keys()
        return (mentioned | {getattr(model, "tuned_by", "")}) & self.choices.keys()

    def groups(self) -> dict[str, Sample]:
        """Those that are large enough."""
        found = self.sample.groups(self.group_by)
        return {name: group for name, group in found.items() if len(group) >= self.min_group_rows}

    def part(self, group: str) -> Sample:
        return self.sample if group == POOL else self.sample.groups(self.group_by)[group]

    def seed_at(self, *place: object) -> int:
        return seed_for(self.seed, *place)

    def _choice(self, name: str) -> Any:
        if name not in self.choices:
            known = ", ".join([*self.sample.sets, *self.choices])
            raise BadInput(f"No earlier experiment gives {name!r}. So far there are: {known}.")
        if isinstance(self.choices[name], Unsupported):
            raise self.choices[name]
        return self.choices[name]
