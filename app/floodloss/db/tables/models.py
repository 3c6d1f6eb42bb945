"""Stored models, and the held-out predictions that scored them."""

from sqlalchemy import (
    BigInteger,
    CheckConstraint,
    Column,
    Double,
    ForeignKey,
    Integer,
    LargeBinary,
    Table,
    Text,
)
from sqlalchemy.dialects.postgresql import JSON

from floodloss.db.tables.base import created_at, finite, identity, metadata, owned_by, required

models = Table(
    "models",
    metadata,
    identity(),
    required("name", Text, unique=True),
    # An imported model has neither a job nor a dataset here.
    Column("job_id", BigInteger, ForeignKey("jobs.id", ondelete="CASCADE"), unique=True),
    Column("dataset_id", BigInteger, ForeignKey("datasets.id"), index=True),
    Column("request", JSON),
    # These three are empty while its job runs. The name is taken from the start.
    Column("card", JSON),
    Column("content", LargeBinary),
    Column("hash", Text),
    created_at(),
    CheckConstraint("num_nulls(card, content, hash) IN (0, 3)", name="model_is_whole"),
)

_NUMBERS = ("observed", "mean", "p05", "p50", "p95", "crps", "level")

held_out = Table(
    "held_out",
    metadata,
    owned_by("model_id", "models.id", primary_key=True),
    Column("scheme", Text, primary_key=True),
    Column("dataset_row", Integer, primary_key=True),
    *(required(name, Double) for name in _NUMBERS),
    finite(*_NUMBERS),
)
