"""The type, unit and role of each column of a query's result.

A column that has the name of a standard column or of a survey's attribute inherits what is known
of that one. So an id or a payment does not become a predictor by passing through SQL.
"""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from floodloss.columns import BOOKKEEPING, STANDARD, Column, Kind, Role
from floodloss.datasets.store import FRAME_TYPES, Dataset
from floodloss.db import Row
from floodloss.errors import BadInput, unknown
from floodloss.predictors import MANY_LEVELS, is_free_text, may_predict
from floodloss.text import key

KINDS: dict[str, Kind] = {
    **dict.fromkeys(("smallint", "integer", "bigint", "real", "double precision"), "number"),
    **dict.fromkeys(("text", "character varying", "character", "name"), "category"),
    "numeric": "number",
    "boolean": "boolean",
    "text[]": "list",
}
LEFT_OUT = ("geometry", "geography")
SYSTEM_COLUMNS = ("tableoid", "xmin", "cmin", "xmax", "cmax", "ctid")
JSON = ("json", "jsonb")


def describe(frame: pd.DataFrame, types: dict[str, str], surveys: Sequence[Row]) -> Dataset:
    """`surveys` are the surveys and datasets that the rows come from."""
    if reserved := [name for name in types if name in SYSTEM_COLUMNS]:
        raise BadInput(f"PostgreSQL keeps the column name {reserved[0]!r}. Rename it with AS.")
    found: list[tuple[Column, pd.Series]] = []
    for name, sql_type in types.items():
        if name == "attributes" and sql_type in JSON:
            found += _spread(frame[name], surveys, taken={key(name) for name in types})
        elif sql_type not in LEFT_OUT and name != "_row" and frame[name].notna().any():
            values = frame[name]
            kind = _json_kind(values) if sql_type in JSON else KINDS.get(sql_type, "text")
            found.append(_typed(name, values, kind, STANDARD.get(name) or _known(name, surveys)))
    columns = {column.name: column for column, _ in found}
    return Dataset(columns, pd.DataFrame({column.name: values for column, values in found}))


def assign(dataset: Dataset, roles: dict[str, Role], only_these_predict: bool) -> Dataset:
    """Overrule the inherited roles with the user's."""
    if missing := [name for name in roles if name not in dataset.columns]:
        raise unknown("column with values", missing[0], dataset.columns)
    superseded = {"target", "building"} & set(roles.values())
    if only_these_predict:
        superseded.add("predictor")

    def overruled(column: Column) -> Column:
        role = roles.get(column.name, "other" if column.role in superseded else column.role)
        kind = "category" if role == "predictor" and column.kind == "text" else column.kind
        if role == "predictor" and kind == "list":
            raise BadInput(f"Column {column.name!r} holds lists, which cannot predict.")
        return column.model_copy(update={"role": role, "kind": kind})

    return Dataset({name: overruled(c) for name, c in dataset.columns.items()}, dataset.frame)


def _spread(
    documents: pd.Series, surveys: Sequence[Row], taken: set[str]
) -> Iterator[tuple[Column, pd.Series]]:
    """A column for each attribute, however each survey spells it."""
    frame = pd.DataFrame([document or {} for document in documents], dtype=object)
    spellings: dict[str, list[str]] = {}
    for name in sorted(frame.columns):
        spellings.setdefault(" ".join(name.casefold().replace("_", " ").split()), []).append(name)
    for name, *others in spellings.values():
        values = frame[name]
        for other in others:
            values = values.combine_first(frame[other])
        # A survey's own "area" is not the footprint's.
        clashes = key(name) in taken or name in (*STANDARD, *BOOKKEEPING, *SYSTEM_COLUMNS, "_row")
        own_name = f"survey_{name}"[:60] if clashes else name
        yield _typed(own_name, values, _json_kind(values), _known(name, surveys))


def _json_kind(values: pd.Series) -> Kind:
    kinds = set(map(type, values.dropna()))
    return "boolean" if kinds == {bool} else "number" if kinds <= {int, float} else "category"


def _known(name: str, surveys: Sequence[Row]) -> Column | None:
    versions = {
        survey["name"]: Column(**column)
        for survey in surveys
        for column in survey["columns"]
        if key(column["name"]) == key(name)
    }
    if len({column.describe() for column in versions.values()}) > 1:
        clash = ", and ".join(f"{c.describe()} in {survey!r}" for survey, c in versions.items())
        raise BadInput(
            f"Column {name!r} is {clash}. Load the surveys with a --mapping that makes them agree, "
            "or select from one of them."
        )
    return min(versions.values(), key=lambda column: column.role == "predictor", default=None)


def _typed(
    name: str, values: pd.Series, kind: Kind, known: Column | None
) -> tuple[Column, pd.Series]:
    if kind in ("category", "text"):
        values = values.map(str, na_action="ignore").astype("str")
        kind, values = _untext(values, kind, known)
    values = values.astype(FRAME_TYPES[kind])
    if kind == "number":
        if np.isinf(values).any():
            raise BadInput(f"Column {name!r} holds infinity. Turn it into NULL with NULLIF.")
        values += 0.0  # -0.0 would change the hash.
    if key(name) == "building_id":
        return Column(name=name, kind=kind, role="building"), values
    if (
        known
        and known.kind == kind
        and (not known.order or values.dropna().isin(known.order).all())
    ):
        return known.model_copy(update={"name": name}), values
    if known:
        return Column(name=name, kind=kind, role=known.role), values
    predicts = may_predict(name, kind) and name not in BOOKKEEPING
    return Column(name=name, kind=kind, role="predictor" if predicts else "other"), values


def _untext(texts: pd.Series, kind: Kind, known: Column | None) -> tuple[Kind, pd.Series]:
    """`attributes ->> 'storeys'` is text in SQL, but still a number."""
    if known and known.kind in ("category", "text"):
        return known.kind, texts
    if texts.dropna().isin(["true", "false"]).all():
        return "boolean", texts.map({"true": True, "false": False})
    numeric = pd.to_numeric(texts, errors="coerce").count() == texts.count()
    if numeric and (known or texts.nunique() > MANY_LEVELS):
        return "number", texts
    return "text" if is_free_text(texts) else kind, texts
