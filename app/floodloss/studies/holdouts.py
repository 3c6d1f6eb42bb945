"""The splits on which a model is calibrated and scored: other buildings, and other floods."""

import numpy as np
import pandas as pd
from sklearn.model_selection import GroupKFold

from floodloss.studies.sample import Sample
from floodloss.studies.splitters import Folds
from floodloss.studies.splitters.base import Split

FOLDS = 5
FEWEST_ROWS = 10  # Of a group that is held out, and of what is left to learn from.
MOST_GROUPS = 80  # Claims data hold thousands of tiny events, unlike the floods that get mapped.
MOST_ROWS_A_FOLD = 10_000


def by_building(sample: Sample, seed: int, enough_rows: int) -> list[Split]:
    """The first folds that together hold enough rows. None if there are too few buildings."""
    if len(np.unique(sample.buildings)) < FOLDS:
        return []
    wanted = min(int(np.ceil(FOLDS * enough_rows / len(sample))), FOLDS)
    splits = (Folds(folds=FOLDS).split(sample, seed, fold) for fold in range(wanted))
    return [_thinned(split, seed) for split in splits]


def by_group(sample: Sample, seed: int) -> tuple[str | None, list[Split]]:
    """Folds of the largest events or, failing that, regions, with the name of that column."""
    for column in ("event", "region"):
        codes = sample.coded.get(column, np.empty(0))
        sizes = pd.Series(codes).value_counts(sort=False).sort_index()
        large = sizes[sizes >= FEWEST_ROWS].nlargest(MOST_GROUPS).index
        if len(large) < 2:
            continue
        rows, splits = np.flatnonzero(np.isin(codes, large)), []
        for _, fold in GroupKFold(min(len(large), FOLDS)).split(rows, groups=codes[rows]):
            train = np.flatnonzero(~np.isin(sample.buildings, sample.buildings[rows[fold]]))
            if len(np.unique(sample.buildings[train])) >= FEWEST_ROWS:
                splits.append(_thinned(Split(train, rows[fold]), seed))
        if len(splits) >= 2:
            return column, splits
    return None, []


def deciding(sample: Sample, across: str | None) -> list[str]:
    """The columns in which a row must be known, or it gets the intervals for a new group."""
    names = dict.fromkeys(("event", across)) if across else ()
    return [name for name in names if name in sample.coded]


def _thinned(split: Split, seed: int) -> Split:
    kept = np.random.default_rng(seed).permutation(split.test)[:MOST_ROWS_A_FOLD]
    return split._replace(test=np.sort(kept))
