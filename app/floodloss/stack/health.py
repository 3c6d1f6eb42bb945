"""Looking at the services without starting any."""

import shutil
import socket
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

import psycopg

from floodloss.db import Database, connect, reader, requirements, schema
from floodloss.errors import Failure
from floodloss.jobs import messages
from floodloss.settings import home, setting
from floodloss.stack import broker, folders, postgres, services

MIN_FREE_BYTES = 1 << 30


def status() -> dict[str, Any]:
    workers: list[dict[str, Any]] = []
    database_up = False
    with suppress(psycopg.OperationalError), _connect() as db:
        database_up = True
        if schema.installed(db) == schema.fingerprint():
            workers = db.rows("workers.list")
    return {
        "home": str(home()),
        "url": services.server_url(),
        "database": {
            "running": database_up,
            "local": services.is_local(),
            "pid": postgres.PROCESS.pid(),
        },
        "broker": {
            "running": messages.reachable(_broker_url()),
            "local": setting("BROKER_URL") is None,
            "pid": broker.PROCESS.pid(),
        },
        "server": {"running": services.SERVER.alive(), "pid": services.SERVER.pid()},
        "workers": workers,
    }


def worker_here() -> dict[str, Any]:
    """A live worker of this machine or container."""
    with _migrated() as db:
        for worker in db.rows("workers.list"):
            if worker["host"] == socket.gethostname():
                return worker
    raise Failure("No worker is running on this host.")


def doctor() -> Iterator[dict[str, Any]]:
    """Each check's outcome. One that fails says what to try."""
    checks: dict[str, Callable[[], str]] = {
        "disk": _disk,
        "database": _database,
        "requirements": _requirements,
        "schema": _schema,
        "read-only login": _reader,
        "broker": _broker,
        "workers": _workers,
    }
    for name, check in checks.items():
        try:
            yield {"check": name, "ok": True, "detail": check()}
        except (Failure, psycopg.Error, OSError) as error:
            yield {"check": name, "ok": False, "detail": " ".join(str(error).split())}


def _connect() -> Database:
    return connect(setting("DATABASE_URL") or postgres.url())


def _broker_url() -> str:
    return setting("BROKER_URL") or broker.url()


def _disk() -> str:
    free = shutil.disk_usage(folders.private("run")).free
    if free < MIN_FREE_BYTES:
        raise Failure(f"Under 1 GB is free in {home()}. Make room, or move FLOODLOSS_HOME.")
    return f"{free / 1e9:.0f} GB free in {home()}"


def _reachable() -> Database:
    try:
        return _connect()
    except psycopg.OperationalError as error:
        if services.is_local():
            raise Failure("The database is not running. Run `floodloss up`.") from error
        raise Failure(f"Check FLOODLOSS_DATABASE_URL: {error}") from error


def _migrated() -> Database:
    db = _reachable()
    try:
        schema.require_current(db)
    except Failure:
        db.close()
        raise
    return db


def _database() -> str:
    with _reachable() as db:
        return f"PostgreSQL {db.info.parameter_status('server_version')}"


def _requirements() -> str:
    with _reachable() as db:
        requirements.check(db)
        if any(row["name"] == "postgis" for row in db.rows("schema.missing_extensions")):
            return "the login's privileges will do; GEOS is checked once PostGIS is created"
    return "the extensions, GEOS and the login's privileges will do"


def _schema() -> str:
    with _migrated() as db:
        return f"up to date, on GEOS {db.one('schema.geos')['version']}"


def _reader() -> str:
    with _reachable() as db:
        if not (setting("READER_URL") or db.one("logins.privileges")["may_create_roles"]):
            raise Failure(
                "This login may not create the read-only one. Have an administrator give it "
                "CREATEROLE, or make a second login and set FLOODLOSS_READER_URL to it. Then run "
                "`floodloss migrate`."
            )
    with _migrated() as db, reader.read(db, "SELECT count(*) FROM report.jobs") as result:
        next(result.rows())
    return "reads the reports, and no private table"


def _broker() -> str:
    if not messages.reachable(_broker_url()):
        advice = "Check FLOODLOSS_BROKER_URL" if setting("BROKER_URL") else "Run `floodloss up`"
        raise Failure(f"Redis does not answer. {advice}.")
    return "Redis answers"


def _workers() -> str:
    with _migrated() as db:
        workers = db.rows("workers.list")
    if not workers:
        raise Failure("No worker is running. Run `floodloss up`, or `floodloss worker`.")
    return f"{len(workers)} running, on {sum(worker['slots'] for worker in workers)} cores"
