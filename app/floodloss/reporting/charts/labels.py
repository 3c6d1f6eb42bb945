"""Users' names as Plotly labels: never markup, and never taken for numbers or dates."""

from collections.abc import Sequence
from typing import Any

LONGEST = 34
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "$": "&#36;"})


def plain(text: str, longest: int | None = None) -> str:
    """A long name loses its middle, as names often differ only at the end.

    >>> plain("<b>"), plain("Elbe flood of 2013", 11)
    ('&lt;b&gt;', 'Elbe … 2013')
    """
    if longest and len(text) > longest:
        text = f"{text[: longest // 2]}…{text[-((longest - 1) // 2) :]}"
    return "".join(char if char.isprintable() else " " for char in text).translate(_ENTITIES)


def key(name: str) -> str:
    """Its place on a category axis. The space keeps "constructor" apart from JavaScript's own."""
    return f"{plain(name)} "


def categories(names: Sequence[str], title: str = "", down: bool = False) -> dict[str, Any]:
    """An axis that labels each name, in order."""
    keys, ends = [key(name) for name in names], [-0.5, len(names) - 0.5]
    return {
        "type": "category",
        "categoryorder": "array",
        "categoryarray": keys,
        "showgrid": False,
        "tickvals": keys,
        "ticktext": [plain(name, LONGEST) for name in names],
        "range": ends[::-1] if down else ends,
        "ticklabelstandoff": 5,
        **({"tickfont": {"size": 10}} if len(names) > 30 else {}),
        **(titled(title) if title else {}),
    }


def titled(title: str) -> dict[str, Any]:
    return {"title": {"text": plain(title), "font": {"size": 12}, "standoff": 10}}
