"""Dataclasses of arrays as a zip file of JSON and .npy members. Nothing in it is ever executed."""

import io
import zipfile
from typing import Annotated, Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from pydantic import PlainSerializer, PlainValidator, SerializationInfo, TypeAdapter, ValidationInfo

T = TypeVar("T")

INDEX = "model.json"


def _write(array: NDArray[Any], info: SerializationInfo[zipfile.ZipFile]) -> str:
    name = f"{len(info.context.filelist)}.npy"
    with info.context.open(name, "w") as member:
        np.lib.format.write_array(member, array, allow_pickle=False)
    return name


def _read(name: str, info: ValidationInfo[zipfile.ZipFile]) -> NDArray[Any]:
    with info.context.open(name) as member:
        return np.lib.format.read_array(member, allow_pickle=False)


Array = Annotated[NDArray[Any], PlainValidator(_read), PlainSerializer(_write)]
"""A field that the archive keeps in a member of its own."""


def dump(adapter: TypeAdapter[T], value: T) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        index = adapter.dump_json(value, context=archive, indent=1)
        with archive.open(INDEX, "w") as member:  # Unlike writestr, this adds no date.
            member.write(index)
    return buffer.getvalue()


def load(adapter: TypeAdapter[T], archive: zipfile.ZipFile) -> T:
    return adapter.validate_json(archive.read(INDEX), context=archive)
