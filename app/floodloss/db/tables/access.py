"""The installation itself, and who may use it."""

from sqlalchemy import Boolean, CheckConstraint, Column, DateTime, Table, Text, true

from floodloss.db.tables.base import created_at, identity, metadata, one_of, required

installation = Table(
    "installation",
    metadata,
    Column("single", Boolean, primary_key=True, server_default=true()),
    required("fingerprint", Text),
    Column("reader_role", Text),
    Column("reader_password", Text),
    CheckConstraint("single", name="there_is_one_row"),
)

tokens = Table(
    "tokens",
    metadata,
    identity(),
    required("sha256", Text, unique=True),
    required("role", Text),
    Column("label", Text),
    created_at(),
    Column("revoked_at", DateTime(timezone=True)),
    one_of("role", "admin", "reader"),
)
