"""Uploads wait in the database, so that a worker on any machine can read them."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Annotated

from pydantic import Field

from floodloss.db import Database, Row
from floodloss.db.queries import query
from floodloss.errors import BadInput, NotFound
from floodloss.scratch import folder as scratch_folder
from floodloss.uploads import vetting

CHUNK_BYTES = 1 << 20

UploadId = Annotated[int, Field(ge=1, lt=2**63, description="The `id` of an upload.")]


@contextmanager
def scratch(name: str) -> Iterator[Path]:
    """A place for a file, alone in its folder, under a name that means nothing special to GDAL."""
    plain = vetting.plain_name(name).lstrip(". -")
    if not plain or len(plain.encode()) > 200:
        raise BadInput("Give the file a name of 1 to 200 bytes, such as survey.csv.")
    with scratch_folder() as folder:
        yield folder / plain


def keep(db: Database, path: Path) -> Row:
    """Vet a file, and store it until it is loaded or a day has passed."""
    size = path.stat().st_size
    vetting.vet(path)
    with db.transaction(), path.open("rb") as file:
        upload = db.one("uploads.create", name=path.name, bytes=size)
        with db.cursor().copy(query("uploads.copy_in")) as copy:
            copy.set_types(["int8", "int4", "bytea"])
            for position, data in enumerate(iter(partial(file.read, CHUNK_BYTES), b"")):
                copy.write_row((upload["id"], position, data))
    return upload


def find(db: Database, upload_id: int) -> Row:
    if upload := db.first("uploads.lock", id=upload_id):
        return upload
    raise NotFound(
        f"There is no upload {upload_id}. One is kept for a day, or until it is loaded. "
        "Upload the file again."
    )


def delete(db: Database, upload_id: int) -> None:
    find(db, upload_id)
    if jobs := db.rows("uploads.waiting_jobs", id=upload_id):
        waiting = ", ".join(str(job["id"]) for job in jobs)
        raise BadInput(f"These jobs need upload {upload_id}: {waiting}.")
    db.run("uploads.delete", id=upload_id)


@contextmanager
def fetched(db: Database, upload_id: int) -> Iterator[Path]:
    with scratch(find(db, upload_id)["name"]) as path:
        chunks = db.cursor().copy(query("uploads.copy_out"), {"id": upload_id})
        with path.open("wb") as file, chunks as copy:
            copy.set_types(["bytea"])
            file.writelines(data for (data,) in copy.rows())
        try:
            yield path
        except BadInput as error:  # Libraries name the whole path.
            raise type(error)(str(error).replace(f"{path.parent}/", "")) from error
