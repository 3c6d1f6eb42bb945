"""The kinds of panel that several figures share: lines, box plots and heat maps."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from floodloss.db import Row
from floodloss.reporting.charts.labels import LONGEST, categories, key, plain
from floodloss.reporting.charts.sheet import BLUE, LETTER, ORANGE, Json, Panel
from floodloss.reporting.wording import NOMINAL

SEQUENTIAL = [[0, "#f4f8fb"], [0.5, "#7db2d8"], [1, "#123f6b"]]
DIVERGING = [[0, "#17558c"], [0.25, "#8dbbdc"], [0.5, "#f7f7f7"], [0.75, "#f0ac7a"], [1, "#a84405"]]
HIT_RATES = [[0, "#17558c"], [0.4, "#8dbbdc"], [0.8, "#f7f7f7"], [1, "#f0ac7a"]]
PRINTED_COLUMNS = 14  # With more, a cell is too narrow for its number.

Cells = Mapping[tuple[str, str], float | None]
"""By row and column."""


def rounded(values: Iterable[float | None], digits: int = 6) -> list[float | None]:
    """More digits than any label shows, and few enough to keep the page small."""
    return [None if value is None else float(f"{value:.{digits}g}") for value in values]


def line(x: Iterable[float], y: Iterable[float], style: Json, name: str = "") -> Json:
    """With a name, it is in the legend."""
    trace = {"type": "scatter", "mode": "lines", "line": style, "hoverinfo": "skip"}
    legend = {"name": plain(name, LONGEST), "showlegend": True} if name else {}
    return trace | legend | {"x": rounded(x, 4), "y": rounded(y, 4)}


def rows_height(count: int) -> int:
    return max(count * (26 if count <= 12 else 20 if count <= 30 else 14), 60)


def boxes(
    title: str,
    names: Sequence[str],
    rows: Mapping[str, Row],
    marked: Collection[str] = (),
    ideal: float | None = None,
) -> Panel:
    """Each row has a `mean`, and the five numbers of its `box`. A name may have no row."""
    traces: list[Json] = []
    for is_marked, colour in ((False, BLUE), (True, ORANGE)):
        if own := {key(name): row for name, row in rows.items() if (name in marked) == is_marked}:
            numbers = map(rounded, zip(*(row["box"] for row in own.values()), strict=True))
            traces += [
                {"type": "box", "orientation": "h", "y": list(own), "width": 0.6}
                | dict(
                    zip(("lowerfence", "q1", "median", "q3", "upperfence"), numbers, strict=True)
                )
                | {"line": {"color": colour, "width": 1.2}, "fillcolor": f"{colour}33"}
                | {"hoverinfo": "skip"},
                {"type": "scatter", "mode": "markers", "marker": {"color": colour, "size": 5}}
                | {"x": rounded(row["mean"] for row in own.values()), "y": list(own)}
                | {"hovertemplate": "%{y}<br>mean %{x:.4~g}<extra></extra>"},
            ]
    return Panel(traces, title, {"nticks": 5}, categories(names, down=True), ideal)


def scale(values: Iterable[float | None], centre: float | None = None) -> Json:
    """Light to dark over the values, or two hues that part at `centre`."""
    known = [value for value in values if value is not None] or [0]
    if centre is None:
        return {"colorscale": SEQUENTIAL, "zmin": min(known), "zmax": max(known)}
    if centre == NOMINAL:  # A hit rate ends at 1, and all hit rates have the same colours.
        return {"colorscale": HIT_RATES, "zmin": 0.5, "zmax": 1}
    reach = max(abs(value - centre) for value in known)
    return {"colorscale": DIVERGING, "zmin": centre - reach, "zmax": centre + reach}


def heat_map(
    cells: Cells,
    rows: Sequence[str],
    columns: Sequence[str],
    colours: Json,
    digits: str,
    titles: tuple[str, str] = ("", ""),
    marks: Mapping[tuple[str, str], str] | None = None,
) -> Panel:
    """`digits` is a d3 format, and `marks` are printed after the numbers of their cells."""
    trace = colours | {
        "type": "heatmap",
        "x": list(map(key, columns)),
        "y": list(map(key, rows)),
        "z": [rounded(cells.get((row, column)) for column in columns) for row in rows],
        "xgap": 1,
        "ygap": 1,
        "hoverongaps": False,
        "hovertemplate": f"%{{y}}<br>%{{x}}<br><b>%{{z:{digits}}}</b>%{{text}}<extra></extra>",
        "text": [[(marks or {}).get((row, column), "") for column in columns] for row in rows],
        "colorbar": {"thickness": 12, "outlinewidth": 0, "tickformat": digits, "ypad": 0}
        | {"lenmode": "pixels", "len": min(cells_height(rows), 240), "y": 1, "yanchor": "top"},
    }
    is_printed = len(columns) <= PRINTED_COLUMNS
    if is_printed or marks:
        trace["texttemplate"] = f"%{{z:{digits}}}" * is_printed + "%{text}"
        trace["textfont"] = {"size": 12 if len(columns) <= 10 and len(rows) <= 30 else 10}
    is_crowded = LETTER * max(map(len, columns)) * len(columns) > 620
    angle = -90 if len(columns) > 30 else -45 * is_crowded
    x = categories(columns, titles[1]) | {"tickangle": angle, "showline": False, "ticks": ""}
    return Panel([trace], x=x, y=categories(rows, titles[0], down=True))


def cells_height(rows: Sequence[str]) -> int:
    return max(len(rows) * max(min(52, 480 // len(rows)), 14), 150)
