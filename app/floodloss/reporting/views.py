"""The rows of the report views, filtered and in a fixed order."""

from psycopg import sql

from floodloss.db import Database, Row
from floodloss.db.queries import query
from floodloss.reporting.named import equal

# The columns that order each view and can filter it; after the bar, more that can filter it.
KEYS = {
    "annual_losses": "assessment source_id",
    "assessments": "assessment | collection model status",
    "attrition": "survey position | step",
    "buildings": "collection source_id | residential",
    "choices": "study choice",
    "comparisons": "study experiment model baseline trained_on tested_on metric",
    "correlations": "study experiment part feature other",
    "datasets": "dataset",
    "distributions": "study experiment part feature",
    "hazards": "hazard",
    "importance": "study experiment model trained_on rank | feature",
    "jobs": "id | kind name status",
    "learning_curves": "study experiment model part source buildings",
    "loss_totals": "assessment hazard",
    "losses": "assessment hazard source_id | exposure applicable",
    "model_predictions": "model scheme dataset_row",
    "model_scores": "model scheme split_by level",
    "models": "model | dataset status",
    "observations": "survey record_id | event region flood_type collection source_id",
    "predictions": "study experiment model trained_on tested_on repeat dataset_row",
    "region_annual_losses": "assessment region",
    "region_losses": "assessment hazard region",
    "regions": "region",
    "rejected_buildings": "collection source_id reason",
    "repeat_scores": "study experiment model trained_on tested_on metric repeat",
    "scores": "study experiment model trained_on tested_on metric",
    "shifts": "study experiment trained_on tested_on feature",
    "studies": "study | dataset status",
    "surveys": "survey",
    "tuning": "study experiment model trained_on trees mtry",
}
# Views so large that a page has a query of its own, and the filters which that query takes.
LARGE = {
    "annual_losses": "assessment source_id",
    "buildings": "collection source_id residential",
    "losses": "assessment hazard source_id exposure applicable",
    "observations": "survey record_id",
    "repeat_scores": "study experiment model trained_on tested_on metric",
}


def described(db: Database) -> list[Row]:
    """Each view's `name`, `meaning` and `columns`, as the database has them."""
    return db.rows("pages.views", names=list(KEYS))


def filters(view: str) -> list[str]:
    return KEYS[view].replace("|", "").split()


def select(view: str, where: Row, limit: int | None, offset: int, paged: bool = False) -> str:
    """Only a `paged` statement reads tables that the read-only login cannot."""
    order = map(sql.Identifier, KEYS[view].partition("|")[0].split())
    is_quick = paged and view in LARGE and where.keys() <= set(LARGE[view].split())
    statement = sql.SQL(query(f"pages.of_{view if is_quick else 'view'}")).format(
        view=sql.Identifier(view),
        where=equal(where),
        order=sql.SQL(", ").join(order),
        limit=limit,
        offset=offset,
    )
    return statement.as_string()


def select_dataset(name: str, limit: int | None, offset: int) -> str:
    statement = sql.SQL(query("pages.of_dataset"))
    return statement.format(table=sql.Identifier(name), limit=limit, offset=offset).as_string()


def as_json(db: Database, statement: str) -> list[str]:
    """Each row as a JSON object, with its geometry as GeoJSON."""
    wrapped = sql.SQL(query("pages.as_json")).format(rows=sql.SQL(statement))
    return [row["item"] for row in db.execute(wrapped)]
