"""Frozen query results. The rows of each are a table of its name in the schema `datasets`."""

from sqlalchemy import Boolean, CheckConstraint, Integer, Table, Text
from sqlalchemy.dialects.postgresql import JSONB

from floodloss.db.tables.base import created_at, identity, metadata, required

datasets = Table(
    "datasets",
    metadata,
    identity(),
    required("name", Text, unique=True),
    required("hash", Text),
    required("query", Text),
    required("columns", JSONB),
    required("rows", Integer),
    required("synthetic", Boolean),
    created_at(),
    CheckConstraint("rows > 0", name="dataset_has_rows"),
)
