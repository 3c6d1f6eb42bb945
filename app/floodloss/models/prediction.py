"""Predictions for a dataset or a file, with the total of each flood."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from floodloss.datasets import store as datasets
from floodloss.db import Database, Row
from floodloss.db.reader import Result
from floodloss.errors import BadInput, unknown
from floodloss.ingest.survey.mapping import Mapping
from floodloss.models import buildings_file, findings, store
from floodloss.models.card import Card
from floodloss.models.model import Model
from floodloss.requests import Name, Request

SQL_TYPES = {"f": "double precision", "b": "boolean"}
LEARNED_FROM = "The model learned from these rows, so it fits them better than it will fit others."


class Predict(Request):
    model: Name
    value_column: str | None = None
    """By default `value`, if there is one."""
    mapping: Mapping = Mapping()


@dataclass(frozen=True)
class Predictions:
    rows: pd.DataFrame
    summary: Row

    def result(self) -> Result:
        types = {name: SQL_TYPES.get(each.kind, "text") for name, each in self.rows.dtypes.items()}
        cells = self.rows.astype(object).where(self.rows.notna(), None)
        return Result(types, iter([list(cells.itertuples(index=False, name=None))]))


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


def for_frame(
    model: Model, frame: pd.DataFrame, request: Predict, synthetic: bool = False
) -> Predictions:
    """Rows with a `_fault` are not predicted."""
    if request.value_column and request.value_column not in frame:
        raise unknown("column", request.value_column, frame.columns)
    faults = frame.get("_fault", pd.Series(None, frame.index, "str"))
    predicted = model.predict(frame[faults.isna()]).reindex(frame.index)
    is_known = predicted["ratio_mean"].notna()
    predicted["applicable"] = predicted["applicable"].eq(True)
    value = frame.get(request.value_column or "value")
    if value is not None:
        value = _amounts(value)
    ids = frame.get("record_id", pd.Series(range(1, len(frame) + 1), frame.index)).astype("str")
    shown = ["ratio_mean", "ratio_p05", "ratio_p50", "ratio_p95", "applicable", "dissimilarity"]
    rows = pd.concat([ids.rename("record_id"), predicted[shown], frame.filter(["survey"])], axis=1)
    if value is not None:
        rows["loss"] = value * predicted["ratio_mean"]
    rows["not_predicted"] = faults.fillna("its depth is missing").mask(is_known)
    card = model.card
    summary = {
        "model": request.model,
        "rows": len(rows),
        "not_predicted": int((~is_known).sum()),
        "not_applicable": int((is_known & ~predicted["applicable"]).sum()),
        "flagged_in_training": card.flagged_in_training,
        "new_flood": int((model.is_new(frame) & is_known).sum()),
        "given_damage": card.given_damage,
        "synthetic": card.synthetic or synthetic,
        "totals": _totals(card, predicted.assign(value=1 if value is None else value), frame),
        "total_of": "loss ratios" if value is None else "loss",
        "notes": findings.limits(card),
    }
    return Predictions(rows, summary)


def _amounts(cells: pd.Series) -> pd.Series:
    amounts = pd.to_numeric(cells, errors="coerce").astype(float)
    if cells.dtype.kind == "b" or amounts.count() < cells.count():
        raise BadInput(f"Column {cells.name!r} does not hold the buildings' values as numbers.")
    return amounts.where(amounts >= 0)


def _totals(card: Card, predicted: pd.DataFrame, frame: pd.DataFrame) -> list[Row]:
    """One for each event, largest first: a flood shares its error with no other."""
    value = predicted["value"].where(predicted["ratio_mean"].notna())
    parts = {
        "rows": value.notna(),
        "left_out": value.isna(),
        "total": value * predicted["ratio_mean"],
        "variance": (value * predicted["ratio_sd"]) ** 2,
        "ceiling": value,
    }
    events = frame.get("event", pd.Series(None, frame.index, "str"))
    sums = pd.DataFrame(parts).groupby(events.rename("event"), dropna=False).sum()
    totals = []
    for row in sums.sort_values("total", ascending=False).reset_index().to_dict("records"):
        sizes = row["total"], row.pop("variance"), row.pop("ceiling")
        low, high = card.shared_error.interval(*sizes) if card.shared_error else (None, None)
        row |= {"event": None if pd.isna(row["event"]) else row["event"], "p05": low, "p95": high}
        totals.append(row if row["rows"] else row | dict.fromkeys(("total", "p05", "p95")))
    return totals
