"""The steps of the address search in sql/queries/geocoding.sql.

They work in temporary tables of the match's transaction, so loading buildings pays for no index.
"""

from psycopg.types.json import Jsonb

from floodloss.db import Database, Row


def in_collection(db: Database, scope: Row) -> None:
    """Look up the records that have no match yet among the buildings' tags and address points."""
    db.run("geocoding.ask", **scope)
    db.run("geocoding.know_collection", **scope)
    _search(db, scope, remote=False)


def among_answers(db: Database, scope: Row, houses: list[Row]) -> None:
    """Look up what `in_collection` did not find among a remote geocoder's houses."""
    db.run("geocoding.know_answers", houses=Jsonb(houses))
    _search(db, scope, remote=True)


def _search(db: Database, scope: Row, remote: bool) -> None:
    for step in ("find_streets", "find_places", "find_houses", "decide", "store"):
        db.run(f"geocoding.{step}", **scope, remote=remote)
