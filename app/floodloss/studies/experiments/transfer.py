"""Learning in one group and predicting another."""

from dataclasses import fields
from typing import Literal

import numpy as np
from pydantic import Field

from floodloss import limits
from floodloss.columns import POOL
from floodloss.errors import unknown
from floodloss.jobs.kind import Task
from floodloss.learning.kernel import Floats, Integers
from floodloss.learning.scores import Forecast
from floodloss.requests import Name
from floodloss.studies.context import Model, Study
from floodloss.studies.experiments.base import BaseExperiment, Results, Skips, usable_groups
from floodloss.studies.experiments.scoring import KEPT_PREDICTIONS, prediction_rows, score_row
from floodloss.studies.sample import Sample
from floodloss.studies.splitters import Folds

_PARTS = [part.name for part in fields(Forecast)]


class Transfer(BaseExperiment):
    kind: Literal["transfer"]
    models: tuple[Name, ...] = Field(min_length=1)
    pairs: tuple[tuple[str, str], ...] = ()
    """(source, target). By default every pair."""
    pooled: bool = False
    """Whether all rows together are a source and a target too."""
    shared_rows: Literal["remove", "out-of-fold"] = "remove"
    """What becomes of a target's buildings that are in the source too."""
    folds: int = Field(default=10, ge=2, le=1000)

    def model_names(self, study: Study) -> tuple[str, ...]:
        return self.models

    def plan(self, study: Study, models: list[str], skips: Skips) -> list[Task]:
        groups = usable_groups(study, skips) | ({POOL: study.sample} if self.pooled else {})
        known = {*study.sample.groups(study.group_by), *groups}
        if strangers := [name for pair in self.pairs for name in pair if name not in known]:
            raise unknown(study.group_by, strangers[0], known)
        scored = (len(self.pairs) or len(groups) ** 2) * len(models)
        limits.check("It", scored, limits.TRANSFERS, "transfers", "Name its `pairs`.")
        tasks: list[Task] = []
        for source, sample in groups.items():
            with skips.unless_unsupported(f"from {source}"):
                fits = 1 + Folds(folds=self.folds).count(sample) * (self.shared_rows != "remove")
                if targets := self._targets(source, groups, skips):
                    task = {"source": source, "targets": targets, "fits": fits}
                    tasks += [
                        task | {"model": name, "seconds": fits * study.model(name).cost(sample)}
                        for name in models
                    ]
        return tasks

    def run(self, study: Study, task: Task) -> Results:
        name, source = task["model"], task["source"]
        model, results = study.model(name, source), Results(scores=[], predictions=[])
        wanted = np.unique(np.concatenate([study.part(target).rows for target in task["targets"]]))
        everywhere = self._forecasts(study, model, name, source, wanted)
        for target in task["targets"]:
            rows = study.part(target).rows
            rows = rows[~np.isnan(everywhere[0, rows])]
            tested, forecast = study.sample.take(rows), Forecast(*everywhere[:, rows])
            labels = {"model": name, "trained_on": source, "tested_on": target, "repeat": 0}
            about = {"train_rows": len(study.part(source)), "optimistic": bool(study.needs(name))}
            results["scores"].append(score_row(model, tested, forecast, **labels, **about))
            most = KEPT_PREDICTIONS // len(task["targets"])
            results["predictions"] += prediction_rows(tested, forecast, most, **labels)
        return results

    def _targets(self, source: str, groups: dict[str, Sample], skips: Skips) -> list[str]:
        targets = []
        for target, sample in groups.items():
            if self.pairs and (source, target) not in self.pairs:
                continue
            is_within = np.isin(sample.buildings, groups[source].buildings).all()
            if self.shared_rows == "out-of-fold" or not is_within:
                targets.append(target)
            elif target != source:
                skips.add(f"{source} to {target}", "all its rows are in the source")
        return targets

    def _forecasts(
        self, study: Study, model: Model, name: str, source: str, wanted: Integers
    ) -> Floats:
        """Parts of a forecast × all rows of the dataset. NaN for those that are not predicted."""
        whole, learned = study.sample, study.part(source)
        values = np.full((len(_PARTS), len(whole)), np.nan)

        def predict(train: Integers, test: Integers, fold: int | None) -> None:
            if len(test):
                forecast = model.train(whole, train, study.seed_at(name, source, fold)).forecast(
                    test
                )
                values[:, test] = [getattr(forecast, part) for part in _PARTS]

        buildings = whole.buildings[wanted]
        predict(learned.rows, wanted[~np.isin(buildings, learned.buildings)], None)
        for fold in range(self.folds if self.shared_rows == "out-of-fold" else 0):
            split = Folds(folds=self.folds).split(learned, study.seed_at("split", source), fold)
            held_out = wanted[np.isin(buildings, learned.buildings[split.test])]
            predict(learned.rows[split.train], held_out, fold)
        return values
