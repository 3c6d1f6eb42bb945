"""Surveys and their observations."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    CheckConstraint,
    Column,
    Double,
    ForeignKey,
    Integer,
    Table,
    Text,
    UniqueConstraint,
)
from sqlalchemy.dialects.postgresql import ARRAY, JSONB

from floodloss.db.tables.base import (
    address,
    created_at,
    finite,
    identity,
    lon_lat,
    metadata,
    owned_by,
    required,
)

surveys = Table(
    "surveys",
    metadata,
    identity(),
    required("name", Text, unique=True),
    # The name and SHA-256 of each file loaded into it.
    required("files", JSONB),
    required("synthetic", Boolean),
    # What is known of each attribute, as a list because jsonb reorders keys.
    required("columns", JSONB),
    Column("collection_id", BigInteger, ForeignKey("collections.id")),
    Column("buffer_m", Double),
    created_at(),
    CheckConstraint("(collection_id IS NULL) = (buffer_m IS NULL)", name="match_has_a_buffer"),
)

observations = Table(
    "observations",
    metadata,
    identity(),
    owned_by("survey_id", "surveys.id"),
    required("record_id", Text),
    Column("event", Text),
    Column("region", Text),
    Column("flood_type", Text),
    Column("depth_m", Double),
    Column("depth_above_floor_m", Double),
    Column("floor_height_m", Double),
    required("loss_ratio", Double),
    Column("loss", Double),
    Column("value", Double),
    # The columns that the file left empty, and that follow from others if they can.
    required("derived", ARRAY(Text)),
    required("attributes", JSONB),
    Column("geom", lon_lat("POINT")),
    # Personal data, which no report view shows.
    *address(),
    Column("address", Text),
    required("private", JSONB),
    UniqueConstraint("survey_id", "record_id"),
    CheckConstraint("loss_ratio BETWEEN 0 AND 1", name="loss_is_a_ratio"),
    CheckConstraint("coalesce(depth_m, depth_above_floor_m) IS NOT NULL", name="depth_is_known"),
    finite("depth_m", "depth_above_floor_m", "floor_height_m", "loss", "value"),
)

# Rows of a file that did not become observations, as they were typed. For admins only.
set_aside = Table(
    "set_aside",
    metadata,
    owned_by("survey_id", "surveys.id", primary_key=True),
    Column("record_id", Text, primary_key=True),
    required("source", Text),
    required("source_row", Integer),
    required("reason", Text),
    required("cells", JSONB),
)
