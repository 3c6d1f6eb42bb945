"""The buildings of one area, with all that is known of them before any flood."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import shapely
from numpy.typing import NDArray
from psycopg.rows import tuple_row

from floodloss.assessment.inputs import STOREYS, VALUE, YES, Input
from floodloss.assessment.request import Stocktaking
from floodloss.columns import MEASURES
from floodloss.db import Database, Row
from floodloss.db.queries import query
from floodloss.hazards import sampling

COLUMNS = {"source_id": "text", "wkb": "bytea", "given": "text[]"} | dict.fromkeys(
    MEASURES, "float8"
)
EVERYWHERE = {"west": -(10**6), "south": -(10**6), "east": 10**6, "north": 10**6}


@dataclass(frozen=True, eq=False)
class Stock:
    source_ids: pd.Series
    wkb: list[bytes]
    frame: pd.DataFrame
    """The measures, the value, and the inputs that are attributes or constants."""

    def sample(self, db: Database, raster: Row, how: str) -> tuple[sampling.Sample, pd.Series]:
        """Also gives the one figure of each building that `how` asks for."""
        if how == "point":
            sample = sampling.at(db, raster, *self._points)
        else:
            sample = sampling.under(db, raster, self._footprints)
        return sample, pd.Series(sample.mean if how == "mean" else sample.highest)

    @cached_property
    def _footprints(self) -> sampling.Footprints:
        return sampling.Footprints(self.wkb)

    @cached_property
    def _points(self) -> NDArray[np.float64]:
        inside = shapely.point_on_surface(shapely.from_wkb(self.wkb))
        return np.ascontiguousarray(shapely.get_coordinates(inside).T)


def read(db: Database, area: Row, request: Stocktaking, inputs: Sequence[Input]) -> Stock:
    """`area` has the bounds, in grid cells, and may limit them to a scattered `sample`."""
    attributes = [each for each in inputs if each.origin == "attribute"]
    wanted = {"sample": None} | area | {"attributes": [each.source for each in attributes]}
    with db.cursor(row_factory=tuple_row).copy(query("assessments.buildings"), wanted) as copy:
        copy.set_types(list(COLUMNS.values()))
        rows = pd.DataFrame(list(copy.rows()), columns=list(COLUMNS))
    frame = rows[list(MEASURES)].astype(float)
    for each in inputs:
        if each.origin in ("attribute", "constant"):
            given = rows["given"].str[attributes.index(each)] if each in attributes else None
            frame[each.name] = _typed(pd.Series(given, rows.index, "str"), each)
    if request.value_per_m2:
        storeys = frame[STOREYS] if request.per_storey else 1
        frame[VALUE] = rows["area"] * storeys * request.value_per_m2
    return Stock(rows["source_id"], rows["wkb"].tolist(), frame)


def _typed(texts: pd.Series, wanted: Input) -> pd.Series:
    """As a dataset holds a column of its kind."""
    fits = texts.str.fullmatch(f"(?:{wanted.pattern})", case=False)
    texts = texts.where(fits, wanted.constant)
    if wanted.kind == "boolean":
        return texts.str.fullmatch(f"(?:{YES})", case=False).astype("boolean").mask(texts.isna())
    if wanted.kind == "number":
        return texts.astype(float) * np.where(fits, wanted.factor, 1)
    return texts
