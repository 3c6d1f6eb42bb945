"""Laying panels out as one figure. Sizes are fixed, so that a saved figure is the one on screen."""

import math
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field
from html import unescape
from typing import Any, Protocol

from floodloss.reporting.charts.labels import plain

Json = dict[str, Any]
Views = dict[str, Json]
"""One figure in each of its variants, such as a group or a model, by name."""

INK, MUTED, RULE, BLUE, ORANGE = "#1c2733", "#5b6876", "#e4e8ed", "#1f6aa5", "#c8560a"
WIDTH, EDGE, LINE, LETTER = 960, 20, 17, 6.8
AXIS = {
    "gridcolor": RULE,
    "ticks": "",
    "zeroline": False,
    "fixedrange": True,
    "exponentformat": "none",
}


BASELINE = {"showline": True, "linecolor": MUTED, "ticks": "outside", "ticklen": 4}


class Origin(Protocol):
    """What a figure is of. Each figure names it, since figures get passed around alone."""

    @property
    def source(self) -> str: ...

    def caveats(self, optimistic: bool) -> list[str]: ...


@dataclass(frozen=True)
class Panel:
    traces: list[Json]
    title: str = ""
    x: Json = field(default_factory=dict)
    y: Json = field(default_factory=dict)
    ideal: float | None = None
    """Where along x to draw a dashed line."""


def figure(
    origin: Origin,
    title: str,
    about: str,
    panels: Sequence[Panel],
    height: float,
    columns: int = 1,
    optimistic: bool = False,
) -> Json:
    """`height` is that of one panel. Panels side by side share the labels of their y axis."""
    heading, notes = _wrapped(title, 90), _wrapped(about, 148)
    warnings = _wrapped(" ".join(origin.caveats(optimistic)), 150)
    source = _wrapped(origin.source, 160)
    first, columns = panels[0], min(columns, len(panels))
    left = EDGE + _room(first.y, 44) + 28 * ("title" in first.y)
    right = 120 if first.traces[0]["type"] == "heatmap" else 2 * EDGE
    above = 28 * bool(first.title)
    below = 30 + _room(first.x, 0) * math.sin(math.radians(-first.x.get("tickangle", 0)))
    below += 26 * ("title" in first.x)
    has_legend = any(trace.get("showlegend") for trace in first.traces)
    top = EDGE + 24 * len(heading) + LINE * len(notes) + 18 + above + 26 * has_legend
    bottom = below + LINE * (len(warnings) + len(source)) + EDGE + 6
    pitch = height + below + above + 8
    tall, wide = (math.ceil(len(panels) / columns) - 1) * pitch + height, WIDTH - left - right
    step = (wide + 30) / columns

    def text(lines: list[str], y: float, size: int, colour: str, x: float = EDGE) -> Json:
        """At pixels from the figure's top left corner."""
        return {
            "text": "<br>".join(lines),
            "font": {"size": size, "color": colour},
            "xref": "paper",
            "x": 0,
            "xshift": x - left,
            "xanchor": "left",
            "align": "left",
            "yref": "paper",
            "y": 1,
            "yshift": top - y,
            "yanchor": "top",
            "showarrow": False,
        }

    foot = top + tall + below + 8
    annotations = [
        text([f"<b>{line}</b>" for line in heading], EDGE - 4, 17, INK),
        text(notes, EDGE + 24 * len(heading), 13, MUTED),
        text(warnings, foot, 12, ORANGE),
        text(source, foot + LINE * len(warnings), 11, MUTED),
    ]
    data, shapes, axes = [], [], {}
    for place, panel in enumerate(panels):
        row, column = divmod(place, columns)
        n, x, y = place + 1 if place else "", column * step, row * pitch
        across = [x / wide, min((x + step - 30) / wide, 1)]
        down = [max(1 - (y + height) / tall, 0), 1 - y / tall]
        axes[f"xaxis{n}"] = AXIS | BASELINE | panel.x | {"domain": across, "anchor": f"y{n}"}
        axes[f"yaxis{n}"] = AXIS | panel.y | {"domain": down, "anchor": f"x{n}"}
        if column:
            axes[f"yaxis{n}"] |= {"showticklabels": False, "title": {"text": ""}}
        data += [
            {"showlegend": False, "xaxis": f"x{n}", "yaxis": f"y{n}"} | t for t in panel.traces
        ]
        name = f"<b>{plain(panel.title, int((step - 20) / LETTER))}</b>" if panel.title else ""
        annotations.append(text([name], top + y - 22, 12, INK, left + x))
        if panel.ideal is not None:
            shapes.append(
                {"type": "line", "xref": f"x{n}", "x0": panel.ideal, "x1": panel.ideal}
                | {"yref": f"y{n} domain", "y0": 0, "y1": 1}
                | {"line": {"color": MUTED, "width": 1, "dash": "4px,3px"}}
            )
    layout = {
        "width": WIDTH,
        "height": round(top + tall + bottom),
        "margin": {"l": left, "r": right, "t": top, "b": bottom, "autoexpand": False},
        "font": {"family": "Arial, Helvetica, sans-serif", "size": 12, "color": INK},
        "legend": {"orientation": "h", "x": 0, "y": 1 + (above + 4) / tall, "yanchor": "bottom"},
        "hoverlabel": {"bgcolor": "white", "font": {"color": INK}},
        "annotations": [each for each in annotations if each["text"]],
        "shapes": shapes,
    }
    return {"data": data, "layout": layout | axes}


def _wrapped(text: str, width: int) -> list[str]:
    return [plain(line) for line in textwrap.wrap(text, width)]


def _room(axis: Json, least: float) -> float:
    """The pixels that its longest tick label needs."""
    letter = LETTER * axis.get("tickfont", {"size": 12})["size"] / 12
    return max([least, *(8 + letter * len(unescape(text)) for text in axis.get("ticktext", ()))])
