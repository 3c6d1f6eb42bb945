"""Finding a source for everything that an assessment needs to know of a building."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import Literal

from pydantic import BaseModel

from floodloss.assessment.needs import Wanted
from floodloss.assessment.request import Scalar, Stocktaking
from floodloss.columns import DEPTHS, MEASURES, STANDARD, Column, Kind
from floodloss.db import Database, Row
from floodloss.errors import BadInput, unknown
from floodloss.text import key

FLOOR, STOREYS, VALUE = "floor_height_m", "storeys", "value"
COMPUTED = (*DEPTHS, VALUE, *MEASURES)
OTHER_SPELLINGS = {STOREYS: "building:levels"}
RANGES = {FLOOR: (-10, 15), STOREYS: (0, 200), VALUE: (0, 1e18)}

# Python and PostgreSQL read these alike.
YES, NO = "yes|y|true|t|ja|wahr|1", "no|n|false|f|nein|falsch|0"
PATTERNS = {
    "number": "[-+]?(?:[0-9]{1,40}(?:[.][0-9]{0,60})?|[.][0-9]{1,60})(?:e[-+]?[0-9]{1,2})?",
    "boolean": f"{YES}|{NO}",
}
ABOVE_ZERO = "[+]?(?:0*[1-9][0-9]{0,40}(?:[.][0-9]{0,60})?|0*[.]0{0,9}[1-9][0-9]{0,60})"


class Input(BaseModel):
    name: str
    kind: Kind
    pattern: str = ".+"
    """What a usable cell looks like."""
    origin: Literal["computed", "attribute", "raster", "constant"]
    source: str
    constant: str | None = None
    """For all buildings; or, beside an attribute, for those that lack it."""
    factor: float = 1
    """From the unit in an attribute's name to the predictor's."""


class Finder:
    """Raises BadInput for whatever is missing or unreadable, and keeps `notes` of gaps."""

    def __init__(
        self, db: Database, request: Stocktaking, scope: Row, hazards: Sequence[Row]
    ) -> None:
        self._db, self._request, self._scope, self._hazards = db, request, scope, hazards
        self.notes: list[str] = []

    def inputs(self, predictors: Sequence[Column]) -> list[Input]:
        request = self._request
        found = {column.name: self._find(column) for column in predictors if column.name != VALUE}
        if any(each.source == "depth_above_floor_m" for each in found.values()):
            found[FLOOR] = self._find(STANDARD[FLOOR], is_vital=True)
        if request.per_storey:
            if STOREYS in found and found[STOREYS].kind != "number":
                raise BadInput(
                    "The model does not take storeys as a number, so --per-storey cannot use them."
                )
            found[STOREYS] = self._find(Column(name=STOREYS, kind="number", role="other"), True)
        if VALUE in {*request.use, *request.constants}:
            raise BadInput("Give values with --value-per-m2 or --value-column, not --set or --use.")
        if request.value_column is not None:
            found[VALUE] = self._attribute(STANDARD[VALUE], request.value_column, is_vital=False)
        for name in sorted({*request.use, *request.constants, *request.fill} - found.keys()):
            hint = " To raise buildings, use --raise-floors." if name == FLOOR else ""
            names = ", ".join(column.name for column in predictors)
            raise BadInput(f"Nothing uses {name!r}: {request.model} takes {names}.{hint}")
        for name in request.fill:
            if found[name].origin != "attribute":
                raise BadInput(
                    f"--fill is for gaps in a building attribute, and {name} comes from none."
                )
        if not any(each.source in DEPTHS for each in found.values()):
            self.notes.append(
                "The model takes no depth: the maps only tell which buildings are wet."
            )
        self.notes = list(dict.fromkeys(self.notes))
        return list(found.values())

    def _find(self, column: Column, is_vital: bool = False) -> Input:
        """Without a vital input there is no loss. Models cope with gaps in others."""
        name, kind, request = column.name, column.kind, self._request
        if name in DEPTHS and name in {*request.use, *request.constants}:
            raise BadInput(f"{name} comes from the hazard. It cannot be set.")
        if name in request.constants:
            constant = _checked(column, request.constants[name])
            return Input(name=name, kind=kind, origin="constant", source="", constant=constant)
        source = request.use.get(name, name)
        if source in COMPUTED and kind == "number":
            return Input(name=name, kind=kind, origin="computed", source=source)
        if source not in DEPTHS and any(source in hazard["rasters"] for hazard in self._hazards):
            return self._raster(column, source)
        if name not in request.use and not self._spelled(source):
            source = OTHER_SPELLINGS.get(name, source)
            if not self._spelled(source):
                raise BadInput(
                    f"{name} is needed, and neither the buildings nor the hazards have it. State "
                    f"it with --set {name}=VALUE, name an attribute with --use {name}=ATTRIBUTE, "
                    "or load it with `load attributes` or `load hazard --raster`."
                )
        return self._attribute(column, source, is_vital)

    def _raster(self, column: Column, quantity: str) -> Input:
        if column.kind != "number" or column.name in RANGES:
            raise BadInput(f"{column.name} cannot come from a raster.")
        for hazard in self._hazards:
            if not (raster := hazard["rasters"].get(quantity)):
                raise BadInput(f"Hazard {hazard['name']!r} has no raster of {quantity}.")
            if column.unit and raster["unit"] != column.unit:
                raise BadInput(
                    f"The model takes {column.name} in {column.unit}, and hazard "
                    f"{hazard['name']!r} has it in {raster['unit']}."
                )
        return Input(name=column.name, kind="number", origin="raster", source=quantity)

    def _attribute(self, column: Column, wanted: str, is_vital: bool) -> Input:
        name, fill = column.name, self._request.fill.get(column.name)
        if not (source := self._spelled(wanted)):
            raise unknown("building attribute", wanted, self._attributes)
        # A model takes an unknown level as new, unless the levels have an order.
        pattern, expected = _form(column, column.order or ())
        if name == STOREYS and is_vital:  # With 0 storeys, it would have no value to lose.
            pattern, expected = ABOVE_ZERO, "a number above 0"
        about = {"attribute": source, "is_number": column.kind == "number"}
        seen = self._db.one(
            "assessments.check_attribute", **self._scope, **about, pattern=f"^(?:{pattern})$"
        )
        remedy = f"--fill {name}=VALUE"
        if seen["unreadable"] and (fill is None or not seen["readable"]):
            raise BadInput(
                f"{source} must be {expected}, but in {seen['unreadable']:,} buildings "
                f"it is not, such as {seen['example']!r}. Mend them, or add {remedy}."
            )
        factor = self._factor(column, source)
        for end in (seen["lowest"], seen["highest"]):
            _check_range(name, end and end * factor, f"A building's {source} is")
        constant = None if fill is None else _checked(column, fill)
        if gaps := seen["buildings"] - seen["readable"]:
            lacking = f"{gaps:,} of {seen['buildings']:,} buildings have no usable {source}"
            if constant is None and (is_vital or not seen["readable"]):
                raise BadInput(f"{lacking}. Give them one with {remedy}.")
            if constant is not None:
                self.notes.append(f"{lacking}, and were given {constant}.")
            elif name != VALUE:
                self.notes.append(f"{lacking}. The model takes it as missing.")
        return Input(
            name=name,
            kind=column.kind,
            pattern=pattern,
            origin="attribute",
            source=source,
            constant=constant,
            factor=factor,
        )

    def _factor(self, column: Column, source: str) -> float:
        """Floors of 2 in `sill_ft` are not 2 m high."""
        if not column.unit:
            return 1
        from floodloss.ingest.values import METRES, UNITS  # With pandas, which is slow to import.

        unit = UNITS.get(key(source).rpartition("_")[2])
        for sizes in (METRES, {"m²": 1.0, "ft²": METRES["ft"] ** 2}):
            if unit in sizes and column.unit in sizes and unit != column.unit:
                self.notes.append(f"{source} is read in {unit}, and converted to {column.unit}.")
                return sizes[unit] / sizes[column.unit]
        return 1

    def _spelled(self, name: str) -> str | None:
        if name in self._attributes:
            return name
        alike = [each for each in self._attributes if key(each) == key(name)]
        return alike[0] if len(alike) == 1 else None

    @cached_property
    def _attributes(self) -> list[str]:
        return [row["name"] for row in self._db.rows("assessments.attributes", **self._scope)]


def _form(column: Column, levels: Sequence[str]) -> tuple[str, str]:
    """The pattern of its values, and the same in words."""
    if column.kind in PATTERNS:
        return PATTERNS[column.kind], "a number" if column.kind == "number" else "yes or no"
    return "|".join(map(re.escape, levels)) or ".+", f"one of {', '.join(levels)}"


def _checked(column: Column, constant: Scalar) -> str:
    text = (
        constant.strip() if isinstance(constant, str) else str(constant).lower().removesuffix(".0")
    )
    pattern, expected = _form(column, column.levels if isinstance(column, Wanted) else ())
    if not re.fullmatch(pattern, text, re.IGNORECASE):
        raise BadInput(f"{column.name} must be {expected}, not {text!r}.")
    if column.kind == "number":
        _check_range(column.name, float(text), f"{column.name} is given as")
    return text


def _check_range(name: str, value: float | None, subject: str) -> None:
    if name in RANGES and value is not None and not RANGES[name][0] <= value <= RANGES[name][1]:
        low, high = RANGES[name]
        raise BadInput(f"{subject} {value:g}, but {name} must lie between {low:g} and {high:g}.")
