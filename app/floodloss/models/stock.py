"""A model's depth-loss curve for a stock of buildings."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from floodloss.columns import DEPTHS
from floodloss.learning.scores import LEVELS
from floodloss.models.card import DepthCurve
from floodloss.models.model import Model

BUILDINGS = 200
POINTS = 31


def depth_curve(
    model: Model, stock: pd.DataFrame, column: str, depths_m: Sequence[float]
) -> DepthCurve:
    """Put every building of the stock under each depth in turn, in a new flood.

    Where the model takes both depths, each building keeps the gap between them.
    """
    stock = stock.drop(columns=list(model.card.familiar), errors="ignore")
    others = [name for name in DEPTHS if name != column and name in stock]
    means, bands = [], []
    for depth in depths_m:
        moved = {name: stock[name] - stock[column] + depth for name in others}
        spread = model.spread(stock.assign(**moved, **{column: depth}))
        means.append(spread.mean.mean())
        bands.append(np.quantile(spread.quantiles, LEVELS))
    p05, p50, p95 = ((), (), ()) if np.isnan(bands).any() else np.transpose(bands).tolist()
    return DepthCurve(
        column=column, depth_m=tuple(depths_m), mean=tuple(means), p05=p05, p50=p50, p95=p95
    )


def typical_curve(model: Model, frame: pd.DataFrame) -> DepthCurve | None:
    """For a sample of the rows, over the depths that the model knows. None if it takes no depth."""
    depth = next((p for name in DEPTHS for p in model.card.predictors if p.name == name), None)
    if depth is None or depth.low is None or depth.high is None:
        return None
    stock = frame.sample(min(len(frame), BUILDINGS), random_state=0)
    depths = np.unique(np.linspace(depth.low, depth.high, POINTS)).tolist()
    return depth_curve(model, stock, depth.name, depths)
