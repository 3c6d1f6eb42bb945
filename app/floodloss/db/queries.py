"""The loader for the files in sql/."""

import re
from functools import cache
from importlib.resources import files

SQL = files("floodloss.sql")


def query(name: str) -> str:
    """The text of "topic.name": what follows `-- name: name` in sql/queries/topic.sql."""
    topic, _, member = name.partition(".")
    return _topic(topic)[member]


@cache
def _topic(topic: str) -> dict[str, str]:
    text = (SQL / "queries" / f"{topic}.sql").read_text(encoding="utf-8")
    _, *parts = re.split(r"^-- name: (\w+)\n", text, flags=re.MULTILINE)
    return {name: body.strip() for name, body in zip(parts[::2], parts[1::2], strict=True)}


def definitions() -> list[str]:
    """The scripts that define functions and views, in the order to apply them."""
    return [
        script.read_text(encoding="utf-8")
        for folder in ("functions", "views", "comments")
        for script in sorted((SQL / folder).iterdir(), key=lambda script: script.name)
    ]
