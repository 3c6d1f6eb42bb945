"""Jobs, their units, and the workers that run them."""

from sqlalchemy import (
    BigInteger,
    CheckConstraint,
    Column,
    DateTime,
    Double,
    Index,
    Integer,
    Table,
    Text,
    text,
)
from sqlalchemy.dialects.postgresql import JSONB

from floodloss.db.tables.base import created_at, identity, metadata, one_of, owned_by, required

jobs = Table(
    "jobs",
    metadata,
    identity(),
    required("kind", Text),
    required("name", Text),
    required("status", Text, server_default="queued"),
    required("seed", BigInteger),
    required("version", Text),
    required("stage", Integer, server_default="0"),
    required("units_done", Integer, server_default="0"),
    required("units_total", Integer, server_default="0"),
    # The planner's guess at the work, in seconds of one core. Their ratio is the progress.
    required("work_done_s", Double, server_default="0"),
    required("work_total_s", Double),
    Column("error", Text),
    created_at(),
    Column("started_at", DateTime(timezone=True)),
    Column("claimed_at", DateTime(timezone=True)),
    Column("finished_at", DateTime(timezone=True)),
    Index("active_jobs", "claimed_at", postgresql_where=text("finished_at IS NULL")),
    one_of("status", "queued", "running", "succeeded", "failed", "cancelled"),
    CheckConstraint("(status = 'failed') = (error IS NOT NULL)", name="failure_has_a_cause"),
    CheckConstraint(
        "(status IN ('queued', 'running')) = (finished_at IS NULL)", name="end_has_a_time"
    ),
    CheckConstraint("units_done BETWEEN 0 AND units_total", name="no_unit_counts_twice"),
    CheckConstraint("status <> 'succeeded' OR units_done = units_total", name="success_is_whole"),
)

units = Table(
    "units",
    metadata,
    owned_by("job_id", "jobs.id", primary_key=True),
    Column("stage", Integer, primary_key=True),
    Column("position", Integer, primary_key=True),
    required("task", JSONB),
    required("status", Text, server_default="queued"),
    # Rises with every claim and never falls, so that an earlier claimant cannot write.
    required("attempt", Integer, server_default="0"),
    required("lost_leases", Integer, server_default="0"),
    required("interruptions", Integer, server_default="0"),  # By the database.
    Column("leased_until", DateTime(timezone=True)),
    Index("queued_units", "job_id", "position", postgresql_where=text("status = 'queued'")),
    Index("leased_units", "leased_until", postgresql_where=text("status = 'running'")),
    Index("retried_units", "job_id", postgresql_where=text("lost_leases + interruptions > 0")),
    one_of("status", "queued", "running", "done"),
    CheckConstraint("(status = 'running') = (leased_until IS NOT NULL)", name="running_is_leased"),
)

workers = Table(
    "workers",
    metadata,
    Column("host", Text, primary_key=True),
    Column("pid", Integer, primary_key=True, autoincrement=False),
    required("backend_pid", Integer),
    required("slots", Integer),
    required("version", Text),
    required("seen_at", DateTime(timezone=True)),
    required("expires_at", DateTime(timezone=True)),
)
