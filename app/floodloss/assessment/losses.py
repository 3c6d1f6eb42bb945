"""The losses of one area's buildings on one flood map."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from floodloss.assessment.inputs import FLOOR, VALUE, Input
from floodloss.assessment.request import Assess
from floodloss.assessment.stock import Stock
from floodloss.db import Database, Row
from floodloss.hazards.grid import Floats
from floodloss.hazards.store import DEPTH
from floodloss.learning.spread import GRID
from floodloss.models.model import Model

QUANTILES = {"ratio_p05": 0.05, "ratio_p50": 0.5, "ratio_p95": 0.95}
RATIOS = ["ratio_mean", *QUANTILES, "ratio_sd"]


def compute(
    db: Database,
    stock: Stock,
    rasters: dict[str, Row],
    model: Model,
    request: Assess,
    inputs: Sequence[Input],
    how: str,
) -> pd.DataFrame:
    """The columns of the table `losses`, in its order. The model is asked of wet buildings only."""
    sample, depth = stock.sample(db, rasters[DEPTH], how)
    known = stock.frame.assign(depth_m=depth)
    if FLOOR in known:
        known[FLOOR] += request.raise_floors_m
        known["depth_above_floor_m"] = (depth - known[FLOOR]).round(9)
    else:  # A model that knows no floors sees the whole building lifted.
        known[DEPTH] = (depth - request.raise_floors_m).round(9)
    reached = known[DEPTH] > 0

    ratios = pd.DataFrame(0.0, known.index, RATIOS).mask(depth.isna(), axis=0)
    applicable = pd.Series(True, known.index, "boolean").mask(depth.isna())
    if reached.any():
        mapped = {each.name: each.source for each in inputs if each.origin == "raster"}
        for name, quantity in mapped.items():
            known[name] = stock.sample(db, rasters[quantity], how)[1]
        wet = known[reached]
        wet = wet.assign(**{e.name: wet[e.source] for e in inputs if e.origin == "computed"})
        wet = wet[[column.name for column in model.card.predictors]]
        predicted = model.predict(wet)
        if (chance := request.damage_probability) is not None:
            pairs = chance if isinstance(chance, tuple) else ((0, chance),)
            chances = np.interp(known[DEPTH][reached], *np.transpose(pairs))
            predicted = _with_undamaged(predicted, model.spread(wet).quantiles, chances)
        share = sample.wet_fraction[reached] if how == "mean" else 1
        ratios.loc[reached] = predicted[RATIOS].clip(0, 1).mul(share, axis=0)
        applicable[reached] = predicted["applicable"] & wet[list(mapped)].notna().all(axis=1)

    # A building that the water spares loses nothing, whether or not its value is known.
    loss = (ratios["ratio_mean"] * known[VALUE]).mask(ratios["ratio_mean"] == 0, 0)
    exposure = np.select([depth > 0, depth == 0], ["wet", "dry"], "no_data")
    return pd.DataFrame(
        {"source_id": stock.source_ids, "exposure": exposure, "depth_m": depth}
        | {"wet_fraction": sample.wet_fraction, "known_fraction": sample.known_fraction}
        | dict(ratios.items())
        | {"applicable": applicable, "value": known[VALUE], "loss": loss}
    )


def _with_undamaged(given: pd.DataFrame, quantiles: Floats, chance: Floats) -> pd.DataFrame:
    """The loss of a building that is damaged only by this chance, and else loses nothing."""
    mean = given["ratio_mean"]
    variance = chance * given["ratio_sd"] ** 2 + chance * (1 - chance) * mean**2
    mixed = given.assign(ratio_mean=chance * mean, ratio_sd=np.sqrt(variance))
    for name, level in QUANTILES.items():
        among_damaged = 1 - (1 - level) / np.maximum(chance, 1e-12)
        mixed[name] = [
            np.interp(at, GRID, row) if at > 0 else 0.0
            for at, row in zip(among_damaged, quantiles, strict=True)
        ]
    return mixed
