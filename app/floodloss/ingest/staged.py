"""The rows that the readers of building files hand to PostGIS."""

from typing import Any, Literal, NamedTuple, Protocol


class Staged(NamedTuple):
    kind: Literal["building", "landuse", "address"]
    source_id: str | None
    tag: str | None
    """The kind of building or land use, in OpenStreetMap's words."""
    attributes: str | None
    """JSON."""
    street: str | None
    house_number: str | None
    postcode: str | None
    city: str | None
    geom: str | None
    """Hex WKB in lon/lat: a polygon, the lines that enclose one, or a point."""
    reason: str | None
    """Why the object is rejected, if it is."""


class Tags(Protocol):
    """An OpenStreetMap object's tags, or a feature's attributes."""

    def get(self, key: str, /) -> Any: ...


def not_a_building(tag: str | None, tags: Tags) -> str | None:
    if tag == "no":
        return "it is tagged building=no"
    if tag == "part":
        return "it is a part of a building"
    if "underground" in (tag, tags.get("location"), tags.get("parking")):
        return "it is underground"
    return None
