"""The rings of footprints, read straight from their WKB: several times faster than through GEOS."""

import numpy as np
from numpy.typing import NDArray

from floodloss.learning.kernel import Floats, Integers, inner, kernel

MULTIPOLYGON = 6
HEADER, COUNT, POINT = 5, 4, 16  # In bytes.


@kernel
def parse(
    wkb: NDArray[np.uint8], count: int
) -> tuple[Floats, Integers, NDArray[np.bool_], Integers]:
    """`count` flat polygons or multipolygons, little-endian, one after the other.

    Gives the points, where each ring starts, which rings are holes, and each shape's first ring.
    """
    points, most_rings = np.empty(len(wkb), np.uint8), len(wkb) // COUNT
    ring_starts, is_hole = np.zeros(most_rings + 1, np.intp), np.zeros(most_rings, np.bool_)
    first_rings = np.zeros(count + 1, np.intp)
    at = rings = filled = 0
    for shape in range(count):
        parts = 1
        if _number(wkb, at + 1) == MULTIPOLYGON:
            parts, at = _number(wkb, at + HEADER), at + HEADER + COUNT
        for _ in range(parts):
            own_rings, at = _number(wkb, at + HEADER), at + HEADER + COUNT
            for ring in range(own_rings):
                size, at = _number(wkb, at) * POINT, at + COUNT
                for byte in range(size):
                    points[filled + byte] = wkb[at + byte]
                at, filled, rings = at + size, filled + size, rings + 1
                ring_starts[rings], is_hole[rings - 1] = filled // POINT, ring > 0
        first_rings[shape + 1] = rings
    return points[:filled].view(np.float64), ring_starts[: rings + 1], is_hole[:rings], first_rings


@inner
def _number(wkb: NDArray[np.uint8], at: int) -> int:
    number = 0
    for byte in range(COUNT):
        number += int(wkb[at + byte]) << 8 * byte
    return number
