"""The kinds of column that many tables have."""

from typing import Any

from geoalchemy2 import Geometry
from sqlalchemy import (
    BigInteger,
    CheckConstraint,
    Column,
    DateTime,
    ForeignKey,
    Identity,
    MetaData,
    Text,
    func,
)

from floodloss.columns import ADDRESS

# No schema is named here: every connection has `floodloss` first in its search path.
metadata = MetaData(
    naming_convention={
        "pk": "%(table_name)s_pkey",
        "fk": "%(table_name)s_%(column_0_name)s_fkey",
        "uq": "%(table_name)s_%(column_0_N_name)s_key",
        "ix": "%(table_name)s_%(column_0_N_name)s_idx",
    }
)


def required(name: str, *details: Any, **options: Any) -> Column[Any]:
    return Column(name, *details, nullable=False, **options)


def identity() -> Column[Any]:
    return Column("id", BigInteger, Identity(), primary_key=True)


def created_at() -> Column[Any]:
    return required("created_at", DateTime(timezone=True), server_default=func.now())


def owned_by(name: str, target: str, **options: Any) -> Column[Any]:
    """A reference whose row goes when its owner does."""
    return required(name, BigInteger, ForeignKey(target, ondelete="CASCADE"), **options)


def lon_lat(kind: str) -> Geometry:
    # Indexes are declared by name, or Alembic would create each of them twice.
    return Geometry(kind, srid=4326, spatial_index=False)


def address() -> list[Column[Any]]:
    return [Column(name, Text) for name in ADDRESS]


def one_of(column: str, *values: str) -> CheckConstraint:
    listed = ", ".join(f"'{value}'" for value in values)
    return CheckConstraint(f"{column} IN ({listed})", name=f"{column}_is_known")


def finite(*columns: str) -> CheckConstraint:
    """NaN would poison every average. PostgreSQL sorts it above infinity, so this refuses both."""
    each = " AND ".join(f"abs({column}) < 'Infinity'" for column in columns)
    return CheckConstraint(each, name="numbers_are_finite")
