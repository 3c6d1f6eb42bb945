"""Starting what a command needs, and stopping it all.

A service whose URL is set is somebody else's: it is used, and never installed, started or stopped.
"""

import hashlib
import os
import shutil
import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from filelock import FileLock

from floodloss import __version__
from floodloss.db import Database, Row, backups, connect, schema
from floodloss.errors import Failure
from floodloss.settings import setting
from floodloss.stack import broker, folders, postgres
from floodloss.stack.process import Process, wait_until
from floodloss.stack.programs import program

WORKER = Process("worker")
SERVER = Process("server")
PROCESSES = (postgres.PROCESS, broker.PROCESS, WORKER, SERVER)


def is_local() -> bool:
    return setting("DATABASE_URL") is None


def database_url() -> str:
    """The URL of a running database, whatever the state of its schema."""
    if url := setting("DATABASE_URL"):
        return url
    _ensure(postgres.PROCESS, postgres.answers, postgres.start)
    return postgres.url()


def open_database() -> Database:
    """Connect to a database with this version's schema, setting up an empty or local one."""
    db = connect(database_url())
    try:
        if (found := schema.installed(db)) != schema.fingerprint():
            if found and not is_local():
                schema.require_current(db)
            migrate()
    except BaseException:
        db.close()
        raise
    return db


def migrate() -> None:
    """The local stack first backs up a database of an earlier version."""
    url = database_url()
    if not is_local():
        schema.migrate(url)
        return
    with _stack_lock(), connect(url) as db:
        if (found := schema.installed(db)) not in (None, schema.fingerprint()):
            schema.refuse_newer(found, "this database")
            WORKER.stop()
            file = folders.private("backups") / f"before-upgrade-from-{found}.backup"
            print(f"Upgrading the database, after a backup to {file}", file=sys.stderr)
            if left_out := backups.write(url, file, postgres_program, replace=True)["left_out"]:
                print(f"These schemas are not in it: {', '.join(left_out)}.", file=sys.stderr)
        schema.migrate(url)


def restore(file: Path, replace: bool, only_ours: bool = False) -> Row:
    """The local worker is stopped meanwhile. Anybody else's makes it fail."""
    url, had_worker = database_url(), WORKER.alive()
    try:
        with _stack_lock():
            return backups.restore(url, file, postgres_program, replace, only_ours, WORKER.stop)
    finally:
        with connect(url) as db:
            if had_worker and schema.installed(db) == schema.fingerprint():
                start_worker(db)


def postgres_program(name: str) -> str:
    """The local stack's own, or for an outside database the one on the PATH."""
    if found := program(name) if is_local() else shutil.which(name):
        return found
    raise Failure(f"{name} is not on the PATH. Install PostgreSQL's client programs.")


def broker_url() -> str:
    if url := setting("BROKER_URL"):
        return url
    _ensure(broker.PROCESS, broker.answers, broker.start)
    return broker.url()


def urls() -> dict[str, str]:
    """The environment that lets another process find both services."""
    return {"FLOODLOSS_DATABASE_URL": database_url(), "FLOODLOSS_BROKER_URL": broker_url()}


def start_worker(db: Database) -> None:
    def registered() -> bool:
        return any(worker["pid"] == WORKER.pid() for worker in db.rows("workers.list"))

    _ensure_own(WORKER, lambda: (["worker"], {}), registered)


def start_server() -> None:
    def command() -> tuple[list[str], dict[str, Any]]:
        port = _free_port(SERVER.notes().get("port", 0))
        return ["serve", "--port", str(port)], {"port": port}

    def listening() -> bool:
        with socket.socket() as client:
            return client.connect_ex(("127.0.0.1", SERVER.notes()["port"])) == 0

    _ensure_own(SERVER, command, listening)


def server_url() -> str | None:
    port = SERVER.notes().get("port")
    return f"http://127.0.0.1:{port}" if port and SERVER.alive() else None


def stop() -> None:
    with _stack_lock():
        for process in reversed(PROCESSES):
            process.stop()
        shutil.rmtree(folders.sockets("broker").parent, ignore_errors=True)


def _stack_lock() -> FileLock:
    return FileLock(folders.private("run") / "stack.lock")


def _ensure(process: Process, healthy: Callable[[], bool], start: Callable[[], None]) -> None:
    if healthy():
        return
    with _stack_lock():
        # A live process that does not answer may be recovering from a crash: give it time.
        wait_until(lambda: not process.alive() or healthy(), 20)
        if not healthy():
            process.stop()
            start()


def _ensure_own(
    process: Process,
    command: Callable[[], tuple[list[str], dict[str, Any]]],
    ready: Callable[[], bool],
) -> None:
    """Keep a `floodloss` subcommand running, with this version's code and these URLs."""
    variables = urls()
    identity = (__version__, schema.fingerprint(), variables, setting("READER_URL"))
    stamp = hashlib.sha256(repr(identity).encode()).hexdigest()
    with _stack_lock():
        if process.alive() and process.notes().get("stamp") == stamp:
            return
        process.stop()
        arguments, notes = command()
        process.start(
            [sys.executable, "-m", "floodloss", *arguments],
            ready,
            notes | {"stamp": stamp},
            cwd=folders.private("run"),
            env=os.environ | variables,
        )


def _free_port(preferred: int) -> int:
    """The port used last time if it is still free, so that bookmarks keep working."""
    with suppress(OSError), socket.create_server(("127.0.0.1", preferred)) as probe:
        return int(probe.getsockname()[1])
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])
