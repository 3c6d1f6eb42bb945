"""What a user asks of an assessment."""

from itertools import pairwise
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from floodloss.assessment.annual import Convention
from floodloss.requests import Name, Request

MAX_HAZARDS = 50

Probability = Annotated[float, Field(ge=0, le=1)]
Scalar = bool | float | str


class Stocktaking(Request):
    """Which buildings to take, and where the model's predictors and their values come from."""

    model: Name
    all_buildings: bool = False
    value_per_m2: Annotated[float, Field(gt=0, le=1e12)] | None = None
    per_storey: bool = False
    value_column: str | None = None
    use: dict[str, str] = Field(default_factory=dict)
    """The attribute that gives a predictor, where their names differ."""
    constants: dict[str, Scalar] = Field(default_factory=dict)
    fill: dict[str, Scalar] = Field(default_factory=dict)
    """For the buildings that lack the attribute."""

    @property
    def has_values(self) -> bool:
        return self.value_per_m2 is not None or self.value_column is not None

    @model_validator(mode="after")
    def _has_one_source_each(self) -> Self:
        if self.value_per_m2 is not None and self.value_column is not None:
            raise ValueError("give --value-per-m2 or --value-column, not both")
        if self.per_storey and self.value_per_m2 is None:
            raise ValueError("--per-storey goes with --value-per-m2")
        if both := sorted(self.constants.keys() & {*self.use, *self.fill}):
            raise ValueError(f"--set gives every building its {both[0]}: drop --use or --fill")
        return self


class Assess(Stocktaking):
    name: Name
    buildings: Name
    hazards: tuple[Name, ...] = Field(min_length=1, max_length=MAX_HAZARDS)
    currency: Name | None = None
    price_year: Annotated[int, Field(ge=1800, le=2200)] | None = None
    basis: Literal["replacement", "depreciated", "market"] | None = None
    raise_floors_m: float = Field(default=0, ge=0, le=15)
    sampling: Literal["max", "mean", "point"] | None = None
    damage_probability: Probability | tuple[tuple[float, Probability], ...] | None = None
    """One for all, or pairs of a depth in metres and the probability there."""
    ead: Convention = Convention()
    replace: bool = False

    @model_validator(mode="after")
    def _agrees(self) -> Self:
        if not self.has_values:
            raise ValueError("give --value-per-m2 or --value-column")
        if len(set(self.hazards)) < len(self.hazards):
            raise ValueError("a hazard is named twice")
        if isinstance(pairs := self.damage_probability, tuple) and (
            not pairs or any(a[0] >= b[0] for a, b in pairwise(pairs))
        ):
            raise ValueError("the depths of --damage-probability must rise")
        return self
