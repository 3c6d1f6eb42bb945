"""Which surveys and datasets a query's rows come from.

They decide whether the rows are synthetic, and what is known of their columns.
"""

import re

import pandas as pd

from floodloss.db import Database, Row, reader
from floodloss.errors import BadInput


def sources(db: Database, sql: str, frame: pd.DataFrame, surveys: list[Row]) -> list[Row]:
    names = {
        quoted.replace('""', '"') or bare.lower()
        for quoted, bare in re.findall(r'datasets"?\s*\.\s*(?:"((?:[^"]|"")+)"|(\w+))', sql, re.I)
    }
    datasets = db.rows("datasets.named", names=list(names))
    if not re.search(r"\bobservations\b", sql, re.I):
        return datasets
    if "survey" in frame:
        listed = set(frame["survey"].map(str))
        if named := [survey for survey in surveys if survey["name"] in listed]:
            return named + datasets
    return [survey for survey in surveys if _gives_rows(db, sql, survey["name"])] + datasets


def _gives_rows(db: Database, sql: str, survey: str) -> bool:
    """Whether the query has rows when report.observations shows this survey alone."""
    try:
        with reader.read(db, sql, only_survey=survey) as result:
            return next(result.batches, None) is not None
    except BadInput:  # Such as a division by a count that is now zero: it may well draw on it.
        return True
