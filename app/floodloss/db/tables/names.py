"""The names that somebody is loading, replacing or deleting. See sql/functions/names.sql."""

from sqlalchemy import Column, Table, Text

from floodloss.db.tables.base import metadata

reserved_names = Table(
    "reserved_names",
    metadata,
    Column("kind", Text, primary_key=True),
    Column("name", Text, primary_key=True),
)
