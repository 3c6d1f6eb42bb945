"""A synthetic town, written as an OpenStreetMap file."""

from pathlib import Path

import numpy as np
import osmium
from numpy.typing import NDArray
from osmium.osm.mutable import Node, Way

# Open sea, so that nobody takes it for a real place.
LON, LAT = -20.0, 45.0
METRES_PER_DEGREE = np.array([78_847.0, 111_132.0])
STREETS, PLOTS = 50, 60
PLOT_M = np.array([40.0, 45.0])
SHED_M = np.array([0.0, 20.0])

Outline = NDArray[np.float64]


def write(path: Path, seed: int) -> None:
    random = np.random.default_rng(seed)
    town = np.array([(-1, -1), (PLOTS, -1), (PLOTS, STREETS), (-1, STREETS)]) * PLOT_M
    areas: list[tuple[Outline, dict[str, str]]] = [(town, {"landuse": "residential"})]
    for street, plot in np.ndindex(STREETS, PLOTS):
        centre = np.array([plot, street]) * PLOT_M
        tags = {
            "building": str(random.choice(["house", "yes", "retail"], p=[0.5, 0.45, 0.05])),
            "addr:street": f"Synthetic Street {street + 1}",
            "addr:housenumber": str(plot + 1),
        }
        areas.append((centre + _house(random), tags))
        if random.random() < 0.2:
            areas.append((centre + _rectangle(3, 4) + SHED_M, {"building": "yes"}))

    header = osmium.io.Header()
    header.set("generator", "floodloss demo (synthetic)")
    with osmium.SimpleWriter(path, header=header, overwrite=True) as writer:
        corners = np.concatenate([outline for outline, _ in areas]) / METRES_PER_DEGREE + (LON, LAT)
        for number, location in enumerate(corners.tolist(), start=1):
            writer.add_node(Node(id=number, location=location))
        first = 1
        for number, (outline, tags) in enumerate(areas, start=1):
            nodes = [*range(first, first + len(outline)), first]
            writer.add_way(Way(id=number, nodes=nodes, tags=tags))
            first += len(outline)


def _rectangle(length: float, width: float) -> Outline:
    x, y = length / 2, width / 2
    return np.array([(-x, -y), (x, -y), (x, y), (-x, y)])


def _house(random: np.random.Generator) -> Outline:
    """A rectangle, or one with a corner cut out, turned at random."""
    area, elongation = np.clip(random.lognormal(np.log(130), 0.45), 50, 400), random.uniform(1, 2.2)
    length = float(np.sqrt(area * elongation))
    outline = _rectangle(length, length / elongation)
    if random.random() < 0.4:
        (x, y), (inner_x, inner_y) = outline[2], outline[2] * random.uniform(-0.2, 0.5, 2)
        notch = [(x, inner_y), (inner_x, inner_y), (inner_x, y)]
        outline = np.vstack([outline[:2], notch, outline[3:]])
    turn = random.uniform(0, np.pi)
    turned: Outline = outline @ [(np.cos(turn), np.sin(turn)), (-np.sin(turn), np.cos(turn))]
    return turned
