"""Noticing the features of a GeoJSON file that GDAL skips without a word."""

import json
from pathlib import Path

from floodloss.errors import BadInput

SUFFIXES = (".geojson", ".json", ".geojsonl")
CHUNK_BYTES = 1 << 22
_MARK = b'"geometry"'


def require_all_read(path: Path, read: int) -> None:
    """Counting a key is quick, but an attribute may share its name: only parsing is sure."""
    if _marks(path) > read and (held := _features(path)) > read:
        raise BadInput(
            f"Only {read:,} of the {held:,} features in {path.name} can be read. "
            'Each needs "type": "Feature".'
        )


def _marks(path: Path) -> int:
    count, window = 0, b""
    with path.open("rb") as file:
        while chunk := file.read(CHUNK_BYTES):
            window = window[1 - len(_MARK) :] + chunk
            count += window.count(_MARK)
    return count


def _features(path: Path) -> int:
    """Each object is parsed to the length of its `features`, so that no geometry is kept."""
    text = path.read_bytes()
    try:
        count = json.loads(text, strict=False, object_hook=_length)
    except ValueError:  # A sequence, with one feature a line.
        return sum(_MARK in line for line in text.splitlines())
    return count if isinstance(count, int) else 0


def _length(members: dict[str, object]) -> int:
    return len(features) if isinstance(features := members.get("features"), list) else 0
