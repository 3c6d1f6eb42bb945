from dataclasses import fields

import psycopg
import pytest
from alembic import command

from floodloss import columns
from floodloss.db import connect
from floodloss.db.engine import alembic_config
from floodloss.db.tables import metadata
from floodloss.learning import scores
from floodloss.stack import postgres

PROMISED = {
    "buildings": "collection source_id residential area perimeter degr_comp pa_ratio shape_index "
    "frac_dim_ind rad_gyras lin_seg_ind bound_ratio geom",
    "observations": "survey record_id event region flood_type depth_m loss_ratio attributes "
    "source_id match_distance_m area bound_ratio",
    "attrition": "survey step kept dropped reason",
    "scores": "study experiment model trained_on tested_on metric mean sd repeats",
    "jobs": "id kind name status units_done units_total error",
}


def test_migrations_give_the_defined_tables(url, db):
    with alembic_config(url) as config:
        command.check(config)
    # Alembic does not compare CHECK constraints.
    defined = {
        (table.name, constraint.name)
        for table in metadata.tables.values()
        for constraint in table.constraints
        if hasattr(constraint, "sqltext")
    }
    found = db.execute(
        "SELECT conrelid::regclass::text AS t, conname FROM pg_constraint "
        "WHERE contype = 'c' AND connamespace = 'floodloss'::regnamespace"
    )
    assert {(row["t"], row["conname"]) for row in found} == defined


@pytest.mark.parametrize("view", PROMISED)
def test_report_views_have_the_promised_columns(sql, view):
    assert sql(f"SELECT {PROMISED[view].replace(' ', ', ')} FROM report.{view}") == []


def test_the_scores_table_has_every_metric():
    assert [*columns.METRICS, "zero_medians"] == [field.name for field in fields(scores.Scores)]


@pytest.mark.parametrize(
    "change", ["loss_ratio = 1.5", "loss_ratio = 'NaN'", "depth_m = 'NaN'", "depth_m = NULL"]
)
def test_constraints_refuse_impossible_observations(ok, write, db, change):
    ok("load", "survey", write("s.csv", "depth_m,loss_ratio\n1,0.5"), "--name", "s")
    with pytest.raises(psycopg.errors.CheckViolation):
        db.execute(f"UPDATE observations SET {change}")


def test_migrating_again_keeps_data_and_users_views(ok, write, db):
    ok("load", "survey", write("s.csv", "depth_m,loss_ratio\n1,0.5"), "--name", "s")
    db.execute("CREATE SCHEMA mine; CREATE VIEW mine.v AS SELECT * FROM report.observations")
    ok("migrate")
    assert db.execute("SELECT depth_m FROM mine.v").fetchall() == [{"depth_m": 1}]


def test_an_outside_database_of_another_version_waits_for_migrate(run, ok, db):
    db.execute("UPDATE installation SET fingerprint = 'other'")
    outcome = run("jobs", "list")
    assert outcome.code == 1
    assert "floodloss migrate" in outcome.err
    ok("migrate")
    assert ok("jobs", "list") == []


def test_a_database_from_a_newer_version_is_left_alone(run, db):
    db.execute("UPDATE floodloss_revision SET version_num = '9999'")
    assert "newer floodloss" in run("migrate").err


def test_an_owner_who_may_not_create_roles_brings_a_reader(server, run, ok, write, monkeypatch):
    server.execute("CREATE ROLE owner LOGIN PASSWORD 'a'; CREATE ROLE viewer LOGIN PASSWORD 'b'")
    server.execute("CREATE DATABASE theirs OWNER owner")
    with connect(postgres.url("theirs")) as db:
        db.execute("CREATE EXTENSION postgis SCHEMA public")
        address = f"/theirs?host={db.info.host}"
    monkeypatch.setenv("FLOODLOSS_DATABASE_URL", f"postgresql+psycopg://owner:a@{address}")
    ok("load", "survey", write("s.csv", "depth_m,loss_ratio\n1,0.5"), "--name", "s")
    assert "FLOODLOSS_READER_URL" in run("sql", "SELECT 1").err

    monkeypatch.setenv("FLOODLOSS_READER_URL", f"postgresql://viewer:b@{address}")
    ok("migrate")
    ok("dataset", "create", "d", "--survey", "s")
    assert ok("sql", "SELECT current_user, depth_m FROM datasets.d") == [
        {"current_user": "viewer", "depth_m": 1}
    ]

    monkeypatch.setenv("FLOODLOSS_READER_URL", f"postgresql://owner:a@{address}")
    assert "private tables" in run("sql", "SELECT 1").err
