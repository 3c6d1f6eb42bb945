"""Depth-damage tables as models, among them the JRC's six for residential buildings."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from floodloss.columns import STANDARD
from floodloss.learning.calibrated import Calibrated
from floodloss.learning.curves import Table
from floodloss.learning.encoding import Encoder
from floodloss.learning.points import PointPredictor
from floodloss.learning.spread import GRID
from floodloss.models.built_in import JRC, JRC_DEPTHS_M, JRC_SOURCE
from floodloss.models.card import Card, DepthCurve, Predictor
from floodloss.models.model import Model


def model(
    depths_m: Sequence[float],
    ratios: Sequence[float],
    depth_column: str = "depth_m",
    source: str = "",
) -> Model:
    """The depths must ascend. A table says nothing of its errors, so it has no intervals."""
    table = Table(tuple(map(float, depths_m)), tuple(map(float, ratios)))
    depth = Predictor.of(STANDARD[depth_column], pd.Series(table.depths))
    card = Card(
        learner="table",
        predictors=(depth,),
        sampling="mean",
        given_damage=False,
        source=source,
        curve=DepthCurve(column=depth_column, depth_m=table.depths, mean=table.ratios),
    )
    learner = PointPredictor(table, np.full(len(GRID), np.nan))
    return Model(card, Calibrated(Encoder([0], np.zeros(1), [], []), learner))


def jrc(name: str) -> Model:
    return model(JRC_DEPTHS_M, JRC[name], source=JRC_SOURCE)
