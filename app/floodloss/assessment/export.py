"""Results as rows, read as any user's query is."""

from contextlib import AbstractContextManager

from psycopg import ClientCursor

from floodloss.assessment import comparison
from floodloss.db import Database, Row, reader
from floodloss.db.queries import query
from floodloss.errors import BadInput, unknown
from floodloss.reporting.assessment import summary

TABLES = ("losses", "totals", "regions", "annual", "annual-regions")
TIME_LIMIT_S = 24 * 3600


def results(db: Database, name: str, table: str) -> AbstractContextManager[reader.Result]:
    if table not in TABLES:
        raise unknown("table", table, TABLES)
    _require_results(db, name, annual=table.startswith("annual"))
    return _read(db, f"assessments.{table.replace('-', '_')}", {"name": name})


def changes(
    db: Database, request: comparison.Compare, annual: bool
) -> AbstractContextManager[reader.Result]:
    """Each building's loss before and after: on each pair of maps, or as expected in a year."""
    pairs = comparison.pairs(db, request)
    for name in (request.before, request.after):
        _require_results(db, name, annual)
    return _read(
        db, "comparisons.annual_by_building" if annual else "comparisons.by_building", pairs
    )


def _require_results(db: Database, name: str, annual: bool) -> None:
    if not summary.finished(db, name)["ead_convention"] and annual:
        raise BadInput(f"Assessment {name!r} {summary.NO_ANNUAL}")


def _read(db: Database, name: str, parameters: Row) -> AbstractContextManager[reader.Result]:
    return reader.read(db, ClientCursor(db).mogrify(query(name), parameters), TIME_LIMIT_S)
