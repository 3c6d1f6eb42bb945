"""Experiments that fit no model: correlations and distributions."""

from typing import Literal

import numpy as np
import pandas as pd
from pydantic import Field

from floodloss.jobs.kind import Task
from floodloss.studies.context import Study
from floodloss.studies.experiments.base import BaseExperiment, Results, Skips, parts
from floodloss.studies.sample import Unsupported

QUANTILES = {"min": 0, "p05": 0.05, "p25": 0.25, "p50": 0.5, "p75": 0.75, "p95": 0.95, "max": 1}


class _OfColumns(BaseExperiment):
    features: tuple[str, ...] = Field(default=("@all",), min_length=1)
    """The target is always included. Categories with no order never are."""
    by_group: bool = False

    def plan(self, study: Study, models: list[str], skips: Skips) -> list[Task]:
        if len(self._names(study)) == 0:
            raise Unsupported("none of its features is a number")
        groups = parts(study, self.by_group, skips)
        return [{"group": group, "seconds": 0.02, "fits": 0} for group in groups]

    def frame(self, study: Study, group: str) -> pd.DataFrame:
        sample = study.part(group)
        [target] = sample.dataset.named("target")
        return pd.DataFrame({target: sample.y} | {n: sample.coded[n] for n in self._names(study)})

    def _names(self, study: Study) -> list[str]:
        sample = study.sample
        names = study.expand(self.features)
        return [name for name in names if name in sample.coded and not sample.is_nominal(name)]


class Correlate(_OfColumns):
    kind: Literal["correlate"]

    def run(self, study: Study, task: Task) -> Results:
        frame = self.frame(study, task["group"])
        known = frame.notna().astype(int)
        counts, spearman = known.T @ known, frame.corr("spearman").clip(-1, 1)
        rows = [
            {"part": task["group"], "feature": a, "other": b, "rows": int(counts.at[a, b])}
            | {"spearman": None if np.isnan(rho := float(spearman.at[a, b])) else rho}
            | {"position": position}
            for position, a in enumerate(frame)
            for b in frame
        ]
        return {"correlations": rows}


class Describe(_OfColumns):
    kind: Literal["describe"]

    def run(self, study: Study, task: Task) -> Results:
        rows = [
            {"part": task["group"], "feature": name, "rows": len(known), "mean": known.mean()}
            | dict(zip(QUANTILES, known.quantile(list(QUANTILES.values())), strict=True))
            | {"position": position}
            for position, (name, values) in enumerate(self.frame(study, task["group"]).items())
            if len(known := values.dropna())
        ]
        return {"distributions": rows}
