"""The tables"""

import sqlalchemy as sa
from alembic import op
from geoalchemy2 import Geometry
from sqlalchemy.dialects import postgresql

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "buildings",
        sa.Column("collection_id", sa.BigInteger(), nullable=False),
        sa.Column("source_id", sa.Text(collation="C"), nullable=False),
        sa.Column("residential", sa.Boolean(), nullable=True),
        sa.Column("residential_rule", sa.Text(), nullable=True),
        sa.Column("area", sa.Double(), nullable=False),
        sa.Column("perimeter", sa.Double(), nullable=False),
        sa.Column("degr_comp", sa.Double(), nullable=False),
        sa.Column("pa_ratio", sa.Double(), nullable=False),
        sa.Column("shape_index", sa.Double(), nullable=False),
        sa.Column("frac_dim_ind", sa.Double(), nullable=True),
        sa.Column("rad_gyras", sa.Double(), nullable=False),
        sa.Column("lin_seg_ind", sa.Double(), nullable=False),
        sa.Column("bound_ratio", sa.Double(), nullable=False),
        sa.Column("attributes", postgresql.JSONB(astext_type=sa.Text()), nullable=False),
        sa.Column("street", sa.Text(), nullable=True),
        sa.Column("house_number", sa.Text(), nullable=True),
        sa.Column("postcode", sa.Text(), nullable=True),
        sa.Column("city", sa.Text(), nullable=True),
        sa.Column(
            "geom",
            Geometry(
                srid=4326,
                dimension=2,
                spatial_index=False,
                from_text="ST_GeomFromEWKT",
                name="geometry",
                nullable=False,
            ),
            nullable=False,
        ),
        sa.CheckConstraint(
            "abs(area) < 'Infinity' AND abs(perimeter) < 'Infinity' AND abs(degr_comp) < 'Infinity' AND abs(pa_ratio) < 'Infinity' AND abs(shape_index) < 'Infinity' AND abs(frac_dim_ind) < 'Infinity' AND abs(rad_gyras) < 'Infinity' AND abs(lin_seg_ind) < 'Infinity' AND abs(bound_ratio) < 'Infinity'",
            name="numbers_are_finite",
        ),
        sa.CheckConstraint(
            "residential_rule IN ('tag', 'size', 'landuse')", name="residential_rule_is_known"
        ),
        sa.CheckConstraint(
            "(residential IS NULL) = (residential_rule IS NULL)", name="class_has_a_rule"
        ),
        sa.CheckConstraint("area > 0", name="area_is_positive"),
        sa.PrimaryKeyConstraint("collection_id", "source_id", name=op.f("buildings_pkey")),
        postgresql_partition_by="LIST (collection_id)",
    )
    op.create_index(
        op.f("buildings_geom_idx"), "buildings", ["geom"], unique=False, postgresql_using="gist"
    )
    op.create_table(
        "collections",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("is_current", sa.Boolean(), nullable=False),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("synthetic", sa.Boolean(), nullable=False),
        sa.Column("buildings", sa.Integer(), nullable=True),
        sa.Column("classes", postgresql.JSONB(astext_type=sa.Text()), nullable=True),
        sa.Column(
            "extent",
            Geometry(
                srid=4326,
                dimension=2,
                spatial_index=False,
                from_text="ST_GeomFromEWKT",
                name="geometry",
            ),
            nullable=True,
        ),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("collections_pkey")),
    )
    op.create_index(
        "one_current_version",
        "collections",
        ["name"],
        unique=True,
        postgresql_where=sa.text("is_current"),
    )
    op.create_table(
        "datasets",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("hash", sa.Text(), nullable=False),
        sa.Column("query", sa.Text(), nullable=False),
        sa.Column("columns", postgresql.JSONB(astext_type=sa.Text()), nullable=False),
        sa.Column("rows", sa.Integer(), nullable=False),
        sa.Column("synthetic", sa.Boolean(), nullable=False),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.CheckConstraint("rows > 0", name="dataset_has_rows"),
        sa.PrimaryKeyConstraint("id", name=op.f("datasets_pkey")),
        sa.UniqueConstraint("name", name=op.f("datasets_name_key")),
    )
    op.create_table(
        "geocoder_turns",
        sa.Column("host", sa.Text(), nullable=False),
        sa.Column("last_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("host", name=op.f("geocoder_turns_pkey")),
    )
    op.create_table(
        "hazards",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("return_period", sa.Double(), nullable=True),
        sa.Column("settings", postgresql.JSONB(astext_type=sa.Text()), nullable=False),
        sa.Column("synthetic", sa.Boolean(), nullable=False),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.CheckConstraint("abs(return_period) < 'Infinity'", name="numbers_are_finite"),
        sa.CheckConstraint("return_period > 0", name="return_period_is_positive"),
        sa.PrimaryKeyConstraint("id", name=op.f("hazards_pkey")),
        sa.UniqueConstraint("name", name=op.f("hazards_name_key")),
    )
    op.create_table(
        "installation",
        sa.Column("single", sa.Boolean(), server_default=sa.text("true"), nullable=False),
        sa.Column("fingerprint", sa.Text(), nullable=False),
        sa.Column("reader_role", sa.Text(), nullable=True),
        sa.Column("reader_password", sa.Text(), nullable=True),
        sa.CheckConstraint("single", name="there_is_one_row"),
        sa.PrimaryKeyConstraint("single", name=op.f("installation_pkey")),
    )
    op.create_table(
        "jobs",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("status", sa.Text(), server_default="queued", nullable=False),
        sa.Column("seed", sa.BigInteger(), nullable=False),
        sa.Column("version", sa.Text(), nullable=False),
        sa.Column("stage", sa.Integer(), server_default="0", nullable=False),
        sa.Column("units_done", sa.Integer(), server_default="0", nullable=False),
        sa.Column("units_total", sa.Integer(), server_default="0", nullable=False),
        sa.Column("work_done_s", sa.Double(), server_default="0", nullable=False),
        sa.Column("work_total_s", sa.Double(), nullable=False),
        sa.Column("error", sa.Text(), nullable=True),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.Column("started_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("claimed_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("finished_at", sa.DateTime(timezone=True), nullable=True),
        sa.CheckConstraint("(status = 'failed') = (error IS NOT NULL)", name="failure_has_a_cause"),
        sa.CheckConstraint(
            "(status IN ('queued', 'running')) = (finished_at IS NULL)", name="end_has_a_time"
        ),
        sa.CheckConstraint(
            "status <> 'succeeded' OR units_done = units_total", name="success_is_whole"
        ),
        sa.CheckConstraint(
            "status IN ('queued', 'running', 'succeeded', 'failed', 'cancelled')",
            name="status_is_known",
        ),
        sa.CheckConstraint("units_done BETWEEN 0 AND units_total", name="no_unit_counts_twice"),
        sa.PrimaryKeyConstraint("id", name=op.f("jobs_pkey")),
    )
    op.create_index(
        "active_jobs",
        "jobs",
        ["claimed_at"],
        unique=False,
        postgresql_where=sa.text("finished_at IS NULL"),
    )
    op.create_table(
        "logins",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("role_oid", sa.BigInteger(), nullable=False),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.PrimaryKeyConstraint("name", name=op.f("logins_pkey")),
    )
    op.create_table(
        "losses",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("assessed_id", sa.BigInteger(), nullable=False),
        sa.Column("source_id", sa.Text(collation="C"), nullable=False),
        sa.Column("exposure", sa.Text(), nullable=False),
        sa.Column("depth_m", sa.Double(), nullable=True),
        sa.Column("wet_fraction", sa.Double(), nullable=True),
        sa.Column("known_fraction", sa.Double(), nullable=False),
        sa.Column("ratio_mean", sa.Double(), nullable=True),
        sa.Column("ratio_p05", sa.Double(), nullable=True),
        sa.Column("ratio_p50", sa.Double(), nullable=True),
        sa.Column("ratio_p95", sa.Double(), nullable=True),
        sa.Column("ratio_sd", sa.Double(), nullable=True),
        sa.Column("applicable", sa.Boolean(), nullable=True),
        sa.Column("value", sa.Double(), nullable=True),
        sa.Column("loss", sa.Double(), nullable=True),
        sa.CheckConstraint(
            "abs(depth_m) < 'Infinity' AND abs(loss) < 'Infinity'", name="numbers_are_finite"
        ),
        sa.CheckConstraint("exposure <> 'no_data' OR loss IS NULL", name="unknown_is_never_zero"),
        sa.CheckConstraint("exposure IN ('wet', 'dry', 'no_data')", name="exposure_is_known"),
        sa.CheckConstraint("ratio_mean BETWEEN 0 AND 1", name="loss_is_a_ratio"),
        sa.PrimaryKeyConstraint("id", name=op.f("losses_pkey")),
        sa.UniqueConstraint(
            "assessed_id", "source_id", name=op.f("losses_assessed_id_source_id_key")
        ),
    )
    op.create_table(
        "regions",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("area_km2", sa.Double(), nullable=False),
        sa.Column(
            "geom",
            Geometry(
                srid=4326,
                dimension=2,
                spatial_index=False,
                from_text="ST_GeomFromEWKT",
                name="geometry",
                nullable=False,
            ),
            nullable=False,
        ),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.CheckConstraint("area_km2 > 0", name="area_is_positive"),
        sa.PrimaryKeyConstraint("id", name=op.f("regions_pkey")),
        sa.UniqueConstraint("name", name=op.f("regions_name_key")),
    )
    op.create_table(
        "reserved_names",
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("kind", "name", name=op.f("reserved_names_pkey")),
    )
    op.create_table(
        "tokens",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("sha256", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("role", sa.Text(), nullable=False),
        sa.Column("label", sa.Text(), nullable=True),
        sa.Column("parent_id", sa.BigInteger(), nullable=True),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.Column("expires_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("revoked_at", sa.DateTime(timezone=True), nullable=True),
        sa.CheckConstraint(
            "(kind = 'token') = (expires_at IS NULL)", name="browsers_tokens_expire"
        ),
        sa.CheckConstraint("kind IN ('token', 'link', 'session')", name="kind_is_known"),
        sa.CheckConstraint("role IN ('admin', 'reader')", name="role_is_known"),
        sa.ForeignKeyConstraint(
            ["parent_id"], ["tokens.id"], name=op.f("tokens_parent_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("tokens_pkey")),
        sa.UniqueConstraint("sha256", name=op.f("tokens_sha256_key")),
    )
    op.create_table(
        "uploads",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("bytes", sa.BigInteger(), nullable=False),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("uploads_pkey")),
    )
    op.create_table(
        "workers",
        sa.Column("host", sa.Text(), nullable=False),
        sa.Column("pid", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("backend_pid", sa.Integer(), nullable=False),
        sa.Column("slots", sa.Integer(), nullable=False),
        sa.Column("version", sa.Text(), nullable=False),
        sa.Column("seen_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("expires_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("host", "pid", name=op.f("workers_pkey")),
    )
    op.create_table(
        "address_points",
        sa.Column("collection_id", sa.BigInteger(), nullable=False),
        sa.Column("street", sa.Text(), nullable=True),
        sa.Column("house_number", sa.Text(), nullable=True),
        sa.Column("postcode", sa.Text(), nullable=True),
        sa.Column("city", sa.Text(), nullable=True),
        sa.Column(
            "geom",
            Geometry(
                geometry_type="POINT",
                srid=4326,
                dimension=2,
                spatial_index=False,
                from_text="ST_GeomFromEWKT",
                name="geometry",
                nullable=False,
            ),
            nullable=False,
        ),
        sa.ForeignKeyConstraint(
            ["collection_id"],
            ["collections.id"],
            name=op.f("address_points_collection_id_fkey"),
            ondelete="CASCADE",
        ),
    )
    op.create_index(
        op.f("address_points_collection_id_idx"), "address_points", ["collection_id"], unique=False
    )
    op.create_table(
        "models",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("job_id", sa.BigInteger(), nullable=True),
        sa.Column("dataset_id", sa.BigInteger(), nullable=True),
        sa.Column("request", postgresql.JSON(astext_type=sa.Text()), nullable=True),
        sa.Column("card", postgresql.JSON(astext_type=sa.Text()), nullable=True),
        sa.Column("content", sa.LargeBinary(), nullable=True),
        sa.Column("hash", sa.Text(), nullable=True),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.CheckConstraint("num_nulls(card, content, hash) IN (0, 3)", name="model_is_whole"),
        sa.ForeignKeyConstraint(
            ["dataset_id"], ["datasets.id"], name=op.f("models_dataset_id_fkey")
        ),
        sa.ForeignKeyConstraint(
            ["job_id"], ["jobs.id"], name=op.f("models_job_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("models_pkey")),
        sa.UniqueConstraint("job_id", name=op.f("models_job_id_key")),
        sa.UniqueConstraint("name", name=op.f("models_name_key")),
    )
    op.create_index(op.f("models_dataset_id_idx"), "models", ["dataset_id"], unique=False)
    op.create_table(
        "operations",
        sa.Column("job_id", sa.BigInteger(), nullable=False),
        sa.Column("request", postgresql.JSON(astext_type=sa.Text()), nullable=False),
        sa.Column("upload_ids", postgresql.ARRAY(sa.BigInteger()), nullable=False),
        sa.Column("step", sa.Text(), nullable=True),
        sa.Column("result", postgresql.JSON(astext_type=sa.Text()), nullable=True),
        sa.Column("fault", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["job_id"], ["jobs.id"], name=op.f("operations_job_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("job_id", name=op.f("operations_pkey")),
    )
    op.create_table(
        "overviews",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("layer", sa.Text(), nullable=False),
        sa.Column("collection_id", sa.BigInteger(), nullable=True),
        sa.Column("job_id", sa.BigInteger(), nullable=True),
        sa.Column("summary", postgresql.JSON(astext_type=sa.Text()), nullable=True),
        sa.ForeignKeyConstraint(
            ["collection_id"],
            ["collections.id"],
            name=op.f("overviews_collection_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["job_id"], ["jobs.id"], name=op.f("overviews_job_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("overviews_pkey")),
        sa.UniqueConstraint("layer", name=op.f("overviews_layer_key")),
    )
    op.create_table(
        "rasters",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("hazard_id", sa.BigInteger(), nullable=False),
        sa.Column("quantity", sa.Text(), nullable=False),
        sa.Column("unit", sa.Text(), nullable=False),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("crs", sa.Text(), nullable=False),
        sa.Column("transform", postgresql.ARRAY(sa.Double()), nullable=False),
        sa.Column("width", sa.Integer(), nullable=False),
        sa.Column("height", sa.Integer(), nullable=False),
        sa.Column("wet_cells", sa.BigInteger(), nullable=True),
        sa.Column("no_data_cells", sa.BigInteger(), nullable=True),
        sa.Column("highest", sa.Double(), nullable=True),
        sa.ForeignKeyConstraint(
            ["hazard_id"], ["hazards.id"], name=op.f("rasters_hazard_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("rasters_pkey")),
        sa.UniqueConstraint("hazard_id", "quantity", name=op.f("rasters_hazard_id_quantity_key")),
    )
    op.create_table(
        "region_pieces",
        sa.Column("region_id", sa.BigInteger(), nullable=False),
        sa.Column(
            "geom",
            Geometry(
                srid=4326,
                dimension=2,
                spatial_index=False,
                from_text="ST_GeomFromEWKT",
                name="geometry",
                nullable=False,
            ),
            nullable=False,
        ),
        sa.ForeignKeyConstraint(
            ["region_id"],
            ["regions.id"],
            name=op.f("region_pieces_region_id_fkey"),
            ondelete="CASCADE",
        ),
    )
    op.create_index(
        op.f("region_pieces_geom_idx"),
        "region_pieces",
        ["geom"],
        unique=False,
        postgresql_using="gist",
    )
    op.create_index(
        op.f("region_pieces_region_id_idx"), "region_pieces", ["region_id"], unique=False
    )
    op.create_table(
        "rejected_buildings",
        sa.Column("collection_id", sa.BigInteger(), nullable=False),
        sa.Column("source_id", sa.Text(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["collection_id"],
            ["collections.id"],
            name=op.f("rejected_buildings_collection_id_fkey"),
            ondelete="CASCADE",
        ),
    )
    op.create_index(
        op.f("rejected_buildings_collection_id_idx"),
        "rejected_buildings",
        ["collection_id"],
        unique=False,
    )
    op.create_table(
        "studies",
        sa.Column("job_id", sa.BigInteger(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("dataset_id", sa.BigInteger(), nullable=False),
        sa.Column("settings", postgresql.JSON(astext_type=sa.Text()), nullable=False),
        sa.Column("quick", sa.Boolean(), nullable=False),
        sa.Column("skipped", postgresql.JSON(astext_type=sa.Text()), nullable=False),
        sa.ForeignKeyConstraint(
            ["dataset_id"], ["datasets.id"], name=op.f("studies_dataset_id_fkey")
        ),
        sa.ForeignKeyConstraint(
            ["job_id"], ["jobs.id"], name=op.f("studies_job_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("job_id", name=op.f("studies_pkey")),
        sa.UniqueConstraint("name", name=op.f("studies_name_key")),
    )
    op.create_index(op.f("studies_dataset_id_idx"), "studies", ["dataset_id"], unique=False)
    op.create_table(
        "submissions",
        sa.Column("token_id", sa.BigInteger(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("fingerprint", sa.Text(), nullable=False),
        sa.Column("answer", postgresql.JSON(astext_type=sa.Text()), nullable=True),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.ForeignKeyConstraint(
            ["token_id"], ["tokens.id"], name=op.f("submissions_token_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("token_id", "key", name=op.f("submissions_pkey")),
    )
    op.create_table(
        "surveys",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("files", postgresql.JSONB(astext_type=sa.Text()), nullable=False),
        sa.Column("synthetic", sa.Boolean(), nullable=False),
        sa.Column("columns", postgresql.JSONB(astext_type=sa.Text()), nullable=False),
        sa.Column("collection_id", sa.BigInteger(), nullable=True),
        sa.Column("buffer_m", sa.Double(), nullable=True),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.CheckConstraint(
            "(collection_id IS NULL) = (buffer_m IS NULL)", name="match_has_a_buffer"
        ),
        sa.ForeignKeyConstraint(
            ["collection_id"], ["collections.id"], name=op.f("surveys_collection_id_fkey")
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("surveys_pkey")),
        sa.UniqueConstraint("name", name=op.f("surveys_name_key")),
    )
    op.create_table(
        "units",
        sa.Column("job_id", sa.BigInteger(), nullable=False),
        sa.Column("stage", sa.Integer(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("task", postgresql.JSONB(astext_type=sa.Text()), nullable=False),
        sa.Column("status", sa.Text(), server_default="queued", nullable=False),
        sa.Column("attempt", sa.Integer(), server_default="0", nullable=False),
        sa.Column("lost_leases", sa.Integer(), server_default="0", nullable=False),
        sa.Column("interruptions", sa.Integer(), server_default="0", nullable=False),
        sa.Column("leased_until", sa.DateTime(timezone=True), nullable=True),
        sa.CheckConstraint(
            "(status = 'running') = (leased_until IS NOT NULL)", name="running_is_leased"
        ),
        sa.CheckConstraint("status IN ('queued', 'running', 'done')", name="status_is_known"),
        sa.ForeignKeyConstraint(
            ["job_id"], ["jobs.id"], name=op.f("units_job_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("job_id", "stage", "position", name=op.f("units_pkey")),
    )
    op.create_index(
        "leased_units",
        "units",
        ["leased_until"],
        unique=False,
        postgresql_where=sa.text("status = 'running'"),
    )
    op.create_index(
        "queued_units",
        "units",
        ["job_id", "position"],
        unique=False,
        postgresql_where=sa.text("status = 'queued'"),
    )
    op.create_index(
        "retried_units",
        "units",
        ["job_id"],
        unique=False,
        postgresql_where=sa.text("lost_leases + interruptions > 0"),
    )
    op.create_table(
        "upload_chunks",
        sa.Column("upload_id", sa.BigInteger(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["upload_id"],
            ["uploads.id"],
            name=op.f("upload_chunks_upload_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("upload_id", "position", name=op.f("upload_chunks_pkey")),
    )
    op.create_table(
        "assessments",
        sa.Column("job_id", sa.BigInteger(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("collection_id", sa.BigInteger(), nullable=False),
        sa.Column("model", sa.Text(), nullable=False),
        sa.Column("model_id", sa.BigInteger(), nullable=True),
        sa.Column("settings", postgresql.JSONB(astext_type=sa.Text()), nullable=False),
        sa.Column("inputs", postgresql.JSONB(astext_type=sa.Text()), nullable=False),
        sa.Column("sampling", sa.Text(), nullable=False),
        sa.Column("given_damage", sa.Boolean(), nullable=False),
        sa.Column("synthetic", sa.Boolean(), nullable=False),
        sa.Column("left_out", sa.Integer(), nullable=False),
        sa.Column("notes", postgresql.ARRAY(sa.Text()), nullable=False),
        sa.Column("ead_convention", sa.Text(), nullable=True),
        sa.Column("ead_incomplete", sa.Integer(), nullable=True),
        sa.Column("ead_falling", sa.Integer(), nullable=True),
        sa.Column("low_ends", postgresql.ARRAY(sa.Double()), nullable=True),
        sa.Column("high_ends", postgresql.ARRAY(sa.Double()), nullable=True),
        sa.CheckConstraint("sampling IN ('max', 'mean', 'point')", name="sampling_is_known"),
        sa.ForeignKeyConstraint(
            ["collection_id"], ["collections.id"], name=op.f("assessments_collection_id_fkey")
        ),
        sa.ForeignKeyConstraint(
            ["job_id"], ["jobs.id"], name=op.f("assessments_job_id_fkey"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["model_id"], ["models.id"], name=op.f("assessments_model_id_fkey")
        ),
        sa.PrimaryKeyConstraint("job_id", name=op.f("assessments_pkey")),
        sa.UniqueConstraint("name", name=op.f("assessments_name_key")),
    )
    op.create_table(
        "choices",
        sa.Column("job_id", sa.BigInteger(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("value", postgresql.JSON(astext_type=sa.Text()), nullable=False),
        sa.ForeignKeyConstraint(
            ["job_id"], ["studies.job_id"], name=op.f("choices_job_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("job_id", "name", name=op.f("choices_pkey")),
    )
    op.create_table(
        "corrections",
        sa.Column("survey_id", sa.BigInteger(), nullable=False),
        sa.Column("record_id", sa.Text(), nullable=False),
        sa.Column("source_id", sa.Text(collation="C"), nullable=True),
        sa.Column(
            "geom",
            Geometry(
                geometry_type="POINT",
                srid=4326,
                dimension=2,
                spatial_index=False,
                from_text="ST_GeomFromEWKT",
                name="geometry",
            ),
            nullable=True,
        ),
        sa.Column("whereabouts", sa.Text(), nullable=True),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.CheckConstraint("source_id IS NULL OR geom IS NOT NULL", name="building_has_a_place"),
        sa.ForeignKeyConstraint(
            ["survey_id"],
            ["surveys.id"],
            name=op.f("corrections_survey_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("survey_id", "record_id", name=op.f("corrections_pkey")),
    )
    op.create_table(
        "correlations",
        sa.Column("job_id", sa.BigInteger(), nullable=False),
        sa.Column("experiment", sa.Text(), nullable=False),
        sa.Column("part", sa.Text(), nullable=False),
        sa.Column("feature", sa.Text(), nullable=False),
        sa.Column("other", sa.Text(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("rows", sa.Integer(), nullable=False),
        sa.Column("spearman", sa.Double(), nullable=True),
        sa.CheckConstraint("spearman BETWEEN -1 AND 1", name="spearman_is_a_correlation"),
        sa.ForeignKeyConstraint(
            ["job_id"],
            ["studies.job_id"],
            name=op.f("correlations_job_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint(
            "job_id", "experiment", "part", "feature", "other", name=op.f("correlations_pkey")
        ),
    )
    op.create_table(
        "distributions",
        sa.Column("job_id", sa.BigInteger(), nullable=False),
        sa.Column("experiment", sa.Text(), nullable=False),
        sa.Column("part", sa.Text(), nullable=False),
        sa.Column("feature", sa.Text(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("rows", sa.Integer(), nullable=False),
        sa.Column("mean", sa.Double(), nullable=False),
        sa.Column("min", sa.Double(), nullable=False),
        sa.Column("p05", sa.Double(), nullable=False),
        sa.Column("p25", sa.Double(), nullable=False),
        sa.Column("p50", sa.Double(), nullable=False),
        sa.Column("p75", sa.Double(), nullable=False),
        sa.Column("p95", sa.Double(), nullable=False),
        sa.Column("max", sa.Double(), nullable=False),
        sa.CheckConstraint(
            "abs(mean) < 'Infinity' AND abs(min) < 'Infinity' AND abs(p05) < 'Infinity' AND abs(p25) < 'Infinity' AND abs(p50) < 'Infinity' AND abs(p75) < 'Infinity' AND abs(p95) < 'Infinity' AND abs(max) < 'Infinity'",
            name="numbers_are_finite",
        ),
        sa.ForeignKeyConstraint(
            ["job_id"],
            ["studies.job_id"],
            name=op.f("distributions_job_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint(
            "job_id", "experiment", "part", "feature", name=op.f("distributions_pkey")
        ),
    )
    op.create_table(
        "geocoder_answers",
        sa.Column("survey_id", sa.BigInteger(), nullable=False),
        sa.Column("server", sa.Text(), nullable=False),
        sa.Column("question", sa.Text(), nullable=False),
        sa.Column("houses", postgresql.JSONB(astext_type=sa.Text()), nullable=False),
        sa.Column("expires_at", sa.DateTime(timezone=True), nullable=True),
        sa.ForeignKeyConstraint(
            ["survey_id"],
            ["surveys.id"],
            name=op.f("geocoder_answers_survey_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint(
            "survey_id", "server", "question", name=op.f("geocoder_answers_pkey")
        ),
    )
    op.create_table(
        "held_out",
        sa.Column("model_id", sa.BigInteger(), nullable=False),
        sa.Column("scheme", sa.Text(), nullable=False),
        sa.Column("dataset_row", sa.Integer(), nullable=False),
        sa.Column("observed", sa.Double(), nullable=False),
        sa.Column("mean", sa.Double(), nullable=False),
        sa.Column("p05", sa.Double(), nullable=False),
        sa.Column("p50", sa.Double(), nullable=False),
        sa.Column("p95", sa.Double(), nullable=False),
        sa.Column("crps", sa.Double(), nullable=False),
        sa.Column("level", sa.Double(), nullable=False),
        sa.CheckConstraint(
            "abs(observed) < 'Infinity' AND abs(mean) < 'Infinity' AND abs(p05) < 'Infinity' AND abs(p50) < 'Infinity' AND abs(p95) < 'Infinity' AND abs(crps) < 'Infinity' AND abs(level) < 'Infinity'",
            name="numbers_are_finite",
        ),
        sa.ForeignKeyConstraint(
            ["model_id"], ["models.id"], name=op.f("held_out_model_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("model_id", "scheme", "dataset_row", name=op.f("held_out_pkey")),
    )
    op.create_table(
        "importance",
        sa.Column("job_id", sa.BigInteger(), nullable=False),
        sa.Column("experiment", sa.Text(), nullable=False),
        sa.Column("model", sa.Text(), nullable=False),
        sa.Column("trained_on", sa.Text(), nullable=False),
        sa.Column("feature", sa.Text(), nullable=False),
        sa.Column("repeat", sa.Integer(), nullable=False),
        sa.Column("method", sa.Text(), nullable=False),
        sa.Column("importance", sa.Double(), nullable=False),
        sa.CheckConstraint("abs(importance) < 'Infinity'", name="numbers_are_finite"),
        sa.CheckConstraint("method IN ('oob', 'permutation', 'alone')", name="method_is_known"),
        sa.ForeignKeyConstraint(
            ["job_id"], ["studies.job_id"], name=op.f("importance_job_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint(
            "job_id",
            "experiment",
            "model",
            "trained_on",
            "feature",
            "repeat",
            name=op.f("importance_pkey"),
        ),
    )
    op.create_table(
        "learning_curves",
        sa.Column("job_id", sa.BigInteger(), nullable=False),
        sa.Column("experiment", sa.Text(), nullable=False),
        sa.Column("model", sa.Text(), nullable=False),
        sa.Column("part", sa.Text(), nullable=False),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("buildings", sa.Integer(), nullable=False),
        sa.Column("repeat", sa.Integer(), nullable=False),
        sa.Column("mae", sa.Double(), nullable=False),
        sa.Column("mbe", sa.Double(), nullable=False),
        sa.Column("hit_rate", sa.Double(), nullable=False),
        sa.Column("interval_score", sa.Double(), nullable=False),
        sa.Column("crps", sa.Double(), nullable=False),
        sa.CheckConstraint(
            "abs(mae) < 'Infinity' AND abs(mbe) < 'Infinity' AND abs(hit_rate) < 'Infinity' AND abs(interval_score) < 'Infinity' AND abs(crps) < 'Infinity'",
            name="numbers_are_finite",
        ),
        sa.CheckConstraint("source IN ('local', 'recalibrated')", name="source_is_known"),
        sa.ForeignKeyConstraint(
            ["job_id"],
            ["studies.job_id"],
            name=op.f("learning_curves_job_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint(
            "job_id",
            "experiment",
            "model",
            "part",
            "source",
            "buildings",
            "repeat",
            name=op.f("learning_curves_pkey"),
        ),
    )
    op.create_table(
        "observations",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("survey_id", sa.BigInteger(), nullable=False),
        sa.Column("record_id", sa.Text(), nullable=False),
        sa.Column("event", sa.Text(), nullable=True),
        sa.Column("region", sa.Text(), nullable=True),
        sa.Column("flood_type", sa.Text(), nullable=True),
        sa.Column("depth_m", sa.Double(), nullable=True),
        sa.Column("depth_above_floor_m", sa.Double(), nullable=True),
        sa.Column("floor_height_m", sa.Double(), nullable=True),
        sa.Column("loss_ratio", sa.Double(), nullable=False),
        sa.Column("loss", sa.Double(), nullable=True),
        sa.Column("value", sa.Double(), nullable=True),
        sa.Column("derived", postgresql.ARRAY(sa.Text()), nullable=False),
        sa.Column("attributes", postgresql.JSONB(astext_type=sa.Text()), nullable=False),
        sa.Column(
            "geom",
            Geometry(
                geometry_type="POINT",
                srid=4326,
                dimension=2,
                spatial_index=False,
                from_text="ST_GeomFromEWKT",
                name="geometry",
            ),
            nullable=True,
        ),
        sa.Column("street", sa.Text(), nullable=True),
        sa.Column("house_number", sa.Text(), nullable=True),
        sa.Column("postcode", sa.Text(), nullable=True),
        sa.Column("city", sa.Text(), nullable=True),
        sa.Column("address", sa.Text(), nullable=True),
        sa.Column("private", postgresql.JSONB(astext_type=sa.Text()), nullable=False),
        sa.CheckConstraint(
            "abs(depth_m) < 'Infinity' AND abs(depth_above_floor_m) < 'Infinity' AND abs(floor_height_m) < 'Infinity' AND abs(loss) < 'Infinity' AND abs(value) < 'Infinity'",
            name="numbers_are_finite",
        ),
        sa.CheckConstraint(
            "coalesce(depth_m, depth_above_floor_m) IS NOT NULL", name="depth_is_known"
        ),
        sa.CheckConstraint("loss_ratio BETWEEN 0 AND 1", name="loss_is_a_ratio"),
        sa.ForeignKeyConstraint(
            ["survey_id"],
            ["surveys.id"],
            name=op.f("observations_survey_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("observations_pkey")),
        sa.UniqueConstraint(
            "survey_id", "record_id", name=op.f("observations_survey_id_record_id_key")
        ),
    )
    op.create_table(
        "overview_tiles",
        sa.Column("overview_id", sa.BigInteger(), nullable=False),
        sa.Column("z", sa.Integer(), nullable=False),
        sa.Column("x", sa.Integer(), nullable=False),
        sa.Column("y", sa.Integer(), nullable=False),
        sa.Column("columns", postgresql.ARRAY(sa.Integer()), nullable=False),
        sa.Column("rows", postgresql.ARRAY(sa.Integer()), nullable=False),
        sa.Column("buildings", postgresql.ARRAY(sa.Integer()), nullable=False),
        sa.Column("means", postgresql.ARRAY(sa.Double()), nullable=False),
        sa.ForeignKeyConstraint(
            ["overview_id"],
            ["overviews.id"],
            name=op.f("overview_tiles_overview_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("overview_id", "z", "x", "y", name=op.f("overview_tiles_pkey")),
    )
    op.create_table(
        "predictions",
        sa.Column("job_id", sa.BigInteger(), nullable=False),
        sa.Column("experiment", sa.Text(), nullable=False),
        sa.Column("model", sa.Text(), nullable=False),
        sa.Column("trained_on", sa.Text(), nullable=False),
        sa.Column("tested_on", sa.Text(), nullable=False),
        sa.Column("repeat", sa.Integer(), nullable=False),
        sa.Column("dataset_row", sa.Integer(), nullable=False),
        sa.Column("observed", sa.Double(), nullable=False),
        sa.Column("ratio_mean", sa.Double(), nullable=False),
        sa.Column("ratio_p05", sa.Double(), nullable=False),
        sa.Column("ratio_p50", sa.Double(), nullable=False),
        sa.Column("ratio_p95", sa.Double(), nullable=False),
        sa.CheckConstraint(
            "abs(observed) < 'Infinity' AND abs(ratio_mean) < 'Infinity' AND abs(ratio_p05) < 'Infinity' AND abs(ratio_p50) < 'Infinity' AND abs(ratio_p95) < 'Infinity'",
            name="numbers_are_finite",
        ),
        sa.CheckConstraint("ratio_p05 <= ratio_p95", name="interval_is_in_order"),
        sa.ForeignKeyConstraint(
            ["job_id"], ["studies.job_id"], name=op.f("predictions_job_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint(
            "job_id",
            "experiment",
            "model",
            "trained_on",
            "tested_on",
            "repeat",
            "dataset_row",
            name=op.f("predictions_pkey"),
        ),
    )
    op.create_table(
        "score_differences",
        sa.Column("job_id", sa.BigInteger(), nullable=False),
        sa.Column("experiment", sa.Text(), nullable=False),
        sa.Column("model", sa.Text(), nullable=False),
        sa.Column("baseline", sa.Text(), nullable=False),
        sa.Column("trained_on", sa.Text(), nullable=False),
        sa.Column("tested_on", sa.Text(), nullable=False),
        sa.Column("metric", sa.Text(), nullable=False),
        sa.Column("difference", sa.Double(), nullable=True),
        sa.Column("low", sa.Double(), nullable=True),
        sa.Column("high", sa.Double(), nullable=True),
        sa.Column("baseline_mean", sa.Double(), nullable=True),
        sa.Column("repeats", sa.BigInteger(), nullable=False),
        sa.Column("optimistic", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["job_id"],
            ["studies.job_id"],
            name=op.f("score_differences_job_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint(
            "job_id",
            "experiment",
            "model",
            "baseline",
            "trained_on",
            "tested_on",
            "metric",
            name=op.f("score_differences_pkey"),
        ),
    )
    op.create_table(
        "score_means",
        sa.Column("job_id", sa.BigInteger(), nullable=False),
        sa.Column("experiment", sa.Text(), nullable=False),
        sa.Column("model", sa.Text(), nullable=False),
        sa.Column("trained_on", sa.Text(), nullable=False),
        sa.Column("tested_on", sa.Text(), nullable=False),
        sa.Column("metric", sa.Text(), nullable=False),
        sa.Column("mean", sa.Double(), nullable=True),
        sa.Column("sd", sa.Double(), nullable=True),
        sa.Column("repeats", sa.BigInteger(), nullable=False),
        sa.Column("optimistic", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["job_id"], ["studies.job_id"], name=op.f("score_means_job_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint(
            "job_id",
            "experiment",
            "model",
            "trained_on",
            "tested_on",
            "metric",
            name=op.f("score_means_pkey"),
        ),
    )
    op.create_table(
        "scores",
        sa.Column("job_id", sa.BigInteger(), nullable=False),
        sa.Column("experiment", sa.Text(), nullable=False),
        sa.Column("model", sa.Text(), nullable=False),
        sa.Column("trained_on", sa.Text(), nullable=False),
        sa.Column("tested_on", sa.Text(), nullable=False),
        sa.Column("repeat", sa.Integer(), nullable=False),
        sa.Column("train_rows", sa.Integer(), nullable=False),
        sa.Column("test_rows", sa.Integer(), nullable=False),
        sa.Column("zero_medians", sa.Integer(), nullable=False),
        sa.Column("optimistic", sa.Boolean(), nullable=False),
        sa.Column("held_out", sa.Text(), nullable=True),
        sa.Column("features", postgresql.ARRAY(sa.Text()), nullable=True),
        sa.Column("mae", sa.Double(), nullable=False),
        sa.Column("mbe", sa.Double(), nullable=False),
        sa.Column("mse", sa.Double(), nullable=False),
        sa.Column("qr", sa.Double(), nullable=False),
        sa.Column("qr_relative", sa.Double(), nullable=True),
        sa.Column("hit_rate", sa.Double(), nullable=False),
        sa.Column("interval_score", sa.Double(), nullable=False),
        sa.Column("interval_score_relative", sa.Double(), nullable=True),
        sa.Column("crps", sa.Double(), nullable=False),
        sa.CheckConstraint(
            "abs(mae) < 'Infinity' AND abs(mbe) < 'Infinity' AND abs(mse) < 'Infinity' AND abs(qr) < 'Infinity' AND abs(qr_relative) < 'Infinity' AND abs(hit_rate) < 'Infinity' AND abs(interval_score) < 'Infinity' AND abs(interval_score_relative) < 'Infinity' AND abs(crps) < 'Infinity'",
            name="numbers_are_finite",
        ),
        sa.CheckConstraint("hit_rate BETWEEN 0 AND 1", name="hit_rate_is_a_share"),
        sa.ForeignKeyConstraint(
            ["job_id"], ["studies.job_id"], name=op.f("scores_job_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint(
            "job_id",
            "experiment",
            "model",
            "trained_on",
            "tested_on",
            "repeat",
            name=op.f("scores_pkey"),
        ),
    )
    op.create_table(
        "set_aside",
        sa.Column("survey_id", sa.BigInteger(), nullable=False),
        sa.Column("record_id", sa.Text(), nullable=False),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("source_row", sa.Integer(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.Column("cells", postgresql.JSONB(astext_type=sa.Text()), nullable=False),
        sa.ForeignKeyConstraint(
            ["survey_id"], ["surveys.id"], name=op.f("set_aside_survey_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("survey_id", "record_id", name=op.f("set_aside_pkey")),
    )
    op.create_table(
        "shifts",
        sa.Column("job_id", sa.BigInteger(), nullable=False),
        sa.Column("experiment", sa.Text(), nullable=False),
        sa.Column("trained_on", sa.Text(), nullable=False),
        sa.Column("tested_on", sa.Text(), nullable=False),
        sa.Column("feature", sa.Text(), nullable=False),
        sa.Column("distance", sa.Double(), nullable=False),
        sa.Column("outside", sa.Double(), nullable=False),
        sa.CheckConstraint(
            "abs(distance) < 'Infinity' AND abs(outside) < 'Infinity'", name="numbers_are_finite"
        ),
        sa.ForeignKeyConstraint(
            ["job_id"], ["studies.job_id"], name=op.f("shifts_job_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint(
            "job_id", "experiment", "trained_on", "tested_on", "feature", name=op.f("shifts_pkey")
        ),
    )
    op.create_table(
        "tiles",
        sa.Column("raster_id", sa.BigInteger(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("cells", sa.LargeBinary(), nullable=True),
        sa.ForeignKeyConstraint(
            ["raster_id"], ["rasters.id"], name=op.f("tiles_raster_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("raster_id", "number", name=op.f("tiles_pkey")),
    )
    op.create_table(
        "tuning",
        sa.Column("job_id", sa.BigInteger(), nullable=False),
        sa.Column("experiment", sa.Text(), nullable=False),
        sa.Column("model", sa.Text(), nullable=False),
        sa.Column("trained_on", sa.Text(), nullable=False),
        sa.Column("cell", sa.Integer(), nullable=False),
        sa.Column("repeat", sa.Integer(), nullable=False),
        sa.Column("trees", sa.Integer(), nullable=False),
        sa.Column("mtry", sa.Integer(), nullable=False),
        sa.Column("oob_mse", sa.Double(), nullable=False),
        sa.CheckConstraint("abs(oob_mse) < 'Infinity'", name="numbers_are_finite"),
        sa.ForeignKeyConstraint(
            ["job_id"], ["studies.job_id"], name=op.f("tuning_job_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint(
            "job_id",
            "experiment",
            "model",
            "trained_on",
            "cell",
            "repeat",
            name=op.f("tuning_pkey"),
        ),
    )
    op.create_table(
        "assessed_hazards",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("job_id", sa.BigInteger(), nullable=False),
        sa.Column("hazard_id", sa.BigInteger(), nullable=False),
        sa.Column("ead_weight", sa.Double(), nullable=True),
        sa.Column("buildings", sa.Integer(), nullable=True),
        sa.Column("wet", sa.Integer(), nullable=True),
        sa.Column("dry", sa.Integer(), nullable=True),
        sa.Column("no_data", sa.Integer(), nullable=True),
        sa.Column("partly_known", sa.Integer(), nullable=True),
        sa.Column("no_value", sa.Integer(), nullable=True),
        sa.Column("not_applicable", sa.Integer(), nullable=True),
        sa.Column("value_exposed", sa.Double(), nullable=True),
        sa.Column("loss", sa.Double(), nullable=True),
        sa.Column("loss_not_applicable", sa.Double(), nullable=True),
        sa.Column("loss_barely_wet", sa.Double(), nullable=True),
        sa.Column("loss_low", sa.Double(), nullable=True),
        sa.Column("loss_high", sa.Double(), nullable=True),
        sa.CheckConstraint(
            "abs(ead_weight) < 'Infinity' AND abs(value_exposed) < 'Infinity' AND abs(loss) < 'Infinity' AND abs(loss_not_applicable) < 'Infinity' AND abs(loss_barely_wet) < 'Infinity' AND abs(loss_low) < 'Infinity' AND abs(loss_high) < 'Infinity'",
            name="numbers_are_finite",
        ),
        sa.ForeignKeyConstraint(
            ["hazard_id"], ["hazards.id"], name=op.f("assessed_hazards_hazard_id_fkey")
        ),
        sa.ForeignKeyConstraint(
            ["job_id"],
            ["assessments.job_id"],
            name=op.f("assessed_hazards_job_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("assessed_hazards_pkey")),
        sa.UniqueConstraint(
            "job_id", "hazard_id", name=op.f("assessed_hazards_job_id_hazard_id_key")
        ),
    )
    op.create_table(
        "matches",
        sa.Column("observation_id", sa.BigInteger(), nullable=False),
        sa.Column("collection_id", sa.BigInteger(), nullable=True),
        sa.Column("source_id", sa.Text(collation="C"), nullable=True),
        sa.Column("method", sa.Text(), nullable=True),
        sa.Column("distance_m", sa.Double(), nullable=True),
        sa.Column("candidates", sa.Integer(), nullable=False),
        sa.Column("approximate", sa.Boolean(), server_default=sa.text("false"), nullable=False),
        sa.Column("doubt", sa.Text(), nullable=True),
        sa.Column("reason", sa.Text(), nullable=True),
        sa.Column("far_from_flood", sa.Boolean(), server_default=sa.text("false"), nullable=False),
        sa.Column(
            "geom",
            Geometry(
                geometry_type="POINT",
                srid=4326,
                dimension=2,
                spatial_index=False,
                from_text="ST_GeomFromEWKT",
                name="geometry",
            ),
            nullable=True,
        ),
        sa.CheckConstraint("abs(distance_m) < 'Infinity'", name="numbers_are_finite"),
        sa.CheckConstraint(
            "method IN ('position', 'address', 'geocoder', 'correction')", name="method_is_known"
        ),
        sa.CheckConstraint("(source_id IS NULL) <> (reason IS NULL)", name="building_or_reason"),
        sa.CheckConstraint(
            "doubt IS NULL OR source_id IS NOT NULL", name="doubt_is_about_a_building"
        ),
        sa.ForeignKeyConstraint(
            ["collection_id", "source_id"],
            ["buildings.collection_id", "buildings.source_id"],
            name=op.f("matches_collection_id_fkey"),
            match="FULL",
        ),
        sa.ForeignKeyConstraint(
            ["observation_id"],
            ["observations.id"],
            name=op.f("matches_observation_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("observation_id", name=op.f("matches_pkey")),
    )
    op.create_index(
        op.f("matches_collection_id_source_id_idx"),
        "matches",
        ["collection_id", "source_id"],
        unique=False,
    )
    op.create_table(
        "region_sums",
        sa.Column("assessed_id", sa.BigInteger(), nullable=False),
        sa.Column("region_id", sa.BigInteger(), nullable=False),
        sa.Column("buildings", sa.BigInteger(), nullable=False),
        sa.Column("wet", sa.BigInteger(), nullable=False),
        sa.Column("dry", sa.BigInteger(), nullable=False),
        sa.Column("no_data", sa.BigInteger(), nullable=False),
        sa.Column("loss_unknown", sa.BigInteger(), nullable=False),
        sa.Column("value_exposed", sa.Double(), nullable=False),
        sa.Column("loss", sa.Double(), nullable=True),
        sa.Column("loss_not_applicable", sa.Double(), nullable=True),
        sa.Column("variance", sa.Double(), nullable=False),
        sa.Column("ceiling", sa.Double(), nullable=True),
        sa.ForeignKeyConstraint(
            ["assessed_id"],
            ["assessed_hazards.id"],
            name=op.f("region_sums_assessed_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["region_id"],
            ["regions.id"],
            name=op.f("region_sums_region_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("assessed_id", "region_id", name=op.f("region_sums_pkey")),
    )
    op.create_index(op.f("region_sums_region_id_idx"), "region_sums", ["region_id"], unique=False)
