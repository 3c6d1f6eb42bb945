"""The read-only logins: the one that runs users' SQL, and people's own."""

import re
import secrets
from urllib.parse import quote

from psycopg.conninfo import conninfo_to_dict, make_conninfo

from floodloss.db.connection import Database, Row, libpq_url
from floodloss.errors import BadInput, Failure
from floodloss.settings import setting


def set_up_reader(db: Database) -> None:
    """Give the login of FLOODLOSS_READER_URL, or one made here, the reports and nothing else."""
    db.run("logins.grant_to_people")
    if url := setting("READER_URL"):
        db.run("logins.grant", role=conninfo_to_dict(libpq_url(url)).get("user"))
    elif db.one("logins.privileges")["may_create_roles"]:
        stored = db.one("schema.installation")
        # Roles belong to the whole server, which may hold several floodloss databases.
        role = stored["reader_role"] or f"floodloss_reader_{secrets.token_hex(4)}"
        password = stored["reader_password"] or secrets.token_urlsafe(24)
        db.run("logins.create", role=role, password=password, verifier=_hashed(db, role, password))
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


def create(db: Database, name: str, replace: bool = False) -> Row:
    """Make a person's login, and return how to connect. Only the password's hash is stored."""
    if not re.fullmatch(r"(?!pg_|(public|none)$)[a-z][a-z0-9_]{0,62}", name):
        raise BadInput(
            "A login's name has only a to z, digits and _, and starts with a letter. "
            "PostgreSQL keeps public, none, and names that start with pg_."
        )
    if not db.one("logins.privileges")["may_create_roles"]:
        raise Failure("This database user may not create logins. Ask the database's administrator.")
    password = secrets.token_urlsafe(24)
    with db.transaction():
        if db.first("logins.lock", name=name):
            if not replace:
                raise BadInput(f"A login named {name!r} exists. For a new password, add --replace.")
        elif db.first("logins.role", name=name):
            raise BadInput(f"The database server has another user named {name!r}.")
        db.run("logins.create_personal", name=name, verifier=_hashed(db, name, password))
    host, port, database = db.info.host, db.info.port, db.info.dbname
    url = f"postgresql://{name}:{password}@{quote(host, safe='')}:{port}/{quote(database, safe='')}"
    place = {"host": host, "port": port, "database": database}
    return place | {"user": name, "password": password, "url": url}


def delete(db: Database, name: str) -> None:
    with db.transaction():
        db.named("logins", "login", name)
        db.run("logins.delete", name=name)


def _hashed(db: Database, role: str, password: str) -> str:
    return db.pgconn.encrypt_password(password.encode(), role.encode()).decode()
