"""Flood maps, as compressed tiles."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    CheckConstraint,
    Column,
    Double,
    Integer,
    LargeBinary,
    Table,
    Text,
    UniqueConstraint,
)
from sqlalchemy.dialects.postgresql import ARRAY, JSONB

from floodloss.db.tables.base import created_at, finite, identity, metadata, owned_by, required

hazards = Table(
    "hazards",
    metadata,
    identity(),
    required("name", Text, unique=True),
    Column("return_period", Double),
    # How its files were read.
    required("settings", JSONB),
    required("synthetic", Boolean),
    created_at(),
    CheckConstraint("return_period > 0", name="return_period_is_positive"),
    finite("return_period"),
)

# Every hazard has the quantity depth_m. Others, such as velocity, may have other grids.
rasters = Table(
    "rasters",
    metadata,
    identity(),
    owned_by("hazard_id", "hazards.id"),
    required("quantity", Text),
    required("unit", Text),
    required("source", Text),
    required("crs", Text),
    required("transform", ARRAY(Double)),
    required("width", Integer),
    required("height", Integer),
    Column("wet_cells", BigInteger),
    Column("no_data_cells", BigInteger),
    Column("highest", Double),
    UniqueConstraint("hazard_id", "quantity"),
)

# A tile that is dry throughout has no row. One with no data at all has no cells.
tiles = Table(
    "tiles",
    metadata,
    owned_by("raster_id", "rasters.id", primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("cells", LargeBinary),
)
