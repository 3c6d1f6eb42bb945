"""Any vector file as batches of attributes and lon/lat shapes."""

import json
import warnings
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import geopandas
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pyogrio
import shapely
from numpy.typing import NDArray
from pyogrio.errors import DataLayerError, DataSourceError
from pyproj import CRS
from pyproj.exceptions import CRSError

from floodloss import limits
from floodloss.errors import BadInput, unknown
from floodloss.ingest import geojson

PARQUET = (".parquet", ".geoparquet", ".pq")
SUFFIXES = (".gpkg", ".shp", ".zip", *geojson.SUFFIXES, ".fgb", *PARQUET)
BATCH_ROWS = 20_000

Shapes = NDArray[np.object_]


@dataclass(frozen=True)
class Batch:
    attributes: pa.Table
    shapes: Shapes
    """None where a feature has no readable geometry, or lies nowhere on Earth."""


def read(path: Path, wanted: str, crs: str | None, layer: str | None) -> Iterator[Batch]:
    """Read the layer that holds `wanted` ("Polygon" or "Point"). `crs` overrides the file's."""
    suffix = path.suffix.lower()
    if suffix not in SUFFIXES:
        raise BadInput(
            f"{path.name} is of no known format. Vector files end in {', '.join(SUFFIXES)}."
        )
    try:
        batches = _parquet(path) if suffix in PARQUET else _gdal(path, wanted, layer)
        count = 0
        for attributes, shapes, declared in batches:
            limits.check_table(path.name, 0, attributes.num_columns)
            count += len(shapes)
            yield Batch(attributes, to_lon_lat(shapes, parse_crs(crs or declared, path.name)))
        if suffix in geojson.SUFFIXES:
            geojson.require_all_read(path, count)
    except (
        DataSourceError,
        DataLayerError,
        pa.ArrowException,
        zipfile.BadZipFile,
        OSError,
    ) as error:
        cause = str(error)
        if "not recognized as" in cause:  # GDAL goes on to advise a syntax that does not work here.
            cause = f"it is empty, damaged, or not a {suffix} file of features in UTF-8."
        raise BadInput(f"{path.name} cannot be read: {cause}") from error


def parse_crs(given: Any, what: str) -> CRS:
    try:
        crs = CRS.from_user_input(given) if given else None
    except CRSError as error:
        raise BadInput(f"{given!r} is not a known CRS. Give a code: --crs EPSG:25832.") from error
    if crs is None or crs.is_engineering or crs.name.startswith("Undefined"):
        raise BadInput(f"{what} has no declared CRS. Name it with --crs, as in --crs EPSG:25832.")
    return crs


def to_lon_lat(shapes: Shapes, crs: CRS) -> Shapes:
    """Coordinates are x then y, as in every file, whatever axis order the CRS defines."""
    moved: Shapes = geopandas.GeoSeries(shapely.force_2d(shapes), crs=crs).to_crs(4326).to_numpy()
    present = ~(shapely.is_missing(moved) | shapely.is_empty(moved))
    on_earth = (np.abs(shapely.bounds(moved)) <= (181, 90, 181, 90)).all(axis=1)
    if on_earth.sum() < present.sum() / 2:
        x, y = shapely.get_coordinates(shapes[present & ~on_earth])[0]
        raise BadInput(
            f"Coordinates such as ({x:.10g}, {y:.10g}) are not on Earth in {crs.name}. "
            "Name the right CRS with --crs."
        )
    return np.where(on_earth, moved, np.array(None))


def is_geoparquet(path: Path) -> bool:
    return b"geo" in (pq.read_schema(path).metadata or {})


def _parquet(path: Path) -> Iterator[tuple[pa.Table, Shapes, Any]]:
    if not is_geoparquet(path):
        raise BadInput(f"{path.name} is Parquet, but not GeoParquet: it declares no geometry.")
    with pq.ParquetFile(path) as file:
        geo = json.loads(file.schema_arrow.metadata[b"geo"])
        primary = geo["primary_column"]
        column = geo["columns"][primary]
        for batch in file.iter_batches(BATCH_ROWS):
            if column["encoding"] == "WKB":
                shapes = _from_wkb(batch[primary].to_pylist())
            else:
                shapes = geopandas.GeoDataFrame.from_arrow(pa.table(batch)).geometry.to_numpy()
            attributes = pa.table(batch).drop_columns(list(geo["columns"]))
            yield attributes, shapes, column.get("crs", "OGC:CRS84")


def _gdal(path: Path, wanted: str, layer: str | None) -> Iterator[tuple[pa.Table, Shapes, Any]]:
    with warnings.catch_warnings():
        # GDAL warns of single broken features, which are counted and listed instead.
        warnings.simplefilter("ignore")
        source, layer = _choose_layer(path, wanted, layer)
        with pyogrio.open_arrow(
            source,
            layer=layer,
            encoding="cp1252" if _is_windows_shapefile(source) else None,
            batch_size=BATCH_ROWS,
            return_fids=True,
            use_pyarrow=True,
        ) as (meta, batches):
            geometry = meta["geometry_name"] or "wkb_geometry"
            for batch in batches:
                if not _is_utf8(batch):
                    raise BadInput(f"{path.name} holds text that is not UTF-8. Save it as UTF-8.")
                try:
                    shapes = _from_wkb(batch[geometry].to_pylist())
                except NotImplementedError:  # Arcs, which only this slower reader straightens.
                    fids = batch.column(0).to_numpy()
                    shapes = _from_wkb(pyogrio.raw.read(source, layer=layer, fids=fids)[2])
                attributes = pa.table(batch).drop_columns(geometry)
                # The first column may be GDAL's own count, or repeat one of the file's.
                if meta["fid_column"] in ("OGC_FID", *meta["fields"]):
                    attributes = attributes.remove_column(0)
                yield attributes, shapes, meta["crs"]


def _is_windows_shapefile(source: str) -> bool:
    """Older Windows programs write their own encoding, and do not declare it."""
    if not source.lower().endswith(".shp"):
        return False
    options = {"read_geometry": False, "return_fids": True, "use_pyarrow": True}
    with pyogrio.open_arrow(source, **options) as (meta, batches):
        return meta["encoding"] != "UTF-8" and not all(map(_is_utf8, batches))


def _is_utf8(batch: pa.RecordBatch) -> bool:
    try:
        batch.validate(full=True)
        batch.schema.names  # noqa: B018  Reading them decodes them.
    except (pa.ArrowInvalid, UnicodeDecodeError):
        return False
    return True


def _from_wkb(blobs: Any) -> Shapes:
    shapes: Shapes = shapely.from_wkb(np.array(blobs, dtype=object), on_invalid="fix")
    return shapes


def _choose_layer(path: Path, wanted: str, layer: str | None) -> tuple[str, str]:
    sources = [str(path.absolute())]
    if path.suffix.lower() == ".zip":
        with zipfile.ZipFile(path) as archive:
            sources = [
                f"/vsizip/{path.absolute()}/{member}"
                for member in archive.namelist()
                if member.lower().endswith((".shp", ".gpkg")) and "__MACOSX" not in member
            ]
    layers = {
        name: (source, kind)
        for source in sources
        for name, kind in pyogrio.list_layers(source)
        if kind
    }
    if layer is None:
        fitting = [
            name
            for name, (_, kind) in layers.items()
            if wanted in kind or kind.startswith(("Unknown", "Geometry", "MultiSurface"))
        ]
        if not fitting:
            raise BadInput(f"{path.name} holds no {wanted.lower()}s.")
        if len(fitting) > 1:
            raise BadInput(f"{path.name} has layers {', '.join(fitting)}. Choose with --layer.")
        [layer] = fitting
    if layer not in layers:
        raise unknown("layer", layer, layers)
    return layers[layer][0], layer
