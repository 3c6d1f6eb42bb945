"""PostGIS: connections, named queries, tables, migration and the read-only login."""

from floodloss.db.connection import Database, Row, connect

__all__ = ["Database", "Row", "connect"]
