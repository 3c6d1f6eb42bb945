import socket
import subprocess
import sys

import psycopg
import pytest

from floodloss.stack import postgres

SURVEY = "street,depth_m,loss_ratio\nSecret Lane,1,0.5"


def test_a_person_reads_the_reports_and_later_datasets_and_nothing_else(ok, write):
    login = ok("login", "create", "anna")
    ok("load", "survey", write("s.csv", SURVEY), "--name", "s")
    ok("dataset", "create", "d", "--survey", "s")
    with psycopg.connect(login["url"], autocommit=True) as anna:
        assert anna.execute("SELECT depth_m FROM report.observations").fetchall() == [(1,)]
        assert anna.execute("SELECT depth_m FROM datasets.d").fetchall() == [(1,)]
        anna.execute("SET default_transaction_read_only = off")
        for statement in (
            "SELECT street FROM floodloss.observations",
            "TABLE floodloss.tokens",
            "DELETE FROM datasets.d",
            "DELETE FROM report.jobs",
            "CREATE TABLE public.t ()",
            "CREATE TEMP TABLE t ()",
            "SET ROLE admin",
        ):
            with pytest.raises(psycopg.errors.InsufficientPrivilege):
                anna.execute(statement)

        assert [row["name"] for row in ok("login", "list")] == ["anna"]
        ok("login", "delete", "anna")
        with pytest.raises(psycopg.errors.InsufficientPrivilege):
            anna.execute("TABLE report.observations")
    with pytest.raises(psycopg.OperationalError):
        psycopg.connect(login["url"])


def test_a_login_gets_a_new_password_and_new_views(ok, refused, db):
    old = ok("login", "create", "ben")
    assert "--replace" in refused("login", "create", "ben")
    new = ok("login", "create", "ben", "--replace")
    db.execute("CREATE VIEW report.newer AS SELECT 1 AS n")
    ok("migrate")
    with pytest.raises(psycopg.OperationalError):
        psycopg.connect(old["url"])
    with psycopg.connect(new["url"]) as ben:
        assert ben.execute("TABLE report.newer").fetchall() == [(1,)]


@pytest.mark.parametrize("name", ["admin", "public", "pg_monitor", 'a"; --', "Anna"])
def test_other_users_and_odd_names_are_refused(refused, ok, name):
    refused("login", "create", name, "--replace")
    refused("login", "delete", name)
    assert ok("login", "list") == []


def test_the_local_database_opens_on_a_port_to_those_with_a_password(ok, refused, monkeypatch):
    login = ok("login", "create", "cleo")
    assert "local database" in refused("login", "listen")
    monkeypatch.delenv("FLOODLOSS_DATABASE_URL")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "floodloss", "login", "listen", "--port", str(port)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as relay:
        try:
            assert str(port) in relay.stdout.readline()
            with psycopg.connect(login["url"], host="127.0.0.1", port=port) as cleo:
                assert cleo.execute("SELECT count(*) FROM report.jobs").fetchall() == [(0,)]
            with pytest.raises(psycopg.OperationalError, match="password"):
                psycopg.connect(postgres.url(), host="127.0.0.1", port=port, password="wrong")
        finally:
            relay.terminate()
