"""Models applied to flood maps, and the loss of each building."""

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

from floodloss.db.tables.base import finite, identity, metadata, one_of, owned_by, required

COUNTS = ("buildings", "wet", "dry", "no_data", "partly_known", "no_value", "not_applicable")
SUMS = ("value_exposed", "loss", "loss_not_applicable", "loss_barely_wet")
RATIOS = ("ratio_mean", "ratio_p05", "ratio_p50", "ratio_p95", "ratio_sd")

assessments = Table(
    "assessments",
    metadata,
    owned_by("job_id", "jobs.id", primary_key=True),
    required("name", Text, unique=True),
    required("collection_id", BigInteger, ForeignKey("collections.id")),
    required("model", Text),
    # NULL for a built-in curve.
    Column("model_id", BigInteger, ForeignKey("models.id")),
    required("settings", JSONB),
    # Where each predictor comes from.
    required("inputs", JSONB),
    required("sampling", Text),
    required("given_damage", Boolean),
    required("synthetic", Boolean),
    required("left_out", Integer),
    required("notes", ARRAY(Text)),
    Column("ead_convention", Text),
    # Buildings whose loss is unknown on some map, and whose loss falls as the flood gets rarer.
    Column("ead_incomplete", Integer),
    Column("ead_falling", Integer),
    # For floodloss.interval_end. NULL if the model knows no shared error.
    Column("low_ends", ARRAY(Double)),
    Column("high_ends", ARRAY(Double)),
    one_of("sampling", "max", "mean", "point"),
)

# Its totals are filled in when the last unit ends.
assessed_hazards = Table(
    "assessed_hazards",
    metadata,
    identity(),
    owned_by("job_id", "assessments.job_id"),
    required("hazard_id", BigInteger, ForeignKey("hazards.id")),
    # Every convention makes expected annual damage a weighted sum of the maps' losses.
    Column("ead_weight", Double),
    *(Column(name, Integer) for name in COUNTS),
    *(Column(name, Double) for name in (*SUMS, "loss_low", "loss_high")),
    UniqueConstraint("job_id", "hazard_id"),
    finite("ead_weight", *SUMS, "loss_low", "loss_high"),
)

losses = Table(
    "losses",
    metadata,
    # QGIS needs one whole number to tell a view's rows apart.
    identity(),
    # Checking a foreign key would cost more than computing the row. A trigger deletes these.
    required("assessed_id", BigInteger),
    required("source_id", Text(collation="C")),
    required("exposure", Text),
    Column("depth_m", Double),
    Column("wet_fraction", Double),
    required("known_fraction", Double),
    *(Column(name, Double) for name in RATIOS),
    Column("applicable", Boolean),
    Column("value", Double),
    Column("loss", Double),
    UniqueConstraint("assessed_id", "source_id"),
    one_of("exposure", "wet", "dry", "no_data"),
    CheckConstraint("exposure <> 'no_data' OR loss IS NULL", name="unknown_is_never_zero"),
    CheckConstraint("ratio_mean BETWEEN 0 AND 1", name="loss_is_a_ratio"),
    finite("depth_m", "loss"),
)

# Written when an assessment succeeds, and when a region is loaded. An empty region has no row.
region_sums = Table(
    "region_sums",
    metadata,
    owned_by("assessed_id", "assessed_hazards.id", primary_key=True),
    owned_by("region_id", "regions.id", primary_key=True, index=True),
    *(required(name, BigInteger) for name in ("buildings", "wet", "dry", "no_data")),
    required("loss_unknown", BigInteger),
    required("value_exposed", Double),
    Column("loss", Double),
    Column("loss_not_applicable", Double),
    # What the interval is made from. The ceiling is the most that could be lost.
    required("variance", Double),
    Column("ceiling", Double),
)
