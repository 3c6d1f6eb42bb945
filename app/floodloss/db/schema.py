"""Bringing a database's tables, functions and views up to this version."""

import hashlib
import re
from functools import cache
from importlib.resources import files

import psycopg
from psycopg.rows import dict_row

from floodloss import __version__
from floodloss.db import logins, requirements
from floodloss.db.connection import Database, connect
from floodloss.db.queries import definitions
from floodloss.errors import Failure


@cache
def fingerprint() -> str:
    """This version, and a hash that changes whenever a migration, function or view does."""
    revisions = sorted(
        (
            file
            for file in files("floodloss.migrations").joinpath("versions").iterdir()
            if file.name.endswith(".py")
        ),
        key=lambda file: file.name,
    )
    scripts = [file.read_text(encoding="utf-8") for file in revisions] + definitions()
    return f"{__version__}+{hashlib.sha256(''.join(scripts).encode()).hexdigest()[:12]}"


def installed(db: Database) -> str | None:
    """The fingerprint of the database's schema; None where floodloss has never run."""
    row = db.first("schema.installation") if db.one("schema.exists")["found"] else None
    return row["fingerprint"] if row else None


def require_current(db: Database) -> None:
    if (found := installed(db)) != fingerprint():
        refuse_newer(found, "this database")
        state = f"that of floodloss {found}, and this is {fingerprint()}" if found else "missing"
        raise Failure(f"The database's schema is {state}. Run `floodloss migrate`.")


def refuse_newer(found: str | None, what: str) -> None:
    if found and _release(found) > _release(fingerprint()):
        raise Failure(f"A newer floodloss ({found}) wrote {what}. Upgrade floodloss.")


def migrate(url: str) -> None:
    """Apply migrations, then functions and views, all or none. Safe to run twice at once."""
    with connect(url) as db:
        db.run("schema.limit_waiting")
        db.run("schema.lock")
        refuse_newer(installed(db), "this database")
        if taken := db.first("schema.taken"):
            raise Failure(
                f"This database already has a schema {taken['name']!r}, which floodloss would "
                "open to its readers. Rename it, or use another database."
            )
        requirements.check(db)
        with db.transaction():
            db.run("schema.prepare")
            requirements.check(db)  # Only now may PostGIS be there to ask.
        try:
            _upgrade(url)
        except psycopg.errors.LockNotAvailable as error:
            raise Failure(
                "An open transaction blocks the migration, so nothing was changed. Close QGIS and "
                "other clients, and try again."
            ) from error


def _release(stamp: str) -> list[int]:
    """
    >>> _release("0.10.2+5e1f") > _release("0.9.0+ab77")
    True
    """
    numbers = re.match(r"(\d+)\.(\d+)\.(\d+)", stamp)
    return [int(number) for number in numbers.groups()] if numbers else []


def _upgrade(url: str) -> None:
    from alembic import command
    from alembic.util import CommandError
    from sqlalchemy.exc import DBAPIError

    from floodloss.db.engine import alembic_config

    with alembic_config(url) as config:
        db: Database = config.attributes["connection"].connection.driver_connection
        db.run("schema.limit_waiting")
        try:
            command.upgrade(config, "head")
        except CommandError as error:
            raise Failure("A newer floodloss wrote this database. Upgrade floodloss.") from error
        except DBAPIError as error:
            raise error.orig or error from None
        db.row_factory = dict_row
        for script in definitions():
            db.execute(script)
        db.run("schema.stamp", fingerprint=fingerprint())
        logins.set_up_reader(db)
