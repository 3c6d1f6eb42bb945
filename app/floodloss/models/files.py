"""A model as the bytes of one file, which are also how the database holds it."""

import io
import zipfile
import zlib
from dataclasses import dataclass
from typing import Literal

import pandas as pd
from pydantic import TypeAdapter, ValidationError

from floodloss.errors import BadInput
from floodloss.learning import archive
from floodloss.learning.grown import GrownForest
from floodloss.models.model import Model

MAX_BYTES = 1_000_000_000  # Unpacked. PostgreSQL holds no larger value.
_BAD_ZIP = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError)  # The last: an unknown method.


@dataclass(frozen=True)
class _File:
    floodloss_model_format: Literal[1]
    model: Model


_ADAPTER = TypeAdapter(_File)


def to_bytes(model: Model) -> bytes:
    return archive.dump(_ADAPTER, _File(1, model))


def from_bytes(content: bytes) -> Model:
    with zipfile.ZipFile(io.BytesIO(content)) as packed:
        if sum(member.file_size for member in packed.filelist) > MAX_BYTES:
            raise BadInput(f"A model may unpack to at most {MAX_BYTES // 10**6:,} MB.")
        return archive.load(_ADAPTER, packed).model


def from_stranger(content: bytes, name: str) -> Model:
    """Read a file that may be damaged or no model at all, and see that it predicts."""
    try:
        model = from_bytes(content)
        row = {p.name: [p.levels[0] if p.levels else p.low] for p in model.card.predictors}
        if isinstance(model.core.learner, GrownForest):
            model.core.learner.check(model.core.encoder(model.coded(pd.DataFrame(row))).shape[1])
        if not model.predict(pd.DataFrame(row))["ratio_mean"].between(0, 1).all():
            raise ValueError("it predicts no loss ratio")
    except ValidationError as error:
        fault = error.errors()[0]
        if fault["loc"] == ("floodloss_model_format",) and fault["type"] == "literal_error":
            raise BadInput(f"A newer floodloss wrote {name}. Upgrade floodloss.") from error
        raise BadInput(f"{name} is not a sound floodloss model: {fault['msg']}.") from error
    except (*_BAD_ZIP, LookupError, TypeError, ValueError) as error:
        raise BadInput(f"{name} is not a sound floodloss model: {error}.") from error
    return model
