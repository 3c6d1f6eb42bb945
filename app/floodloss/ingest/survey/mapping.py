"""The TOML file that tells how a survey is to be read, where its headers do not."""

import math
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from floodloss.ingest.tables import TableOptions
from floodloss.requests import Request

LengthUnit = Literal["m", "cm", "mm", "ft", "in"]
LossUnit = Literal["ratio", "percent"]
Scalar = bool | int | float | str
Share = Annotated[float, Field(ge=0, le=1)]


class ColumnRule(Request):
    name: str | None = None
    unit: str | None = None
    type: Literal["number", "boolean", "category", "text"] | None = None
    missing: tuple[Scalar, ...] | None = None
    labels: dict[str, str] = Field(default_factory=dict)
    order: tuple[Scalar, ...] | None = None
    predictor: bool | None = None
    private: bool | None = None
    ignore: bool = False


class Range(Request):
    """From `min` up to, but not including, `below`."""

    min: float = -math.inf
    below: float = math.inf


class CostShares(Request):
    """Each component's share of the replacement cost, for the buildings that `when` describes."""

    when: dict[str, Scalar | list[Scalar] | Range] = Field(default_factory=dict)
    shares: dict[str, Share] = Field(min_length=1)
    undamaged: Share = 0

    @model_validator(mode="after")
    def _adds_up(self) -> Self:
        if abs((total := sum(self.shares.values()) + self.undamaged) - 1) > 0.011:
            raise ValueError(
                f"the shares add up to {total:.4g}, not 1. Give the share of the parts that were "
                "not surveyed as `undamaged`"
            )
        return self


class Mapping(TableOptions):
    depth_unit: LengthUnit | None = None
    loss_unit: LossUnit | None = None
    missing: tuple[Scalar, ...] | None = None
    constants: dict[str, Scalar] = Field(default_factory=dict)
    columns: dict[str, ColumnRule] = Field(default_factory=dict)
    cost_shares: tuple[CostShares, ...] = ()

    @classmethod
    def combined(cls, file: Path | None, **options: str | None) -> Self:
        """The mapping of a file, if there is one, overruled by those options that are given."""
        from_file = cls.from_toml(file).model_dump(exclude_unset=True) if file else {}
        return cls.of(**from_file | {name: value for name, value in options.items() if value})
