"""Files as answers. Each is written whole first, so that a fault never gives a short file."""

import re
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, Literal

from fastapi.responses import FileResponse

from floodloss.db import Database, reader
from floodloss.reporting import export

FileFormat = Literal["csv", "xlsx", "parquet", "gpkg"]
Format = Literal["json", FileFormat]

MEDIA_TYPES = {
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "parquet": "application/vnd.apache.parquet",
    "gpkg": "application/geopackage+sqlite3",
    "html": "text/html",
}
OTHERWISE = "application/octet-stream"


def described(*formats: str) -> dict[int | str, dict[str, Any]]:
    binary = {"schema": {"type": "string", "format": "binary"}}
    return {200: {"content": {MEDIA_TYPES.get(each, OTHERWISE): binary for each in formats}}}


def gives(*formats: str) -> dict[str, Any]:
    return {"response_class": FileResponse, "responses": described(*formats)}


TABLES = described("csv", "xlsx", "parquet", "gpkg")


class _Temporary(FileResponse):
    """Holds its folder, which goes when it does, even if the caller hangs up."""

    folder: tempfile.TemporaryDirectory[str]

    async def __call__(self, *exchange: Any) -> None:
        with self.folder:
            await super().__call__(*exchange)


def file(name: str, suffix: str, write: Callable[[Path], object]) -> FileResponse:
    folder = tempfile.TemporaryDirectory(prefix="floodloss-")
    plain = re.sub(r"[^\w-]+", "_", name).strip("_") or "floodloss"
    path = Path(folder.name) / f"{plain}.{suffix}"
    try:
        write(path)
    except BaseException:
        folder.cleanup()
        raise
    response = _Temporary(path, filename=path.name, media_type=MEDIA_TYPES.get(suffix, OTHERWISE))
    response.folder = folder
    return response


def table(result: reader.Result, name: str, suffix: str) -> FileResponse:
    return file(name, suffix, partial(export.write, result))


def rows(db: Database, statement: str, name: str, suffix: str) -> FileResponse:
    """A query's rows, a batch at a time, through the read-only login."""
    with reader.read(db, statement) as result:
        return table(result, name, suffix)
