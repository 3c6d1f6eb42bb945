"""A query's rows as Parquet or GeoPackage. Its first geometry column gives the shapes."""

import json
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
import pyogrio
import shapely
from pyproj import CRS
from pyproj.exceptions import CRSError

from floodloss.db.reader import Result
from floodloss.errors import BadInput
from floodloss.reporting.export import plain

LON_LAT = 4326
ARROW_TYPES = {
    **dict.fromkeys(("smallint", "integer", "bigint"), pa.int64()),
    **dict.fromkeys(("real", "double precision", "numeric"), pa.float64()),
    "boolean": pa.bool_(),
    "date": pa.date32(),
    "timestamp with time zone": pa.timestamp("us", "UTC"),
}


def write(result: Result, path: Path) -> None:
    geometry = next((name for name, kind in result.types.items() if kind == "geometry"), None)
    schema = pa.schema(
        (name, pa.binary() if name == geometry else ARROW_TYPES.get(kind, pa.string()))
        for name, kind in result.types.items()
    )
    first = next(result.batches, [])
    srid = _srid(first, schema.get_field_index(geometry)) if geometry else LON_LAT
    crs = _crs(srid) if geometry else None
    batches = _batches(chain([first] if first else [], result.batches), schema, srid)
    if path.suffix.lower() == ".gpkg":
        _geopackage(batches, schema, path, geometry, crs)
        return
    if crs:
        column = {"encoding": "WKB", "geometry_types": [], "crs": crs.to_json_dict()}
        geo = {"version": "1.1.0", "primary_column": geometry, "columns": {geometry: column}}
        schema = schema.with_metadata({"geo": json.dumps(geo)})
    with pq.ParquetWriter(path, schema) as writer:
        for batch in batches:
            writer.write_batch(batch)


def _geopackage(
    batches: Iterator[Any], schema: pa.Schema, path: Path, geometry: str | None, crs: CRS | None
) -> None:
    if len({name.lower() for name in schema.names}) < len(schema):
        raise BadInput("A GeoPackage's column names must differ in more than case.")
    faults: list[BaseException] = []

    def until_a_fault() -> Iterator[Any]:
        """GDAL would swallow an error that the query raises half-way."""
        try:
            yield from batches
        except (Exception, KeyboardInterrupt) as fault:
            faults.append(fault)

    pyogrio.write_arrow(
        pa.RecordBatchReader.from_batches(schema, until_a_fault()),
        path,
        driver="GPKG",
        geometry_name=geometry,
        layer_options={"FID": "floodloss_fid", "GEOMETRY_NAME": geometry or "geom"},
        **({"geometry_type": "Unknown", "crs": crs.to_wkt()} if crs else {}),
    )
    if faults:
        raise faults[0]


def _srid(rows: list[tuple[Any, ...]], column: int) -> int:
    """That of the first shape. The file's header is written before any later batch is seen."""
    example = next((row[column] for row in rows if row[column]), None)
    return (example and int(shapely.get_srid(shapely.from_wkb(example)))) or LON_LAT


def _crs(srid: int) -> CRS:
    try:
        return CRS.from_epsg(srid)
    except CRSError as error:
        raise BadInput(f"SRID {srid} is no EPSG code. Use ST_Transform(geom, 4326).") from error


def _wkb(values: tuple[Any, ...], srid: int) -> Any:
    """A file has one CRS, and a shape in another would be drawn in the wrong place."""
    shapes = shapely.from_wkb(values)
    srids = shapely.get_srid(shapes[~shapely.is_empty(shapes)])
    if others := set(srids.tolist()) - {srid, -1}:  # -1 stands for NULL.
        if 0 in others:
            raise BadInput("A shape has no CRS. Name it, as in ST_SetSRID(geom, 4326).")
        raise BadInput(
            f"The file's CRS is EPSG:{srid}, and a shape is in EPSG:{min(others)}. Give all shapes "
            "one CRS with ST_Transform, and sort rows that have no shape last."
        )
    return shapely.to_wkb(shapes, flavor="iso")


def _batches(
    batches: Iterator[list[tuple[Any, ...]]], schema: pa.Schema, srid: int
) -> Iterator[Any]:
    def convert(values: tuple[Any, ...], kind: pa.DataType) -> Any:
        if kind == pa.binary():
            return _wkb(values, srid)
        if kind == pa.string():
            return [None if value is None else str(plain(value)) for value in values]
        return values

    for rows in batches:
        columns = zip(zip(*rows, strict=True), schema.types, strict=True)
        yield pa.record_batch([pa.array(convert(*pair), pair[1]) for pair in columns], schema)
