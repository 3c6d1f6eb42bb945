"""Finding the tree count and mtry with the least out-of-bag error."""

from collections.abc import Callable
from typing import Literal

from pydantic import Field

from floodloss.db import Row
from floodloss.jobs.kind import Task
from floodloss.requests import Name
from floodloss.studies.context import Choices, Study
from floodloss.studies.experiments.base import BaseExperiment, Results, Skips, batches, parts
from floodloss.studies.experiments.grid import Grid, grow
from floodloss.studies.splitters.base import MAX_REPEATS


class Tune(BaseExperiment):
    kind: Literal["tune"]
    model: Name
    grid: Grid
    repeats: int = Field(default=100, ge=1, le=MAX_REPEATS)
    by_group: bool = False

    def model_names(self, study: Study) -> tuple[str, ...]:
        return (self.model,)

    def plan(self, study: Study, models: list[str], skips: Skips) -> list[Task]:
        tasks: list[Task] = []
        for group, sample in parts(study, self.by_group, skips).items():
            with skips.unless_unsupported(group):
                for cell, forest in enumerate(self.grid.forests(study.model(self.model), sample)):
                    tasks += batches(
                        self.repeats, 1.5 * forest.cost(sample), group=group, cell=cell
                    )
        return tasks

    def run(self, study: Study, task: Task) -> Results:
        group, cell, rows = task["group"], task["cell"], []
        sample = study.part(group)
        forest = self.grid.forests(study.model(self.model), sample)[cell]
        for repeat in range(task["start"], task["stop"]):
            trained = grow(forest, sample, study.seed_at("tune", group, cell, repeat))
            columns = len(trained.encoder.owners)
            rows.append(
                {"model": self.model, "trained_on": group, "cell": cell, "repeat": repeat}
                | {"trees": forest.trees, "mtry": forest.columns_drawn(columns)}
                | {"oob_mse": trained.fitted.oob_error()}
            )
        return {"tuning": rows}

    def offers(self, name: str) -> dict[str, str]:
        return {name: self.model}

    def choose(self, name: str, read: Callable[[str], list[Row]]) -> Choices:
        return {name: {best.pop("trained_on"): best for best in read("tuning")}}
