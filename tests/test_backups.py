"""Backups, and the files of every release, which tests/make_fixtures.py wrote."""

import json
import os
import stat

import pandas as pd
import psycopg
import pytest
from psycopg.conninfo import make_conninfo
from psycopg.sql import SQL, Identifier
from support import ROOT

from floodloss import __version__
from floodloss.db import connect
from floodloss.stack import postgres, programs

RELEASES = sorted((ROOT / "tests/fixtures").iterdir())
BACKUP = ROOT / "tests/fixtures" / __version__ / "synthetic.backup"


@pytest.fixture(autouse=True)
def client_programs(server, monkeypatch):
    monkeypatch.setenv("PATH", str(programs.prefix() / "bin"), prepend=os.pathsep)


@pytest.fixture
def predicts_as_recorded(ok, tmp_path):
    def check(model, release):
        ok("predict", model, release / "homes.csv", "-o", tmp_path / "now.csv")
        then, now = pd.read_csv(release / "predictions.csv"), pd.read_csv(tmp_path / "now.csv")
        pd.testing.assert_frame_equal(now[then.columns], then, rtol=1e-12, atol=0)

    return check


def contents(db):
    """Every row of every table, but for what names the server's own read-only login."""
    tables = db.execute(
        "SELECT schemaname, tablename FROM pg_tables WHERE tablename <> 'installation' "
        "AND schemaname NOT IN ('public', 'pg_catalog', 'information_schema')"
    )
    rows = SQL("SELECT it::text FROM {} AS it ORDER BY 1")
    return {
        name: db.execute(rows.format(Identifier(*name))).fetchall()
        for name in (tuple(table.values()) for table in tables.fetchall())
    }


@pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)
def test_the_files_of_each_release_open(release, ok, sql, db, predicts_as_recorded):
    ok("models", "import", release / "synthetic.model", "--name", "imported")
    predicts_as_recorded("imported", release)

    ok("restore", release / "synthetic.backup", "--replace")
    predicts_as_recorded("synthetic", release)
    for query, rows in json.loads((release / "answers.json").read_text()).items():
        assert rows
        assert sql(query) == [pytest.approx(row) for row in rows]
    assert db.execute('SELECT * FROM "Our work".deep').rowcount


def test_all_goes_round_to_an_owner_who_is_no_superuser(ok, sql, db, server, tmp_path, monkeypatch):
    login = ok("login", "create", "made_before_the_restore")
    ok("token", "link", "--url", "http://127.0.0.1:8000")  # As `up` makes one. It is not data.
    ok("restore", BACKUP)
    with psycopg.connect(login["url"]) as person:
        assert person.execute("SELECT count(*) FROM datasets.synthetic").fetchone() == (40,)
    ok("login", "delete", login["user"])
    ok("token", "create", "--role", "reader")
    db.execute("CREATE TABLE public.foreign_things (n integer)")
    file = tmp_path / "all.backup"
    assert ok("backup", file)["left_out"] == ["public"]
    assert stat.S_IMODE(file.stat().st_mode) == 0o600

    server.execute("CREATE ROLE heir LOGIN CREATEROLE PASSWORD 'p@ss word'")
    server.execute("CREATE DATABASE inherited")
    with connect(postgres.url("inherited")) as other:
        other.execute("CREATE EXTENSION postgis SCHEMA public")
        other.execute("GRANT CREATE ON DATABASE inherited TO heir")
        address = f"postgresql://heir:p%40ss%20word@/inherited?host={db.info.host}"
        monkeypatch.setenv("FLOODLOSS_DATABASE_URL", address)
        ok("restore", file)
        assert contents(other) == contents(db)
    assert sql("SELECT count(*) FROM datasets.synthetic") == [{"count": 40}]
    assert "Our work" in ok("backup", file, "--replace")["schemas"]


def test_nothing_is_overwritten_unasked_or_by_half(ok, run, refused, write, db, tmp_path):
    ok("load", "survey", write("s.csv", "depth_m,loss_ratio\n1,0.5"), "--name", "precious")
    before, whole = contents(db), BACKUP.read_bytes()
    assert "--replace" in refused("restore", BACKUP)
    assert "--replace" in refused("backup", tmp_path / "s.csv")
    assert "not a sound backup" in refused("restore", tmp_path / "s.csv", "--replace")

    (cut := tmp_path / "cut.backup").write_bytes(whole[:-200])
    assert "changed nothing" in run("restore", cut, "--replace").err

    db.execute("CREATE VIEW public.mine AS SELECT * FROM report.jobs")
    assert "would be lost: mine." in run("restore", BACKUP, "--replace").err
    db.execute("DROP VIEW public.mine")

    db.run("workers.beat", host="far", pid=1, slots=1, version=__version__, lease_s=60)
    assert "They run on far" in run("restore", BACKUP, "--replace").err
    db.execute("DELETE FROM workers")

    db.execute("UPDATE installation SET fingerprint = '99.0.0+0'")
    ok("backup", newer := tmp_path / "newer.backup")
    assert "newer floodloss" in run("restore", newer, "--replace").err
    assert contents(db) == before


def test_a_missing_or_old_pg_dump_is_named(run, write, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "pg_dump is not on the PATH" in run("backup", tmp_path / "b").err
    write("pg_dump", "#!/bin/sh\necho 'pg_dump (PostgreSQL) 15.4 (Debian 15.4-1)'").chmod(0o755)
    assert "PostgreSQL 15, too old" in run("backup", tmp_path / "b").err
    assert not (tmp_path / "b").exists()


@pytest.mark.parametrize(
    "mine",
    [
        "CREATE VIEW report.mine AS SELECT 1",
        "CREATE MATERIALIZED VIEW report.mine AS SELECT 1",
        'CREATE SCHEMA "Our work"; CREATE FUNCTION "Our work".mine() RETURNS integer RETURN 1',
    ],
)
def test_a_view_or_function_of_ones_own_is_not_overwritten_unasked(refused, db, mine):
    db.execute(mine)
    assert "--replace" in refused("restore", BACKUP)


def test_an_extension_is_not_dropped_with_its_schema(run, db):
    db.execute('CREATE SCHEMA "Our work"; CREATE EXTENSION pg_trgm SCHEMA "Our work"')
    assert "would be lost: the extension pg_trgm." in run("restore", BACKUP, "--replace").err


def test_a_view_on_what_no_backup_holds_does_not_lock_the_data_in(
    ok, run, db, server, tmp_path, monkeypatch
):
    ok("restore", BACKUP)
    db.execute("CREATE TABLE public.budget (n integer)")
    db.execute('CREATE VIEW "Our work".costs AS SELECT n, id FROM public.budget, report.jobs')
    ok("backup", file := tmp_path / "all.backup")

    server.execute("CREATE DATABASE after_the_fire")
    monkeypatch.setenv("FLOODLOSS_DATABASE_URL", url := postgres.url("after_the_fire"))
    complaint = run("restore", file).err
    assert "public.budget" in complaint
    assert "--only-floodloss" in complaint
    assert "Our work" not in ok("restore", file, "--only-floodloss")["schemas"]
    with connect(url) as other:
        assert contents(other) == contents(db)
    assert ok("sql", "SELECT count(*) FROM datasets.synthetic") == [{"count": 40}]


def test_a_restore_that_ends_before_its_migration_asks_for_it(ok, run, sql, db, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("FLOODLOSS_READER_URL", "postgresql://no_such_login@/unused")
        assert "The backup is in place" in run("restore", BACKUP).err
    assert "Run `floodloss migrate`" in run("sql", "TABLE datasets.synthetic").err
    ok("migrate")
    assert sql("SELECT count(*) FROM datasets.synthetic") == [{"count": 40}]


def test_no_secret_becomes_a_programs_argument(ok, refused, write, url, tmp_path, monkeypatch):
    monkeypatch.setenv("FLOODLOSS_DATABASE_URL", make_conninfo(url, sslpassword="hush"))
    for words in (("backup", tmp_path / "b"), ("restore", BACKUP)):
        message = refused(*words)
        assert "sslpassword" in message
        assert "hush" not in message
    monkeypatch.setenv("PGSERVICEFILE", str(write("services", "[mine]\nsslpassword=hush\n")))
    monkeypatch.setenv("FLOODLOSS_DATABASE_URL", make_conninfo(url, service="mine"))
    ok("backup", tmp_path / "b")
