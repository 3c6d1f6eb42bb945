"""A study file: its models, and the experiments to run on them."""

from importlib.resources import as_file
from pathlib import Path
from typing import Any, Self

from pydantic import Field

from floodloss.errors import BadInput
from floodloss.requests import Name, Request
from floodloss.studies.builtin import BUILT_IN
from floodloss.studies.context import Choices, Study
from floodloss.studies.experiments import Experiment
from floodloss.studies.learners import Model
from floodloss.studies.sample import Sample

QUICK_TREES = 100
QUICK_SPLITS = 10
QUICK_REPEATS = 2


class Design(Request):
    description: str = ""
    seed: int = Field(default=1, ge=0, lt=2**63)
    group_by: str = "event"
    min_group_rows: int = Field(default=20, ge=1)
    models: dict[Name, Model] = Field(default_factory=dict)
    experiments: dict[Name, Experiment] = Field(min_length=1)

    @classmethod
    def find(cls, name: str) -> Self:
        """A built-in study, or a file."""
        if name in BUILT_IN:
            with as_file(BUILT_IN[name]) as path:
                return cls.from_toml(path)
        if not Path(name).is_file():
            raise BadInput(f"{name!r} is not a file, and not {' or '.join(BUILT_IN)}.")
        return cls.from_toml(Path(name))

    def on(self, sample: Sample, choices: Choices) -> Study:
        return Study(self.models, sample, self.seed, self.group_by, self.min_group_rows, choices)

    def quickened(self) -> Self:
        """The same steps with lower counts."""
        design: dict[str, Any] = self.model_dump()
        for model in design["models"].values():
            _cap(model, "trees", QUICK_TREES)
        for experiment in design["experiments"].values():
            _cap(experiment, "repeats", QUICK_REPEATS)
            splitter = experiment.get("splitter", {})
            _cap(splitter, "repeats", 1 if "folds" in splitter else QUICK_SPLITS)
            if trees := experiment.get("grid", {}).get("trees"):
                experiment["grid"]["trees"] = sorted(
                    {min(min(trees), QUICK_TREES // 2), min(max(trees), QUICK_TREES)}
                )
        return self.of(**design)


def _cap(settings: dict[str, Any], name: str, most: int) -> None:
    if name in settings:
        settings[name] = min(settings[name], most)
