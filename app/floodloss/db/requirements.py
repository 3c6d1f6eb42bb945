"""What floodloss needs of a PostgreSQL server and of its login there."""

from collections.abc import Iterator

from floodloss.db.connection import Database
from floodloss.errors import Failure

MIN_POSTGRESQL = 14
MIN_GEOS = (3, 12)  # Older versions give the rectangle of least width, not least area.


def check(db: Database) -> None:
    """Name all that is missing at once, since each fix may mean a request to an administrator."""
    if lacks := list(_lacks(db)):
        raise Failure(" ".join(lacks))


def _lacks(db: Database) -> Iterator[str]:
    found = db.one("schema.requirements")
    if found["major"] < MIN_POSTGRESQL:
        yield f"PostgreSQL {found['major']} is too old: floodloss needs {MIN_POSTGRESQL} or newer."
        return
    if found["encoding"] != "UTF8":
        yield f"The database's encoding is {found['encoding']}. Create one with ENCODING 'UTF8'."
    missing = {row["name"]: row for row in db.rows("schema.missing_extensions")}
    statements = []
    for name, extension in missing.items():
        if not extension["is_available"]:
            yield f"The server lacks the extension {name}. Install its package."
        elif not extension["may_create"]:
            statements.append(f"CREATE EXTENSION {name};")
    for privilege, held in (("CREATE", "may_create"), ("TEMPORARY", "may_use_temporary")):
        if not found[held]:
            on = f"ON DATABASE {found['database']} TO {found['login']}"
            statements.append(f"GRANT {privilege} {on};")
    if statements:
        yield f"Have an administrator run, in this database: {' '.join(statements)}"
    if "postgis" not in missing:
        version = db.one("schema.geos")["version"]
        if tuple(map(int, version.split(".")[:2])) < MIN_GEOS:
            yield (
                f"PostGIS uses GEOS {version}, which gives wrong footprint rectangles. "
                "Install a PostGIS built with GEOS 3.12 or newer."
            )
