"""The exact share of each cell that a footprint covers, and the sums that follow from it.

Each piece of an outline that lies within one cell covers the part of that cell to its right, and
all later cells of its row, by its signed height. Summed along the row, what is left is the inside.
"""

import math

import numpy as np
from numpy.typing import NDArray

from floodloss.learning.kernel import Floats, Integers, inner, kernel

# Rounding leaves slivers where an outline runs along a cell's edge. They must not set the maximum.
SLIVER = 1e-6
KNOWN, WET, VOLUME, HIGHEST = range(4)


@kernel
def outline(
    x: Floats, y: Floats, ring_starts: Integers, is_hole: NDArray[np.bool_], first_rings: Integers
) -> tuple[Floats, Floats, Floats]:
    """Each ring's sign, which undoes its direction; each footprint's area, and its bounds."""
    count = len(first_rings) - 1
    signs, areas, bounds = np.empty(len(is_hole)), np.zeros(count), np.empty((count, 4))
    for shape in range(count):
        start, end = ring_starts[first_rings[shape]], ring_starts[first_rings[shape + 1]]
        xs, ys = x[start:end], y[start:end]
        bounds[shape, 0], bounds[shape, 1] = xs.min(), ys.min()
        bounds[shape, 2], bounds[shape, 3] = xs.max(), ys.max()
        for ring in range(first_rings[shape], first_rings[shape + 1]):
            area = 0.0
            for at in range(ring_starts[ring], ring_starts[ring + 1] - 1):
                area += (y[at] - y[at + 1]) * (x[at] - xs[0] + x[at + 1] - xs[0]) / 2
            signs[ring] = -1.0 if (area < 0) != is_hole[ring] else 1.0
            areas[shape] += signs[ring] * area
    return signs, areas, bounds


@kernel
def add_tile(
    cells: NDArray[np.float32],
    left: int,
    top: int,
    shapes: Integers,
    x: Floats,
    y: Floats,
    ring_starts: Integers,
    first_rings: Integers,
    signs: Floats,
    areas: Floats,
    bounds: Floats,
    sums: Floats,
) -> None:
    """Add to the `sums` of `shapes` what lies in this tile, in units of one cell's area."""
    steps = np.zeros((cells.shape[0], cells.shape[1] + 1))
    for shape in shapes:
        x0, y0 = max(int(bounds[shape, 0]), left), max(int(bounds[shape, 1]), top)
        width = min(int(bounds[shape, 2]) + 1, left + cells.shape[1]) - x0
        height = min(int(bounds[shape, 3]) + 1, top + cells.shape[0]) - y0
        for ring in range(first_rings[shape], first_rings[shape + 1]):
            for at in range(ring_starts[ring], ring_starts[ring + 1] - 1):
                ax, ay, bx, by = x[at] - x0, y[at] - y0, x[at + 1] - x0, y[at + 1] - y0
                _add_edge(steps, width, height, ax, ay, bx, by, signs[ring])
        least = SLIVER * min(areas[shape], 1.0)
        for row in range(height):
            cover = 0.0
            for column in range(width):
                cover += steps[row, column]
                steps[row, column] = 0
                value = cells[y0 - top + row, x0 - left + column]
                if value >= 0:
                    sums[shape, KNOWN] += cover
                if value > 0 and cover > least:
                    sums[shape, WET] += cover
                    sums[shape, VOLUME] += cover * value
                    sums[shape, HIGHEST] = max(sums[shape, HIGHEST], value)
            steps[row, width] = 0


@inner
def _add_edge(
    steps: Floats, width: int, height: int, ax: float, ay: float, bx: float, by: float, sign: float
) -> None:
    if ay == by:
        return
    if ay > by:
        ax, ay, bx, by, sign = bx, by, ax, ay, -sign
    for row in range(max(math.floor(ay), 0), min(math.ceil(by), height)):
        upper, lower = max(ay, row), min(by, row + 1)
        enters = ax + (bx - ax) * ((upper - ay) / (by - ay))
        leaves = ax + (bx - ax) * ((lower - ay) / (by - ay))
        west, east, rise = min(enters, leaves), max(enters, leaves), sign * (lower - upper)
        if east <= 0:
            steps[row, 0] += rise
            continue
        if west < 0:
            steps[row, 0] += rise * -west / (east - west)
        for column in range(max(math.floor(west), 0), min(math.floor(east) + 1, width)):
            start, end = max(west, column), min(east, column + 1)
            part = rise * (end - start) / (east - west) if east > west else rise
            beyond = (start + end) / 2 - column
            steps[row, column] += part * (1 - beyond)
            steps[row, column + 1] += part * beyond
