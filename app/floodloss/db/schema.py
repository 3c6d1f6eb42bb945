"""Bringing a database's tables, functions and views up to this version."""

import hashlib
from functools import cache
from importlib.resources import files

import psycopg

from floodloss.db import logins
from floodloss.db.connection import Database, connect
from floodloss.db.queries import definitions
from floodloss.errors import Failure

MIN_GEOS = (3, 12)  # Older versions give the rectangle of least width, not least area.


@cache
def fingerprint() -> str:
    """Changes whenever a migration, function or view does."""
    revisions = sorted(
        (
            file
            for file in files("floodloss.migrations").joinpath("versions").iterdir()
            if file.name.endswith(".py")
        ),
        key=lambda file: file.name,
    )
    scripts = [file.read_text(encoding="utf-8") for file in revisions] + definitions()
    return hashlib.sha256("".join(scripts).encode()).hexdigest()[:16]


def installed(db: Database) -> str | None:
    """The fingerprint of the database's schema; None where floodloss has never run."""
    row = db.first("schema.installation") if db.one("schema.exists")["found"] else None
    return row["fingerprint"] if row else None


def check_geos(db: Database) -> str:
    version: str = db.one("schema.geos")["version"]
    if tuple(map(int, version.split(".")[:2])) < MIN_GEOS:
        raise Failure(
            f"PostGIS uses GEOS {version}, which gives wrong footprint rectangles. "
            "Install a PostGIS built with GEOS 3.12 or newer."
        )
    return version


def migrate(url: str) -> None:
    """Apply migrations, then functions and views. Safe to repeat, and to run twice at once."""
    with connect(url) as db:
        db.run("schema.lock")
        try:
            db.run("schema.prepare")
        except (psycopg.errors.InsufficientPrivilege, psycopg.NotSupportedError) as error:
            raise Failure(
                f"The database cannot be set up: {error.diag.message_primary}. It needs the "
                "PostGIS extension, and a login that may create schemas in it."
            ) from error
        check_geos(db)
        _upgrade_tables(url)
        with db.transaction():
            for script in definitions():
                db.execute(script)
            db.run("schema.stamp", fingerprint=fingerprint())
            logins.set_up_reader(db)


def _upgrade_tables(url: str) -> None:
    from alembic import command
    from alembic.util import CommandError

    from floodloss.db.engine import alembic_config

    with alembic_config(url) as config:
        try:
            command.upgrade(config, "head")
        except CommandError as error:
            raise Failure("A newer floodloss wrote this database. Upgrade floodloss.") from error
