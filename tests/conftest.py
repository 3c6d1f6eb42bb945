"""Real PostGIS and Redis, run by the product's own local stack, and a database for each test."""

import functools
import itertools
import json
import os
import subprocess
import sys
from pathlib import Path

import psycopg
import pytest
import typer.main
from support import Outcome

from floodloss import cli
from floodloss.db import connect, schema
from floodloss.stack import postgres, services
from floodloss.stack.process import wait_until

_numbers = itertools.count()

# Typer builds every command anew on each call, which takes longer than most commands do.
typer.main.get_command = functools.cache(typer.main.get_command)


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("CI") and reporter.stats.get("skipped"):
        reporter.write_line("\nIn CI, no test may be skipped.")
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture(scope="session")
def data():
    """The folder of real public files, which are not part of the project."""
    if not (folder := os.environ.get("FLOODLOSS_TEST_DATA")):
        pytest.skip("needs real data: set FLOODLOSS_TEST_DATA (see docs/development.md)")
    return Path(folder).resolve(strict=True)


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """A connection to the test run's PostgreSQL, whose database `floodloss` is the template."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FLOODLOSS_HOME", str(tmp_path_factory.mktemp("home")))
        for name in ("DATABASE_URL", "BROKER_URL", "READER_URL"):
            patch.delenv(f"FLOODLOSS_{name}", raising=False)
        try:
            schema.migrate(services.database_url())
            patch.setenv("FLOODLOSS_BROKER_URL", services.broker_url())
            with psycopg.connect(postgres.url("postgres"), autocommit=True) as connection:
                yield connection
        finally:
            services.stop()


@pytest.fixture
def url(server, monkeypatch):
    name = f"test_{next(_numbers)}"
    server.execute(f"CREATE DATABASE {name} TEMPLATE floodloss")
    monkeypatch.setenv("FLOODLOSS_DATABASE_URL", postgres.url(name))
    yield postgres.url(name)
    server.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def db(url):
    with connect(url) as connection:
        yield connection


@pytest.fixture
def run(url, capsys, monkeypatch):
    """Run a command as a user would, in this process."""

    def run(*words):
        monkeypatch.setattr(sys, "argv", ["floodloss", *map(str, words)])
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            cli.main()
        return Outcome(stop.value.code, *capsys.readouterr())

    return run


@pytest.fixture
def ok(run):
    """Run a command that must succeed, and return its JSON."""

    def ok(*words):
        outcome = run(*words, "--json")
        assert outcome.code == 0, outcome.err
        return json.loads(outcome.out)

    return ok


@pytest.fixture
def refused(run):
    """Run a command that must be refused as bad input, and return its message."""

    def refused(*words):
        outcome = run(*words)
        assert (outcome.code, outcome.out) == (2, ""), outcome
        return outcome.err

    return refused


@pytest.fixture
def sql(ok):
    return lambda query: ok("sql", query)


@pytest.fixture
def write(tmp_path):
    def write(name, content, encoding="utf-8"):
        path = tmp_path / name
        path.write_bytes(content.encode(encoding))
        return path

    return write


@pytest.fixture
def start_worker(db):
    """Start a real `floodloss worker`, which the end of the test stops."""
    started = []

    def start(cores=2):
        command = [sys.executable, "-m", "floodloss", "worker", "--cores", str(cores)]
        started.append(worker := subprocess.Popen(command, stdout=subprocess.DEVNULL))
        assert wait_until(lambda: worker.pid in [w["pid"] for w in db.rows("workers.list")], 60)
        return worker

    yield start
    for worker in started:
        worker.terminate()
        worker.wait(60)
