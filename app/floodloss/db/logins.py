"""The read-only login that runs users' SQL."""

import secrets

from psycopg.conninfo import conninfo_to_dict, make_conninfo

from floodloss.db.connection import Database, libpq_url
from floodloss.errors import Failure
from floodloss.settings import setting


def set_up_reader(db: Database) -> None:
    """Give the login of FLOODLOSS_READER_URL, or one made here, the reports and nothing else."""
    if url := setting("READER_URL"):
        db.run("logins.grant", role=conninfo_to_dict(libpq_url(url)).get("user"))
    elif db.one("logins.privileges")["may_create_roles"]:
        stored = db.one("schema.installation")
        # Roles belong to the whole server, which may hold several floodloss databases.
        role = stored["reader_role"] or f"floodloss_reader_{secrets.token_hex(4)}"
        password = stored["reader_password"] or secrets.token_urlsafe(24)
        verifier = db.pgconn.encrypt_password(password.encode(), role.encode()).decode()
        db.run("logins.create", role=role, password=password, verifier=verifier)
        db.run("logins.grant", role=role)


def reader_url(db: Database) -> str:
    if url := setting("READER_URL"):
        return libpq_url(url)
    stored = db.one("schema.installation")
    if stored["reader_role"] is None:
        raise Failure(
            "SQL runs under a read-only login, and this database user may not create one. Have "
            "a login made, set FLOODLOSS_READER_URL to it, and run `floodloss migrate`."
        )
    return make_conninfo(
        db.info.dsn,
        dbname=db.info.dbname,
        user=stored["reader_role"],
        password=stored["reader_password"],
    )
