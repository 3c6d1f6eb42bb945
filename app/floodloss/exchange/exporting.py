"""A model as another tool's curve: its mean loss over a stock of buildings, at each depth."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
from pydantic import Field

from floodloss.assessment import stock
from floodloss.assessment.inputs import FLOOR, VALUE, Finder
from floodloss.assessment.request import Stocktaking
from floodloss.datasets import store as datasets
from floodloss.db import Database, Row
from floodloss.errors import BadInput
from floodloss.exchange import climada, wide
from floodloss.exchange.curve import COLUMNS, DATUMS, Curve, Format
from floodloss.models import store
from floodloss.models.card import DepthCurve
from floodloss.models.model import Model
from floodloss.models.stock import depth_curve
from floodloss.requests import Name
from floodloss.scratch import drafting

WRITERS = {
    "fiat": (".csv", wide.write_fiat),
    "damagescanner": (".csv", wide.write_damagescanner),
    "climada": (".xlsx", climada.write),
}
SAMPLE = 1000
STEP_M = 0.1
BARELY_WET_M = 0.01  # Delft-FIAT's own step.


class ExportCurve(Stocktaking):
    format: Format
    curve: Name | None = None
    buildings: Name | None = None
    dataset: Name | None = None
    floor_height_m: float | None = Field(default=None, ge=-10, le=15)


def export_curve(db: Database, path: Path, request: ExportCurve) -> Row:
    suffix, write = WRITERS[request.format]
    if path.suffix.lower() != suffix:
        raise BadInput(f"A {request.format} file ends in {suffix}.")
    # None of the tools reads quoted names, and a spreadsheet must find no formula here.
    if not re.fullmatch(r"\w[\w .-]*", name := request.curve or request.model):
        raise BadInput(f"{name!r} is no name for a curve. Give --curve letters, digits, - and _.")
    model = store.load(db, request.model)
    own, about = _own_curve(db, model, request)
    curve, notes = _for_tool(own, name, request)
    if model.card.given_damage:
        notes.append("The curve gives the loss of damaged buildings, not of all wet ones.")
    if model.card.sampling == "max":
        notes.append("The model expects the deepest water under a footprint, not the mean.")
    if model.card.synthetic:
        notes.append("The model learned from synthetic data.")
    with drafting(path) as draft:
        write(curve, model.card.sampling, draft)
    points = {"depth_m": curve.depths.tolist(), "ratio": curve.ratios.tolist()}
    return {"file": path, "curve": name, "stock": about, **points, "notes": notes}


def _own_curve(db: Database, model: Model, request: ExportCurve) -> tuple[DepthCurve, str | None]:
    """Over the depth that the model takes, and the stock in words."""
    if not (typical := model.card.curve):
        raise BadInput(f"{request.model} takes no depth, so it has no curve.")
    described = request.model_dump(include=set(Stocktaking.model_fields), exclude_defaults=True)
    if request.buildings and request.dataset:
        raise BadInput("Give --buildings or --dataset, not both.")
    if not request.buildings and described.keys() - {"model"}:
        raise BadInput("Options such as --set, --use and --value-per-m2 need --buildings.")
    if model.card.learner == "table":
        if request.buildings or request.dataset:
            raise BadInput(
                f"{request.model} is one curve for all: leave out --buildings and --dataset."
            )
        return typical, None
    if request.buildings:
        frame, about = _buildings(db, model, request), f"the buildings of {request.buildings}"
    elif request.dataset:
        dataset = datasets.read(db, db.named("datasets", "dataset", request.dataset))
        model.require(dataset.columns)
        frame = dataset.frame.sample(min(len(dataset.frame), SAMPLE), random_state=0)
        model.coded(frame)  # It names the predictors that the rows lack.
        about = f"the rows of {request.dataset}"
    else:
        return typical, "the buildings that the model learned from"
    ends = typical.depth_m[0], typical.depth_m[-1]
    depths = np.unique(
        np.round([*ends, *np.arange(np.floor(ends[0]), ends[1], STEP_M).clip(*ends)], 6)
    )
    return depth_curve(model, frame, typical.column, depths.tolist()), about


def _buildings(db: Database, model: Model, request: ExportCurve) -> pd.DataFrame:
    collection = db.named("buildings", "building collection", str(request.buildings))
    scope = {"collection_id": collection["id"], "all_buildings": request.all_buildings}
    predictors = model.card.predictors
    if VALUE in (each.name for each in predictors) and not request.has_values:
        raise BadInput("The model takes the value: add --value-per-m2 or --value-column.")
    inputs = Finder(db, request, scope, []).inputs(predictors)
    frame = stock.read(db, scope | stock.EVERYWHERE | {"sample": SAMPLE}, request, inputs).frame
    if frame.empty:
        raise BadInput(f"No building of {request.buildings!r} is a home. Add --all-buildings.")
    frame = frame.assign(depth_m=0.0, depth_above_floor_m=-frame.get(FLOOR, 0.0))
    return frame.assign(**{e.name: frame[e.source] for e in inputs if e.origin == "computed"})


def _for_tool(own: DepthCurve, name: str, request: ExportCurve) -> tuple[Curve, list[str]]:
    """From the tool's datum, and 0 where the building is dry: tools hold a curve's ends flat."""
    depths, ratios, notes = np.array(own.depth_m), np.array(own.mean), []
    datum, floor = DATUMS[request.format], request.floor_height_m
    if own.column == COLUMNS[datum]:
        if floor is not None:
            raise BadInput(
                f"{request.model} and {request.format} both measure depths from the {datum}: "
                "leave out --floor-height."
            )
    elif datum == "ground":
        if floor is None:
            raise BadInput(
                f"{request.model} takes the depth above the floor, and {request.format} that "
                "above the ground. Add --floor-height."
            )
        depths = depths + floor
    elif floor is None:
        floor = 0
        notes.append("Depths are above the ground: give Delft-FIAT a ground floor height of 0.")
    else:
        depths = depths - floor
    if own.column == "depth_m" or datum == "ground":
        ground = -(floor or 0) if datum == "floor" else 0
        wet = depths[depths > ground]
        if np.interp(ground, depths, ratios):
            wet = np.unique(np.append(wet, ground + BARELY_WET_M).round(6))
        depths, ratios = np.append(ground, wet), np.append(0, np.interp(wet, depths, ratios))
    return Curve(name, depths.round(6) + 0.0, ratios.round(6)), notes
