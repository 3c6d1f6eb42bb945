"""Where the losses are. Drawn in squares, it has one size for any number of buildings."""

import math
from collections.abc import Sequence

from floodloss.db import Database, Row
from floodloss.reporting.assessment import summary
from floodloss.reporting.charts.labels import titled
from floodloss.reporting.charts.sheet import Json, Origin, Panel, Views, figure

ACROSS, DOWN, SQUARE_PX = 124, 90, 6
HEAT = [[0, "#fde3a7"], [0.35, "#f7a14a"], [0.7, "#cf3f1e"], [1, "#5c0a1c"]]
SPARED, UNKNOWN = "#d3d9df", "#7a8fd4"


def views(db: Database, assessment: Row, origin: Origin) -> Views:
    """The rarest flood first. All share one scale of colours."""
    squares = db.rows("loss_map.squares", name=assessment["assessment"], across=ACROSS, down=DOWN)
    if not squares:
        return {}
    frame = squares[0]
    top = math.log10(max(square["loss"] or 0 for square in squares) or 1)
    latitude = f"{abs(frame['middle_lat']):.4f}° {'NS'[frame['middle_lat'] < 0]}"
    lon = (frame["middle_lon"] + 180) % 360 - 180
    about = (
        f"Summed over squares of {frame['side_m']:,.0f} m. Grey: buildings with no loss. Blue: "
        f"unknown loss. The middle is {latitude}, {abs(lon):.4f}° {'EW'[lon < 0]}."
    )
    side_km = frame["side_m"] / 1000
    x, y = (
        titled(title) | {"range": [-count / 2 * side_km, count / 2 * side_km], "showgrid": False}
        for title, count in (("km east", ACROSS), ("km north", DOWN))
    )
    drawn = {}
    for total in reversed(assessment["totals"]):
        own = [square for square in squares if square["hazard"] == total["hazard"]]
        panel = Panel(
            _layers(own, side_km, top),
            x=x | {"constrain": "domain"},
            y=y | {"scaleanchor": "x", "constrain": "domain"},
        )
        title = f"{summary.loss_title(assessment)} in {total['hazard']}"
        drawn[total["hazard"]] = figure(origin, title, about, [panel], DOWN * SQUARE_PX)
    return drawn


def _layers(squares: Sequence[Row], side_km: float, top: float) -> list[Json]:
    place = {"type": "heatmap", "hoverongaps": False, "dx": side_km, "dy": side_km}
    place |= {"x0": (1 - ACROSS) / 2 * side_km, "y0": (1 - DOWN) / 2 * side_km}

    def grid(values: dict[tuple[int, int], object]) -> list[list[object]]:
        return [[values.get((x, y)) for x in range(ACROSS)] for y in range(DOWN)]

    losses = {(s["x"], s["y"]): s["loss"] for s in squares if s["loss"]}
    others = {(s["x"], s["y"]): min(s["unknown"], 1) for s in squares if not s["loss"]}
    powers = range(math.ceil(top - 3), math.floor(top) + 1)
    ticks = {"tickvals": list(powers), "ticktext": [summary.money(10**n) for n in powers]}
    return [
        place
        | {"z": grid(dict(others)), "zmin": 0, "zmax": 1, "colorscale": [[0, SPARED], [1, UNKNOWN]]}
        | {"showscale": False, "hoverinfo": "skip"},
        place
        | {"z": grid({at: round(math.log10(loss), 2) for at, loss in losses.items()})}
        | {"customdata": grid({at: summary.money(loss) for at, loss in losses.items()})}
        | {"zmin": top - 3, "zmax": top, "colorscale": HEAT}
        | {"hovertemplate": "%{customdata}<extra></extra>"}
        | {"colorbar": ticks | {"thickness": 12, "outlinewidth": 0, "len": 0.5, "y": 0.75}},
    ]
