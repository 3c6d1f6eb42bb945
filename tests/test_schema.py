import json
import re
import shutil
from dataclasses import fields

import psycopg
import pytest
from alembic import command
from alembic.script import ScriptDirectory
from support import ROOT

from floodloss import columns
from floodloss.db import connect, schema
from floodloss.db.engine import alembic_config
from floodloss.db.queries import definitions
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


@pytest.fixture
def later_version(monkeypatch, tmp_path):
    """floodloss with one more migration, and these changes to its views."""

    def install(*scripts):
        folder = shutil.copytree(ROOT / "migrations", tmp_path / "migrations", dirs_exist_ok=True)
        head = ScriptDirectory(folder).get_current_head()
        (folder / "versions/later.py").write_text(
            f"from alembic import op\nrevision, down_revision = 'later', {head!r}\n"
            "def upgrade(): op.execute('ALTER TABLE observations ADD mud_m float8')"
        )
        later = ScriptDirectory(folder)
        monkeypatch.setattr(ScriptDirectory, "from_config", lambda _: later)
        monkeypatch.setattr(schema, "definitions", lambda: [*definitions(), *scripts])
        monkeypatch.setattr(schema, "fingerprint", lambda: "50.0.0+0")

    return install


def test_an_upgrade_keeps_data_and_users_views(ok, write, db, later_version):
    ok("load", "survey", write("s.csv", "depth_m,loss_ratio\n1,0.5"), "--name", "s")
    db.execute("CREATE SCHEMA mine; CREATE VIEW mine.v AS SELECT * FROM report.observations")
    later_version("CREATE VIEW report.mud AS SELECT depth_m, mud_m FROM floodloss.observations")
    ok("migrate")
    assert db.execute("SELECT depth_m FROM mine.v").fetchall() == [{"depth_m": 1}]
    assert ok("sql", "SELECT * FROM report.mud") == [{"depth_m": 1, "mud_m": None}]


def test_an_upgrade_that_fails_changes_nothing(run, db, later_version):
    before = schema.installed(db)
    db.execute("CREATE SCHEMA mine; CREATE VIEW mine.v AS SELECT * FROM report.jobs")
    later_version("DROP VIEW report.jobs")
    assert "depend on it" in run("migrate").err
    assert schema.installed(db) == before
    assert not db.execute("SELECT FROM pg_attribute WHERE attname = 'mud_m'").rowcount


def test_no_script_drops_with_cascade():
    scripts = [
        *definitions(),
        *(file.read_text() for file in ROOT.glob("migrations/versions/*.py")),
    ]
    assert not re.search(r"\bDROP\b[^;\n]*\bCASCADE\b", "\n".join(scripts), re.IGNORECASE)


def test_an_outside_database_of_another_version_waits_for_migrate(run, ok, db):
    db.execute("UPDATE installation SET fingerprint = '0.0.1+0'")
    for command_line in (["jobs", "list"], ["worker"], ["serve"]):
        outcome = run(*command_line)
        assert outcome.code == 1
        assert re.search(r"floodloss 0\.0\.1.*floodloss migrate", outcome.err)
    ok("migrate")
    assert ok("jobs", "list") == []


@pytest.mark.parametrize(
    "change",
    ["floodloss_revision SET version_num = '9999'", "installation SET fingerprint = '9.0.0'"],
)
def test_a_database_from_a_newer_version_is_left_alone(run, db, change):
    db.execute(f"UPDATE {change}")
    assert "newer floodloss" in run("migrate").err


def test_doctor_names_what_an_administrator_must_do(server, run, ok, monkeypatch):
    def complaints():
        checks = json.loads(run("doctor", "--json").out)["checks"]
        return {check["check"]: check["detail"] for check in checks if not check["ok"]}

    server.execute("CREATE ROLE guest LOGIN PASSWORD 'a'")
    server.execute("CREATE DATABASE shared")
    with connect(postgres.url("shared")) as admin:
        admin.execute("REVOKE TEMPORARY ON DATABASE shared FROM PUBLIC")
        address = f"postgresql://guest:a@/shared?host={admin.info.host}"
        monkeypatch.setenv("FLOODLOSS_DATABASE_URL", address)
        found = complaints()
        assert "CREATEROLE" in found["read-only login"]
        assert found["requirements"] in run("migrate").err
        admin.execute(found["requirements"].partition("in this database:")[2])
        admin.execute("ALTER ROLE guest CREATEROLE")
        ok("migrate")
        assert complaints().keys() == {"workers"}

        # The schema floodloss comes first in the search path.
        admin.execute(
            "CREATE FUNCTION floodloss.postgis_geos_version() RETURNS text RETURN '3.11.1'"
        )
        assert "GEOS 3.11.1" in complaints()["requirements"]
        assert "GEOS 3.12 or newer" in run("migrate").err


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


def test_somebody_elses_schema_is_not_taken_over(server, run, monkeypatch):
    server.execute("CREATE DATABASE occupied")
    with connect(postgres.url("occupied")) as db:
        db.execute("CREATE SCHEMA report; CREATE TABLE report.salaries (amount integer)")
        monkeypatch.setenv("FLOODLOSS_DATABASE_URL", postgres.url("occupied"))
        assert "already has a schema 'report'" in run("migrate").err
        assert db.execute("SELECT to_regnamespace('floodloss') AS ours").fetchone()["ours"] is None
