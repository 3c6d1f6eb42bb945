"""Predictions for a dataset, a file or given rows, with the total of each flood."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from floodloss.columns import DEPTHS
from floodloss.datasets import store as datasets
from floodloss.db import Database, Row
from floodloss.db.reader import Result
from floodloss.errors import BadInput, unknown
from floodloss.ingest.survey.mapping import Mapping
from floodloss.ingest.survey.quantities import PLAUSIBLE_M
from floodloss.ingest.values import as_text
from floodloss.learning.kernel import Floats
from floodloss.models import buildings_file, findings, store
from floodloss.models.card import Card
from floodloss.models.model import PREDICTED, Model
from floodloss.requests import Name, Request

SQL_TYPES = {"f": "double precision", "b": "boolean"}
LABELS = ("record_id", "survey", "event", "region")
LEARNED_FROM = "The model learned from these rows, so it fits them better than it will fit others."


class Predict(Request):
    model: Name
    value_column: str | None = None
    """By default `value`, if there is one."""
    mapping: Mapping = Mapping()


@dataclass(frozen=True)
class Predictions:
    columns: dict[str, NDArray[Any]]
    summary: Row

    def result(self) -> Result:
        types = {name: SQL_TYPES.get(v.dtype.kind, "text") for name, v in self.columns.items()}
        cells = ([None if x != x else x for x in each.tolist()] for each in self.columns.values())
        return Result(types, iter([list(zip(*cells, strict=True))]))


def for_dataset(db: Database, name: str, request: Predict) -> Predictions:
    model, stored = store.load(db, request.model), db.named("datasets", "dataset", name)
    dataset = datasets.read(db, stored)
    model.require(dataset.columns)
    predictions = for_frame(model, dataset.frame, request, stored["synthetic"])
    if stored["hash"] in model.card.dataset_hashes:
        predictions.summary["notes"].append(LEARNED_FROM)
    return predictions


def for_file(db: Database, path: Path, request: Predict) -> Predictions:
    """The file is read as a survey is. A row with a fault keeps its place, and has no numbers."""
    model = store.load(db, request.model)
    frame = buildings_file.read(path, request.mapping, model.card.predictors, request.value_column)
    return for_frame(model, frame, request)


def for_rows(db: Database, rows: list[Row], request: Predict) -> Predictions:
    """Each row holds the predictors in the model's own units. What it leaves out is unknown."""
    model = store.load(db, request.model)
    predictors = {each.name: each for each in model.card.predictors}
    value = request.value_column or "value"
    known = dict.fromkeys([*predictors, *model.card.familiar, *LABELS, value])
    numbers = {value, *(name for name, each in predictors.items() if each.kind == "number")}
    low, high = PLAUSIBLE_M
    for place, row in enumerate(rows):
        for name, cell in row.items():
            # A misspelt predictor would else count as a gap, and be filled in.
            if name not in known:
                raise BadInput(f"rows.{place} has {name!r}. A row may have {', '.join(known)}.")
            if cell is None or name not in numbers:
                continue
            if isinstance(cell, bool | str):
                raise BadInput(f"rows.{place}.{name} must be a number or null.")
            if name in DEPTHS and not low <= cell <= high:
                raise BadInput(f"rows.{place}.{name} is outside {low} to {high} m. Give metres.")
    return for_frame(model, pd.DataFrame(rows), request)


def for_frame(
    model: Model, frame: pd.DataFrame, request: Predict, synthetic: bool = False
) -> Predictions:
    """Rows with a `_fault` are not predicted."""
    if request.value_column and request.value_column not in frame:
        raise unknown("column", request.value_column, frame.columns)
    # In arrays, as pandas takes longer over one row than the model does.
    faults = frame["_fault"].to_numpy(object, na_value=None) if "_fault" in frame else None
    sound = frame if faults is None else frame[pd.isna(faults)]
    predicted = model.predict(sound).reindex(frame.index)
    mean, applicable = predicted["ratio_mean"].to_numpy(), predicted["applicable"].to_numpy() == 1
    is_known, card = ~np.isnan(mean), model.card
    amounts = frame.get(request.value_column or "value")
    value = np.ones(len(frame)) if amounts is None else _amounts(amounts)
    reasons = np.where(is_known, None, "its depth is missing")  # type: ignore[call-overload]
    columns = {
        "record_id": _texts(frame, "record_id", np.arange(1, len(frame) + 1)),
        **{name: predicted[name].to_numpy() for name in PREDICTED[:4]},
        "applicable": applicable,
        "dissimilarity": predicted["dissimilarity"].to_numpy(),
        **({"survey": _texts(frame, "survey")} if "survey" in frame else {}),
        **({} if amounts is None else {"loss": value * mean}),
        "not_predicted": reasons if faults is None else np.where(pd.isna(faults), reasons, faults),
    }
    summary = {
        "model": request.model,
        "rows": len(frame),
        "not_predicted": int((~is_known).sum()),
        "not_applicable": int((is_known & ~applicable).sum()),
        "flagged_in_training": card.flagged_in_training,
        "new_flood": int((model.is_new(frame) & is_known).sum()),
        "given_damage": card.given_damage,
        "synthetic": card.synthetic or synthetic,
        "totals": _totals(card, _texts(frame, "event"), value, predicted),
        "total_of": "loss ratios" if amounts is None else "loss",
        "notes": findings.limits(card),
    }
    return Predictions(columns, summary)


def _texts(frame: pd.DataFrame, name: str, otherwise: ArrayLike | None = None) -> NDArray[Any]:
    if name in frame:
        cells = frame[name].to_numpy(object, na_value=None)
    else:
        cells = np.full(len(frame), otherwise, object)
    return np.array([as_text(cell) for cell in cells], object)


def _amounts(cells: pd.Series) -> Floats:
    amounts = pd.to_numeric(cells, errors="coerce").to_numpy(float, na_value=np.nan)
    if cells.dtype.kind == "b" or np.sum(~np.isnan(amounts)) < cells.count():
        raise BadInput(f"Column {cells.name!r} does not hold the buildings' values as numbers.")
    return np.where(amounts >= 0, amounts, np.nan)


def _totals(card: Card, events: NDArray[Any], value: Floats, predicted: pd.DataFrame) -> list[Row]:
    """One for each event, largest first: a flood shares its error with no other."""
    loss, sd = (value * predicted[name].to_numpy() for name in ("ratio_mean", "ratio_sd"))
    counts = ~np.isnan(loss)
    event, names = pd.factorize(events, use_na_sentinel=False)
    sums = (np.bincount(event, np.where(counts, each, 0)) for each in (counts, loss, sd**2, value))
    totals: list[Row] = []
    for name, size, rows, *sizes in zip(names, np.bincount(event), *sums, strict=True):
        low, high = card.shared_error.interval(*sizes) if card.shared_error else (None, None)
        numbers = {"total": float(sizes[0]), "p05": low, "p95": high}
        about = {"event": as_text(name), "rows": int(rows), "left_out": int(size - rows)}
        totals.append(about | (numbers if rows else dict.fromkeys(numbers)))
    return sorted(totals, key=lambda total: -(total["total"] or 0))
