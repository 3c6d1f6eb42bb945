"""Making sure that reading an upload reads nothing else, and unpacks to a bounded size.

GDAL chooses a driver by a file's first bytes, whatever its name, and some drivers follow paths
and URLs that the file gives. So only formats are let in whose first bytes leave it no choice.
"""

import bz2
import gzip
import re
import shutil
import sqlite3
import tempfile
import zipfile
import zlib
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from floodloss.db.queries import query
from floodloss.errors import BadInput
from floodloss.ingest import tables, vectors
from floodloss.uploads import geojson
from floodloss.uploads.limits import check_unpacked

# The ways in which a CRS, as PROJ text, WKT or JSON, names a file. @null is no file.
_NAMES_A_FILE = re.compile(
    r'grids\s*=(?!@null[\s"\\])|PROJ4_GRIDS|PARAMETERFILE|\binit\s*=(?!epsg:)'
    r'|\b(file|model)\s*=| file\\?"|\\u00[2-7]',
    re.IGNORECASE,
)
_UNREADABLE = (
    *(OSError, EOFError, RuntimeError, ValueError),
    *(zipfile.BadZipFile, zlib.error, sqlite3.Error, pa.ArrowException),
)


def vet(path: Path) -> None:
    """Refuse the file, or leave it safe to read. Archives and GeoJSON are written anew."""
    if not path.stat().st_size:
        raise BadInput(f"{path.name} is empty.")
    suffix = next((suffix for suffix in CHECKS if path.name.lower().endswith(suffix)), None)
    if suffix is None:
        raise BadInput(
            f"{path.name} cannot be uploaded. An upload ends in {', '.join(CHECKS)}. "
            "Zip a Shapefile with its .shx, .dbf and .prj."
        )
    try:
        CHECKS[suffix](path)
    except _UNREADABLE as error:
        cause = str(error).replace(f"{path.parent}/", "")
        raise BadInput(f"{path.name} cannot be read: {cause}") from error


def plain_name(name: str) -> str:
    """Without the characters that mean something to GDAL in a path."""
    return re.sub(r"[^\w .()+-]", "_", name)


def _start(path: Path, what: str, signature: bytes) -> bytes:
    """Each signature holds a NUL, which ends the search of the drivers that look for text."""
    with path.open("rb") as file:
        start = file.read(100)
    if not re.match(signature, start):
        raise BadInput(f"{path.name} is not {what}, whatever its name says.")
    return start


def _check_crs(path: Path, definition: str) -> None:
    if _NAMES_A_FILE.search(definition):
        raise BadInput(
            f"The CRS of {path.name} refers to another file. Save it in a CRS with an EPSG code."
        )


def _needs_none(_: Path) -> None:
    """Its reader follows no references. The loader of hazards names its own two drivers."""


def _geopackage(path: Path) -> None:
    _start(path, "a GeoPackage", rb"(?s)SQLite format 3\0.{52}GP")
    with closing(sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True)) as file:
        # GDAL adds tables and functions that read other files. Plain SQLite knows none of them.
        for (name,) in file.execute(query("uploads.geopackage_tables")).fetchall():
            file.execute(query("uploads.geopackage_probe").format(table=name.replace('"', '""')))
        for row in file.execute(query("uploads.geopackage_systems")):
            _check_crs(path, " ".join(map(str, row)))


def _flatgeobuf(path: Path) -> None:
    header_bytes = int.from_bytes(_start(path, "FlatGeobuf", rb"fgb\x03fgb[\0\1]")[8:12], "little")
    if header_bytes >= 1 << 24:  # Otherwise the last byte of this count is the NUL.
        raise BadInput(f"{path.name} has a damaged header.")
    with path.open("rb") as file:
        _check_crs(path, file.read(12 + header_bytes).decode("latin-1"))


def _parquet(path: Path) -> None:
    about = pq.read_metadata(path)
    groups = map(about.row_group, range(about.num_row_groups))
    check_unpacked(path, sum(group.total_byte_size for group in groups))
    for metadata in (about.metadata, pq.read_schema(path).metadata):
        _check_crs(path, (metadata or {}).get(b"geo", b"").decode())


def _workbook(path: Path) -> None:
    with zipfile.ZipFile(path) as archive:
        check_unpacked(path, sum(member.file_size for member in archive.infolist()), in_memory=True)
        archive.testzip()  # Fails if a member is larger than it says.


def _compressed(opener: Callable[[Path], Any], path: Path) -> None:
    with opener(path) as file:
        while file.read(1 << 20):
            check_unpacked(path, file.tell())


def _archive(path: Path) -> None:
    """Pack again, under plain names, only the members that are needed and have been checked."""
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        with zipfile.ZipFile(path) as archive:
            check_unpacked(path, sum(member.file_size for member in archive.infolist()))
            for member in archive.infolist():
                name = plain_name(PurePosixPath(member.filename).name)
                part = Path(folder) / name
                if part.suffix.lower() not in MEMBERS or name.startswith("."):
                    continue
                if part.exists():
                    raise BadInput(f"{path.name} holds two files named {name}. Upload one.")
                with archive.open(member) as packed, part.open("wb") as file:
                    shutil.copyfileobj(packed, file)
                MEMBERS[part.suffix.lower()](part)
        if not (parts := sorted(Path(folder).iterdir())):
            raise BadInput(f"{path.name} holds no Shapefile or GeoPackage.")
        with zipfile.ZipFile(path, "w") as archive:
            for part in parts:
                archive.write(part, part.name)


MEMBERS: dict[str, Callable[[Path], object]] = {
    ".shp": lambda path: _start(path, "a Shapefile", rb"\0\0\x27\x0a"),
    ".prj": lambda path: _check_crs(path, path.read_text(encoding="latin-1")),
    ".gpkg": _geopackage,
    **dict.fromkeys((".shx", ".dbf", ".cpg"), _needs_none),
}

CHECKS: dict[str, Callable[[Path], object]] = {
    **dict.fromkeys((*tables.DELIMITED, ".xls", ".pbf", ".osm", ".model"), _needs_none),
    **dict.fromkeys((".xlsx", ".xlsm", ".ods"), _workbook),
    ".osm.gz": partial(_compressed, gzip.open),
    ".osm.bz2": partial(_compressed, bz2.open),
    **dict.fromkeys(vectors.PARQUET, _parquet),
    **dict.fromkeys((".geojson", ".json", ".geojsonl"), geojson.rewrite),
    **dict.fromkeys((".tif", ".tiff", ".asc"), _needs_none),
    ".gpkg": _geopackage,
    ".fgb": _flatgeobuf,
    ".zip": _archive,
}
