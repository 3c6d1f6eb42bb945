"""Buildings from a vector file, with all their attributes."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import shapely

from floodloss.columns import ADDRESS
from floodloss.errors import unknown
from floodloss.ingest import vectors
from floodloss.ingest.staged import Staged, not_a_building
from floodloss.ingest.survey.headers import recognise
from floodloss.ingest.values import as_text
from floodloss.text import as_json, key

# Columns are looked for under these names, in this order.
ID_COLUMNS = ("source_id", "building_id", "id", "osm_id", "fid", "objectid")
TAG_COLUMNS = ("building", "class", "subtype")


def read(path: Path, crs: str | None, layer: str | None, id_column: str | None) -> Iterator[Staged]:
    for batch in vectors.read(path, "Polygon", crs, layer):
        names = batch.attributes.column_names
        if id_column and id_column not in names:
            raise unknown("column", id_column, names)
        identifier, tag_column = id_column or _find(names, ID_COLUMNS), _find(names, TAG_COLUMNS)
        standard = {recognise(name)[0]: name for name in reversed(names)}
        records = batch.attributes.to_pylist() or [{} for _ in batch.shapes]
        columns = identifier, tag_column, *map(standard.get, (*ADDRESS, "house_suffix"))
        texts = zip(*(_texts(records, column) for column in columns), strict=True)
        dimensions = shapely.get_dimensions(batch.shapes).tolist()
        shapes = shapely.to_wkb(_polygons_only(batch.shapes))  # GEOS is slow at hex digits.
        for record, text, wkb, dimension in zip(records, texts, shapes, dimensions, strict=True):
            source_id, tag, street, number, postcode, city, suffix = text
            address = street, f"{number} {suffix}" if number and suffix else number, postcode, city
            tag = tag and tag.lower()
            reason = not_a_building(tag, record) or _shape_fault(dimension)
            yield Staged(
                "building", source_id, tag, _json(record), *address, wkb and wkb.hex(), reason
            )


def _texts(records: list[dict[str, Any]], column: str | None) -> list[str | None]:
    return [as_text(record[column]) for record in records] if column else [None] * len(records)


def _find(names: list[str], candidates: tuple[str, ...]) -> str | None:
    by_key = {key(name): name for name in names}
    return next((by_key[candidate] for candidate in candidates if candidate in by_key), None)


def _polygons_only(shapes: vectors.Shapes) -> vectors.Shapes:
    """Clipping in a GIS leaves stray lines and points beside a polygon."""
    mixed = shapely.get_type_id(shapes) == shapely.GeometryType.GEOMETRYCOLLECTION
    for index in mixed.nonzero()[0]:
        parts = shapely.get_parts(shapely.get_parts(shapes[index]))
        shapes[index] = shapely.MultiPolygon(list(parts[shapely.get_dimensions(parts) == 2]))
    return shapes


def _shape_fault(dimension: int) -> str | None:
    if dimension < 0:
        return "it has no readable geometry"
    return "it is a point or a line" if dimension < 2 else None


def _json(record: dict[str, Any]) -> str:
    known = {name: value for name, value in record.items() if value is not None and value == value}
    return as_json(known).replace("\\u0000", "\\ufffd")  # jsonb cannot hold NUL.
