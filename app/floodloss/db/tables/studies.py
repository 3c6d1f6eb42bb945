"""Studies and their results."""

from sqlalchemy import BigInteger, CheckConstraint, Column, Double, ForeignKey, Integer, Table, Text
from sqlalchemy.dialects.postgresql import JSON

from floodloss.columns import METRICS
from floodloss.db.tables.base import finite, metadata, owned_by, required

studies = Table(
    "studies",
    metadata,
    owned_by("job_id", "jobs.id", primary_key=True),
    required("name", Text, unique=True),
    required("dataset_id", BigInteger, ForeignKey("datasets.id"), index=True),
    # json, not jsonb, which would reorder the models.
    required("settings", JSON),
)

# One row for each model in each repeat.
scores = Table(
    "scores",
    metadata,
    owned_by("job_id", "studies.job_id", primary_key=True),
    *(Column(name, Text, primary_key=True) for name in ("experiment", "model")),
    *(Column(name, Text, primary_key=True) for name in ("trained_on", "tested_on")),
    Column("repeat", Integer, primary_key=True),
    required("train_rows", Integer),
    required("test_rows", Integer),
    required("zero_medians", Integer),
    *(Column(name, Double, nullable=name.endswith("_relative")) for name in METRICS),
    CheckConstraint("hit_rate BETWEEN 0 AND 1", name="hit_rate_is_a_share"),
    finite(*METRICS),
)
