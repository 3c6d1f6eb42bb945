"""The whole database as one file, in pg_dump's custom format."""

import os
import re
import shutil
import subprocess
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

import psycopg
from psycopg import sql
from psycopg.conninfo import conninfo_to_dict, make_conninfo
from psycopg.pq import Conninfo

from floodloss.db import schema
from floodloss.db.connection import Database, Row, connect, libpq_url
from floodloss.db.queries import definitions, query
from floodloss.errors import BadInput, Failure
from floodloss.scratch import drafting

OUR_SCHEMAS = ["datasets", "floodloss", "floodloss_partitions", "report"]

Programs = Callable[[str], str]
"""Gives the path of pg_dump, pg_restore or psql."""
Login = tuple[list[str], dict[str, str]]
"""Their arguments and environment."""


def write(url: str, file: Path, programs: Programs, replace: bool) -> Row:
    """One consistent moment, whatever runs meanwhile. The file is whole or absent."""
    if file.exists() and not replace:
        raise BadInput(f"{file} exists. To overwrite it, add --replace.")
    with connect(url) as db:
        if not (version := schema.installed(db)):
            raise Failure("floodloss has never run on this database, so it has nothing to back up.")
        pg_dump = _new_enough(programs("pg_dump"), db)
        schemas = db.rows("backups.schemas")
    included = [row["name"] for row in schemas if row["is_included"]]
    chosen = [f"--schema={sql.Identifier(name).as_string()}" for name in included]
    with drafting(file, private=True) as draft:  # It holds addresses.
        target, environment = _login(url)
        command = [pg_dump, *target, "--format=custom", "--compress=1", f"--file={draft}", *chosen]
        done = subprocess.run(command, env=environment, capture_output=True)
        if done.returncode:
            raise Failure(f"The backup failed: {_complaint(done.stderr)}")
    return {
        "file": file,
        "bytes": file.stat().st_size,
        "version": version,
        "schemas": included,
        "left_out": [row["name"] for row in schemas if not row["is_included"]],
    }


def restore(
    url: str,
    file: Path,
    programs: Programs,
    replace: bool,
    only_ours: bool,
    stop_worker: Callable[[], None],
) -> Row:
    """Put the backup in place of what is there in one transaction, and then migrate it."""
    pg_restore, psql = programs("pg_restore"), programs("psql")
    login = _login(url)
    version, schemas = _contents(pg_restore, file)
    schema.refuse_newer(version, file.name)
    if only_ours:
        schemas = OUR_SCHEMAS
    with connect(url) as db:
        our_views = re.findall(r"CREATE OR REPLACE VIEW (\S+)", "".join(definitions()))
        occupied = db.rows("backups.occupied", schemas=schemas, our_views=our_views)
        if occupied and not replace:
            raise BadInput(
                f"The database holds data, in the schemas {_names(occupied)}. "
                "To discard them for the backup's, add --replace."
            )
        if dependants := db.rows("backups.dependants", schemas=schemas):
            raise Failure(
                f"These are not in the backup, and would be lost: {_names(dependants)}. "
                "Save their definitions, and drop them."
            )
        stop_worker()
        if not schema.installed(db):
            schema.migrate(url)  # Checks the server, and makes the extensions and the reader.
        if workers := db.rows("workers.list"):
            hosts = ", ".join(sorted({worker["host"] for worker in workers}))
            raise Failure(f"Stop the workers first. They run on {hosts}.")
        _load(login, file, schemas, only_ours, pg_restore, psql)
        try:
            schema.migrate(url)
        except (Failure, psycopg.Error) as error:
            raise Failure(
                f"The backup is in place, but it is not ready for use: {error}\n"
                "Mend that, and run `floodloss migrate`."
            ) from error
        db.run("backups.analyse")
    return {"file": file, "version": version, "schemas": schemas}


def _new_enough(pg_dump: str, db: Database) -> str:
    said = subprocess.run([pg_dump, "--version"], capture_output=True, text=True).stdout
    major = int(found[1]) if (found := re.search(r"\) (\d+)", said)) else 0
    if major < (needed := db.info.server_version // 10_000):
        raise Failure(
            f"{pg_dump} is of PostgreSQL {major}, too old for this server. "
            f"Put the client programs of PostgreSQL {needed} or newer first on the PATH."
        )
    return pg_dump


def _contents(pg_restore: str, file: Path) -> tuple[str, list[str]]:
    """The version of floodloss that made the backup, and its schemas."""

    def read(*options: str) -> str:
        done = subprocess.run([pg_restore, *options, file.absolute()], capture_output=True)
        if b"unsupported version" in done.stderr:
            raise Failure(f"{pg_restore} is too old for {file.name}. Put a newer one on the PATH.")
        if done.returncode:
            raise BadInput(f"{file.name} is not a sound backup: {_complaint(done.stderr)}")
        return done.stdout.decode()

    own = read("--data-only", "--schema=floodloss", "--table=installation", "--file=-")
    if not (version := re.search(r"^t\t(\S+)\t", own, re.MULTILINE)):
        raise BadInput(f"{file.name} is a dump of another database, not a floodloss backup.")
    created = re.findall(
        r'^CREATE SCHEMA (?:"((?:[^"]|"")+)"|(\w+));$', read("--section=pre-data", "--file=-"), re.M
    )
    return version[1], [quoted.replace('""', '"') or bare for quoted, bare in created]


def _load(
    login: Login, file: Path, schemas: list[str], only_ours: bool, pg_restore: str, psql: str
) -> None:
    """pg_restore's own transaction could not include the dropping of what is there now."""
    names = sql.SQL(", ").join(map(sql.Identifier, schemas))
    begin = sql.SQL(query("backups.begin_restore")).format(schemas=names).as_string()
    target, environment = login
    read = [
        pg_restore,
        "--no-owner",
        "--no-acl",
        "--no-tablespaces",
        "--file=-",
        str(file.absolute()),
    ]
    if only_ours:
        read[1:1] = [f"--schema={name}" for name in schemas]
        begin += f"\n{query('schema.prepare')}"  # It then leaves the schemas' creation to us.
    run = [
        psql,
        *target,
        "--no-psqlrc",
        "--quiet",
        "--set=ON_ERROR_STOP=1",
        "--set=VERBOSITY=terse",
    ]
    pipe, nowhere = subprocess.PIPE, subprocess.DEVNULL
    with TemporaryFile() as errors:
        with (
            suppress(BrokenPipeError),  # psql has stopped, and says why.
            subprocess.Popen(
                run, stdin=pipe, stdout=nowhere, stderr=errors, env=environment
            ) as client,
            subprocess.Popen(read, stdout=pipe, stderr=errors) as reader,
        ):
            assert client.stdin and reader.stdout  # noqa: PT018
            client.stdin.write(f"{begin}\n".encode())
            _pass_on(reader.stdout, client.stdin)
            if reader.wait() == 0:  # Without the COMMIT in this, psql changes nothing.
                client.stdin.write(f"\n{query('backups.end_restore')}\n".encode())
        if reader.returncode or client.wait():
            errors.seek(0)
            message = f"The restore failed, and changed nothing: {_complaint(errors.read())}"
            if others := sorted(set(schemas) - set(OUR_SCHEMAS)):
                message += f"\nTo restore all but {', '.join(others)}, add --only-floodloss."
            raise Failure(message)


def _pass_on(script: IO[bytes], client: IO[bytes]) -> None:
    """Its opening sets a time limit that servers before 17 do not know, and lifts ours."""
    opening = script.read(4096)
    client.write(re.sub(rb"(?m)^SET (transaction|lock)_timeout = 0;$", b"", opening))
    shutil.copyfileobj(script, client)


def _login(url: str) -> Login:
    """Every user of the machine can see a program's arguments, so they hold no secret."""
    parts = conninfo_to_dict(libpq_url(url))
    environment = os.environ | {"PGCLIENTENCODING": "UTF8", "LC_ALL": "C"}
    if password := parts.pop("password", None):
        environment["PGPASSWORD"] = str(password)
    for option in Conninfo.get_defaults():
        if option.dispchar == b"*" and (secret := option.keyword.decode()) in parts:
            raise BadInput(
                f"The database URL holds {secret}, which PostgreSQL's programs would show to every "
                "user of this machine. Move it to a section of ~/.pg_service.conf, and put "
                "service=SECTION in the URL."
            )
    return [f"--dbname={make_conninfo('', **parts)}", "--no-password"], environment


def _complaint(stderr: bytes) -> str:
    return stderr.decode(errors="replace").strip().partition("\n")[0]


def _names(rows: list[Row]) -> str:
    return ", ".join(row["name"] for row in rows)
