"""Which predictors differ between the source and the target of each transfer."""

from typing import Literal

import numpy as np
from pydantic import Field

from floodloss.db import Row
from floodloss.jobs.kind import Task
from floodloss.learning.kernel import Floats
from floodloss.studies.context import Study
from floodloss.studies.experiments.base import BaseExperiment, Results, Skips, usable_groups


class Shift(BaseExperiment):
    kind: Literal["shift"]
    features: tuple[str, ...] = Field(default=("@all",), min_length=1)

    def plan(self, study: Study, models: list[str], skips: Skips) -> list[Task]:
        groups = usable_groups(study, skips)
        seconds = 2e-4 * len(groups) * len(study.expand(self.features))
        return [{"source": source, "seconds": seconds, "fits": 0} for source in groups]

    def run(self, study: Study, task: Task) -> Results:
        source = study.part(task["source"])
        rows = [
            {"trained_on": task["source"], "tested_on": name, "feature": feature}
            | difference(source.coded[feature], target.coded[feature], source.is_nominal(feature))
            for name, target in study.groups().items()
            if name != task["source"]
            for feature in study.expand(self.features)
            if feature in source.coded
        ]
        return {"shifts": rows}


def difference(source: Floats, target: Floats, is_nominal: bool) -> Row:
    """`distance` is the largest gap between the shares that a set of levels, or a cut, can hold.

    That is the total variation distance, or Kolmogorov's. "Missing" is a level, and the highest
    number. `outside` is the share of the target beyond the source's levels or range.

    >>> difference(np.array([1.0, 2, 3, 4]), np.array([3.0, 5]), is_nominal=False)
    {'distance': 0.5, 'outside': 0.5}
    """
    values, place = np.unique(np.concatenate([source, target]), return_inverse=True)
    one, other = (
        np.bincount(part, minlength=len(values)) / len(part)
        for part in np.split(place, [len(source)])
    )
    gaps = one - other
    distance = np.abs(gaps).sum() / 2 if is_nominal else np.abs(gaps.cumsum()).max()
    is_inside, known = one > 0, source[~np.isnan(source)]
    if not is_nominal and len(known):
        is_inside |= (values >= known.min()) & (values <= known.max())
    return {"distance": float(distance), "outside": float(other[~is_inside].sum())}
