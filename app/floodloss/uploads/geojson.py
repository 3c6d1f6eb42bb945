"""Uploaded GeoJSON, made unmistakable and free of links."""

import json
import re
from pathlib import Path
from typing import Any

from floodloss.errors import BadInput
from floodloss.uploads.limits import check_unpacked

# GDAL's drivers look for their own marks in a file's first few kilobytes. They see only this.
_OPENING = '{"type":"FeatureCollection",' + " " * 65_536
_BETWEEN = re.compile(r"(?:\xef\xbb\xbf)?[ \t\r\n\x1e]*")
_BY_CODE = re.compile(
    r'{"properties":{"code":"?\d+"?},"type":"EPSG"}'
    r'|{"properties":{"name":"(\w+:|urn:ogc:def:crs:|https?://www\.opengis\.net/def/crs/)'
    r'\w[\w:.]*(/[\w.]+/\w+)?"},"type":"name"}'
)


def rewrite(path: Path) -> None:
    """Write a collection, or a sequence of features, as one collection."""
    check_unpacked(path, path.stat().st_size, in_memory=True)
    text = path.read_bytes().decode("latin-1")  # Byte for byte: only the structure matters here.
    decoder = json.JSONDecoder(object_pairs_hook=_checked, strict=False)
    kinds, parts, end = [], [], 0
    while (start := _skip(text, end)) < len(text):
        document, end = decoder.raw_decode(text, start)
        kinds.append(document.get("type") if isinstance(document, dict) else None)
        parts.append(text[start:end])
    if kinds == ["FeatureCollection"]:
        rest = parts[0][1:]
    elif kinds and all(kind == "Feature" for kind in kinds):
        rest = f'"features":[{",".join(parts)}]}}'
    else:
        raise BadInput(f"{path.name} is not a GeoJSON FeatureCollection, nor a list of Features.")
    path.write_bytes((_OPENING + rest).encode("latin-1"))


def _skip(text: str, position: int) -> int:
    return between.end() if (between := _BETWEEN.match(text, position)) else position


def _checked(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """GDAL fetches a `crs` that is a link, on any object. Features are forgotten once checked."""
    for name, value in pairs:
        is_crs = isinstance(value, dict) and name.partition("\0")[0].lower() == "crs"
        if is_crs and not _BY_CODE.fullmatch(
            json.dumps(value, sort_keys=True, separators=(",", ":"))
        ):
            raise BadInput("An uploaded GeoJSON file must name its CRS by a code, like EPSG:25832.")
    members = dict(pairs)
    is_bulky = "coordinates" in members or "geometry" in members
    return {"type": members.get("type")} if is_bulky else members
