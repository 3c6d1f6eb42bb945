"""Uploaded files, and the loads and matches that wait for a worker."""

from sqlalchemy import BigInteger, Column, Integer, LargeBinary, Table, Text
from sqlalchemy.dialects.postgresql import ARRAY, JSON

from floodloss.db.tables.base import created_at, identity, metadata, owned_by, required

uploads = Table(
    "uploads",
    metadata,
    identity(),
    required("name", Text),
    required("bytes", BigInteger),
    created_at(),
)

upload_chunks = Table(
    "upload_chunks",
    metadata,
    owned_by("upload_id", "uploads.id", primary_key=True),
    Column("position", Integer, primary_key=True),
    required("data", LargeBinary),
)

# For admins only, unlike its job: a result or a fault may quote a survey's cells.
operations = Table(
    "operations",
    metadata,
    owned_by("job_id", "jobs.id", primary_key=True),
    required("request", JSON),
    required("upload_ids", ARRAY(BigInteger)),
    Column("step", Text),
    Column("result", JSON),
    Column("fault", Text),
)
