"""Building collections and what was loaded with them."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    CheckConstraint,
    Column,
    Double,
    Index,
    Integer,
    Table,
    Text,
    text,
)
from sqlalchemy.dialects.postgresql import JSONB

from floodloss.columns import MEASURES
from floodloss.db.tables.base import (
    address,
    created_at,
    finite,
    identity,
    lon_lat,
    metadata,
    one_of,
    owned_by,
    required,
)

# A row is one version. Replacing a collection moves its name to a new one.
collections = Table(
    "collections",
    metadata,
    identity(),
    required("name", Text),
    required("is_current", Boolean),
    required("source", Text),
    required("synthetic", Boolean),
    Column("buildings", Integer),
    # How many buildings each rule put in each class.
    Column("classes", JSONB),
    Column("extent", lon_lat("GEOMETRY")),
    created_at(),
    Index("one_current_version", "name", unique=True, postgresql_where=text("is_current")),
)

# One partition a version: its indexes are built once, after the load, and it drops at no cost.
buildings = Table(
    "buildings",
    metadata,
    Column("collection_id", BigInteger, primary_key=True),
    Column("source_id", Text(collation="C"), primary_key=True),
    Column("residential", Boolean),
    Column("residential_rule", Text),
    *(Column(name, Double, nullable=name == "frac_dim_ind") for name in MEASURES),
    required("attributes", JSONB),
    *address(),
    required("geom", lon_lat("GEOMETRY")),
    Index(None, "geom", postgresql_using="gist"),
    one_of("residential_rule", "tag", "size", "landuse"),
    CheckConstraint("(residential IS NULL) = (residential_rule IS NULL)", name="class_has_a_rule"),
    CheckConstraint("area > 0", name="area_is_positive"),
    finite(*MEASURES),
    postgresql_partition_by="LIST (collection_id)",
)

rejected_buildings = Table(
    "rejected_buildings",
    metadata,
    owned_by("collection_id", "collections.id", index=True),
    required("source_id", Text),
    required("reason", Text),
)

# Addresses that are mapped as points, not as tags of a building.
address_points = Table(
    "address_points",
    metadata,
    owned_by("collection_id", "collections.id", index=True),
    *address(),
    required("geom", lon_lat("POINT")),
)
