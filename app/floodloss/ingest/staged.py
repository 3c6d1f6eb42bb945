"""The rows that the readers of building files hand to PostGIS."""

from typing import Literal, NamedTuple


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
