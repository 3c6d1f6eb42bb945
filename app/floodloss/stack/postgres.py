"""The local PostgreSQL server."""

import os
import pwd
import secrets
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

import psycopg
from filelock import FileLock

from floodloss.db.queries import query
from floodloss.errors import Failure
from floodloss.settings import cores, home
from floodloss.stack import folders
from floodloss.stack.process import Process
from floodloss.stack.programs import program

PROCESS = Process("database", stop_signal=signal.SIGINT)  # SIGTERM would wait for clients.


def url(database: str = "floodloss") -> str:
    sockets = folders.sockets("database")
    return f"postgresql://admin:{_password()}@/{database}?host={sockets}&port=5432"


def _password() -> str:
    """Made once, by whichever command comes first."""
    file = folders.private("secrets") / "database"
    with FileLock(file.with_suffix(".guard")):
        if not file.exists():
            file.write_text(secrets.token_hex(24))
        return file.read_text()


def answers(database: str = "floodloss") -> bool:
    folders.make_sockets("database")
    try:
        psycopg.connect(url(database), connect_timeout=10).close()
    except psycopg.OperationalError:
        return False
    return True


def start() -> None:
    data = home() / "database"
    sockets = folders.make_sockets("database")
    _hand_over(sockets)
    if not data.exists():
        _create(data, sockets)
    # No server of ours runs now, but the process id in these files may have been reused.
    for stale in (data / "postmaster.pid", *sockets.glob("*.lock")):
        stale.unlink(missing_ok=True)
    settings = {
        "listen_addresses": "",
        "unix_socket_directories": sockets,
        "port": 5432,
        "shared_buffers": "256MB",
        "work_mem": "32MB",
        "maintenance_work_mem": "128MB",
        "max_wal_size": "4GB",
        "max_connections": 100 + 2 * cores(),
        "max_worker_processes": 8 + cores(),
        "max_parallel_workers": cores(),
        "max_parallel_workers_per_gather": cores(),
        "random_page_cost": 1.1,
        # Containers give /dev/shm too little room for parallel queries.
        "dynamic_shared_memory_type": "mmap",
        # Failed statements and rows may hold survey addresses.
        "log_min_error_statement": "panic",
        "log_error_verbosity": "terse",
    }
    command = [program("postgres"), "-D", _as_seen_inside(data)]
    command += [f"--{name}={value}" for name, value in settings.items()]
    PROCESS.start(command, lambda: answers("postgres"), **_launch_options(data))
    with psycopg.connect(url("postgres"), autocommit=True) as server:
        if not server.execute(query("schema.local_database")).rowcount:
            server.execute(query("schema.create_local_database"))


def _create(data: Path, sockets: Path) -> None:
    """Initialise beside the final place, so that an interrupted run leaves no half a database."""
    shutil.rmtree(home() / "database.new", ignore_errors=True)
    new = folders.private("database.new")
    _hand_over(new)
    command = [program("initdb"), "-D", _as_seen_inside(new), "--username=admin"]
    command += ["--encoding=UTF8", "--locale=C", "--locale-provider=builtin"]
    command += ["--builtin-locale=C.UTF-8"]
    with NamedTemporaryFile("w", dir=sockets) as password:
        print(_password(), file=password, flush=True)
        _hand_over(Path(password.name))
        command += ["--auth=scram-sha-256", f"--pwfile={password.name}"]
        done = subprocess.run(command, capture_output=True, text=True, **_launch_options(new))
    if done.returncode:
        raise Failure(f"The local database could not be created: {done.stderr.strip()}")
    new.rename(data)


def _owner() -> pwd.struct_passwd | None:
    """PostgreSQL refuses to run as root."""
    return pwd.getpwnam("nobody") if os.geteuid() == 0 else None


def _hand_over(path: Path) -> None:
    if owner := _owner():
        os.chown(path, owner.pw_uid, owner.pw_gid)


def _as_seen_inside(data: Path) -> str:
    """A path to the working directory that does not pass through folders closed to nobody."""
    return "/proc/self/cwd" if _owner() and sys.platform == "linux" else str(data)


def _launch_options(data: Path) -> dict[str, Any]:
    # A bare environment keeps the user's PG*, PROJ_* and locale settings away from the server.
    options: dict[str, Any] = {"cwd": data, "env": {"PATH": os.defpath, "LC_ALL": "C", "TZ": "UTC"}}
    if owner := _owner():
        options |= {"user": owner.pw_uid, "group": owner.pw_gid, "extra_groups": []}
    return options
