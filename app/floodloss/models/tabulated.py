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
from floodloss.models.card import Card, DepthCurve, Predictor
from floodloss.models.model import Model

JRC_SOURCE = "Huizinga, de Moel and Szewczyk (2017), doi:10.2760/16510"
JRC_DEPTHS_M = (0, 0.5, 1, 1.5, 2, 3, 4, 5, 6)
JRC = {
    "jrc-europe": (0, 0.25, 0.40, 0.50, 0.60, 0.75, 0.85, 0.95, 1),
    "jrc-north-america": (0.202, 0.443, 0.583, 0.683, 0.784, 0.854, 0.924, 0.959, 1),
    "jrc-south-america": (0, 0.491, 0.711, 0.842, 0.949, 0.984, 1, 1, 1),
    "jrc-asia": (0, 0.327, 0.494, 0.617, 0.721, 0.870, 0.931, 0.984, 1),
    "jrc-africa": (0, 0.220, 0.378, 0.531, 0.636, 0.817, 0.903, 0.957, 1),
    "jrc-oceania": (0, 0.475, 0.640, 0.715, 0.788, 0.929, 0.967, 0.983, 1),
}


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
