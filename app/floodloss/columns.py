"""The standard columns, and what is known of any column of a survey or dataset."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

MEASURES = (
    "area",
    "perimeter",
    "degr_comp",
    "pa_ratio",
    "shape_index",
    "frac_dim_ind",
    "rad_gyras",
    "lin_seg_ind",
    "bound_ratio",
)
DEPTHS = ("depth_m", "depth_above_floor_m")
ADDRESS = ("street", "house_number", "postcode", "city")
POOL = "all"  # Stands for all rows together, where a study's result names a group.
METRICS = (
    "mae",
    "mbe",
    "mse",
    "qr",
    "qr_relative",
    "hit_rate",
    "interval_score",
    "interval_score_relative",
    "crps",
)

Kind = Literal["number", "boolean", "category", "text", "list"]
Role = Literal["target", "predictor", "group", "building", "id", "other"]


class Column(BaseModel):
    model_config = ConfigDict(frozen=True)

    name: str
    kind: Kind
    role: Role
    unit: str | None = None
    order: tuple[str, ...] | None = None
    """A category's levels from least to most, where they have an order."""

    def describe(self) -> str:
        """Its kind in words, for messages."""
        unit = f" in {self.unit}" if self.unit else ""
        order = f" ordered {' < '.join(self.order)}" if self.order else ""
        return f"{'' if self.kind == 'text' else 'a '}{self.kind}{unit}{order}"


_UNITS = {"area": "m²", "perimeter": "m", "pa_ratio": "1/m", "rad_gyras": "m"}

# The columns of report.observations that a dataset made from surveys takes, in this order.
STANDARD = {
    column.name: column
    for column in (
        Column(name="survey", kind="category", role="group"),
        Column(name="record_id", kind="text", role="id"),
        Column(name="source_id", kind="text", role="building"),
        Column(name="event", kind="category", role="group"),
        Column(name="region", kind="category", role="group"),
        Column(name="regions", kind="list", role="group"),
        Column(name="flood_type", kind="category", role="group"),
        Column(name="lon", kind="number", role="other"),
        Column(name="lat", kind="number", role="other"),
        Column(name="loss_ratio", kind="number", role="target"),
        *(
            Column(name=name, kind="number", role="predictor", unit="m")
            for name in (*DEPTHS, "floor_height_m")
        ),
        Column(name="value", kind="number", role="predictor"),
        *(
            Column(name=name, kind="number", role="predictor", unit=_UNITS.get(name))
            for name in MEASURES
        ),
    )
}

# The view's other columns: they describe the outcome or the match, not the building.
BOOKKEEPING = (
    "loss",
    "collection",
    "match_method",
    "match_distance_m",
    "match_candidates",
    "match_approximate",
    "match_doubt",
    "unmatched_reason",
    "synthetic",
    "geom",
)
