"""Held-out predictions, and the scores and calibration that a model's card draws from them."""

from collections.abc import Iterator
from dataclasses import asdict, fields
from typing import Any

import numpy as np
import pandas as pd

from floodloss.columns import DEPTHS
from floodloss.ingest.values import as_text
from floodloss.learning.scores import Forecast, score
from floodloss.learning.spread import GRID, Spread
from floodloss.models.card import Scheme, Score
from floodloss.reporting.wording import span
from floodloss.studies.sample import Sample

PARTS = [part.name for part in fields(Forecast)]
LEVELS = np.linspace(0, 1, 21)


def held_out(scheme: Scheme, tested: Sample, spread: Spread, seed: int) -> pd.DataFrame:
    """A row for each of the sample's. `level` is that of the quantile which the loss reached."""
    below, up_to = (
        side(spread.quantiles, tested.y[:, None]).mean(axis=1) for side in (np.less, np.less_equal)
    )
    # A loss that ties with a run of quantiles, as total losses do, may lie anywhere in the run.
    level = below + (up_to - below) * np.random.default_rng(seed).random(len(tested))
    about = {"scheme": scheme, "dataset_row": tested.rows + 1, "observed": tested.y, "level": level}
    return pd.DataFrame(about | asdict(spread.forecast(tested.y)))


def summary(rows: pd.DataFrame, frame: pd.DataFrame) -> dict[str, Any]:
    """The card's `scores` and `calibration`. `frame` is the whole dataset's."""
    scores, calibration = [], {}
    for scheme, own in rows.groupby("scheme", sort=False):
        own = own.set_index(own["dataset_row"] - 1)
        scores.append(_score(own, scheme=scheme))
        for by, levels in _breakdowns(scheme, frame):
            scores += [
                _score(part, scheme=scheme, by=by, level=as_text(level))
                for level, part in own.groupby(levels[own.index], observed=True)
            ]
        shares = np.less_equal.outer(own["level"].to_numpy(), LEVELS[1:] + GRID[1] / 100)
        calibration[scheme] = (0.0, *shares.mean(axis=0).tolist())
    return {"scores": tuple(scores), "calibration": calibration}


def _breakdowns(scheme: str, frame: pd.DataFrame) -> Iterator[tuple[str, pd.Series]]:
    if depth := next((name for name in DEPTHS if name in frame and frame[name].count()), None):
        thirds = frame[depth].rank(pct=True).mul(3).apply(np.ceil)  # Equal depths stay together.
        spans = frame[depth].groupby(thirds).agg(lambda own: span(own.min(), own.max()))
        yield "depth", thirds.map(spans).astype(pd.CategoricalDtype(spans.unique(), ordered=True))
    if "flood_type" in frame:
        yield "flood_type", frame["flood_type"]
    if scheme in ("event", "region"):
        yield scheme, frame[scheme]


def _score(rows: pd.DataFrame, **labels: Any) -> Score:
    scores = score(rows["observed"], Forecast(*rows[PARTS].to_numpy().T))
    true = rows["observed"].sum()
    return Score(
        **labels,
        rows=len(rows),
        bias=rows["mean"].sum() / true - 1 if true else None,
        **{name: getattr(scores, name) for name in ("mae", "hit_rate", "interval_score", "crps")},
    )
