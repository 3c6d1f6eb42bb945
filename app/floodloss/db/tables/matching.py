"""The buildings that observations matched, users' corrections, and remote geocoders' answers."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    CheckConstraint,
    Column,
    DateTime,
    Double,
    ForeignKeyConstraint,
    Index,
    Integer,
    Table,
    Text,
    false,
)
from sqlalchemy.dialects.postgresql import JSONB

from floodloss.db.tables.base import (
    created_at,
    finite,
    lon_lat,
    metadata,
    one_of,
    owned_by,
    required,
)

# What the last match made of each observation: a building, or the reason for none.
matches = Table(
    "matches",
    metadata,
    owned_by("observation_id", "observations.id", primary_key=True),
    Column("collection_id", BigInteger),
    Column("source_id", Text(collation="C")),
    Column("method", Text),
    Column("distance_m", Double),
    required("candidates", Integer),
    required("approximate", Boolean, server_default=false()),
    Column("doubt", Text),
    Column("reason", Text),
    required("far_from_flood", Boolean, server_default=false()),
    # Where an address or a correction put it. With no building, only a hint for the reviewer.
    Column("geom", lon_lat("POINT")),
    ForeignKeyConstraint(
        ["collection_id", "source_id"],
        ["buildings.collection_id", "buildings.source_id"],
        match="FULL",
    ),
    Index(None, "collection_id", "source_id"),
    one_of("method", "position", "address", "geocoder", "correction"),
    CheckConstraint("(source_id IS NULL) <> (reason IS NULL)", name="building_or_reason"),
    CheckConstraint("doubt IS NULL OR source_id IS NOT NULL", name="doubt_is_about_a_building"),
    finite("distance_m"),
)

# By record_id, because loading a survey again makes new observations. With no point, an exclusion.
corrections = Table(
    "corrections",
    metadata,
    owned_by("survey_id", "surveys.id", primary_key=True),
    Column("record_id", Text, primary_key=True),
    Column("source_id", Text(collation="C")),
    Column("geom", lon_lat("POINT")),
    # A hash of the record's address and position then. NULL if it was set aside on loading.
    Column("whereabouts", Text),
    created_at(),
    CheckConstraint("source_id IS NULL OR geom IS NOT NULL", name="building_has_a_place"),
)

# These are a survey's addresses, so they go when it does.
geocoder_answers = Table(
    "geocoder_answers",
    metadata,
    owned_by("survey_id", "surveys.id", primary_key=True),
    Column("server", Text, primary_key=True),
    Column("question", Text, primary_key=True),
    required("houses", JSONB),
    Column("expires_at", DateTime(timezone=True)),
)

# When each host was or will be asked last. All commands share it, so together they keep the rate.
geocoder_turns = Table(
    "geocoder_turns",
    metadata,
    Column("host", Text, primary_key=True),
    required("last_at", DateTime(timezone=True)),
)
