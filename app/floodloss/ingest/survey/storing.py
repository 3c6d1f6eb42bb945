"""Writing a survey's records to the database."""

import io
from dataclasses import replace

import pandas as pd
import pyarrow as pa
from pyarrow import csv

from floodloss.db import Database
from floodloss.db.queries import query
from floodloss.errors import BadInput
from floodloss.ingest.faults import Faults
from floodloss.ingest.survey.reading import NUMBERS, TEXTS, Records
from floodloss.text import as_json, key

BATCH_ROWS = 10_000
STORED = [name for name in (*TEXTS, *NUMBERS, "derived") if name not in ("lon", "lat")]


def add(
    db: Database, survey_id: int, records: Records, typed: pd.DataFrame, faults: Faults, file: str
) -> None:
    kept = records.standard[faults.sound]
    points = "SRID=4326;POINT(" + kept["lon"].astype("str") + " " + kept["lat"].astype("str") + ")"
    rows = kept[STORED].assign(
        geom=points,
        attributes=documents(records.attributes[faults.sound]),
        private=documents(records.private[faults.sound]),
        survey_id=survey_id,
    )
    with db.cursor().copy(query("surveys.copy_observations")) as copy:
        for batch in pa.Table.from_pandas(rows, preserve_index=False).to_batches(BATCH_ROWS):
            csv.write_csv(batch, text := io.BytesIO(), csv.WriteOptions(include_header=False))
            copy.write(text.getvalue())
    aside = ~faults.sound
    rejected = zip(
        records.standard["record_id"][aside],
        faults.reasons[aside].items(),
        documents(typed[aside]),
        strict=True,
    )
    db.copy_rows(
        "surveys.copy_set_aside",
        ((survey_id, id_, file, row, reason, raw) for id_, (row, reason), raw in rejected),
    )


def refuse_known_ids(db: Database, survey_id: int, ids: pd.Series) -> None:
    if (known := _known(db, survey_id, ids)).any():
        raise BadInput(
            f"The survey already has record {ids[known.idxmax()]!r} (row {known.idxmax()}). "
            "To change records by their record_id, use --correct."
        )


def take_for_correction(
    db: Database, survey_id: int, changes: Records, headers: pd.Index
) -> Records:
    """Remove the records that the file corrects, and return them with its columns laid over."""
    ids = changes.standard["record_id"]
    if not (known := _known(db, survey_id, ids)).all():
        raise BadInput(
            f"The survey has no record {ids[known.idxmin()]!r} (row {known.idxmin()}) to correct. "
            "To add records, use --append."
        )
    present = set(map(key, headers))
    for row in db.rows("surveys.take_set_aside", id=survey_id, ids=ids.tolist()):
        if lacking := [header for header in row["cells"] if key(header) not in present]:
            raise BadInput(
                f"Record {row['record_id']!r} was set aside, so its correction must be the whole "
                f"row. The file lacks column {lacking[0]!r}."
            )
    taken = {r["record_id"]: r for r in db.rows("surveys.take", id=survey_id, ids=ids.tolist())}
    rows = [taken.get(id_, {}) for id_ in ids]  # A record that was set aside starts from nothing.
    # What followed from other columns is forgotten, so that it follows from their new values.
    given = [{name: row[name] for name in row.keys() - row.get("derived", ())} for row in rows]
    stored = pd.DataFrame(given, ids.index, columns=[*TEXTS, *NUMBERS])
    money = changes.standard.filter(["loss", "value"])
    stale = stored["loss_ratio"].notna() & (money != stored[money.columns]).any(axis=1)
    stale &= stored[["loss", "value"]].notna().all(axis=1)
    if "loss_ratio" not in changes.standard and stale.any():
        raise BadInput(
            f"Record {ids[stale.idxmax()]!r} was loaded with a loss_ratio of its own. "
            "Correct that together with its loss or value."
        )

    def overlaid(part: str, new: pd.DataFrame) -> pd.DataFrame:
        old = pd.DataFrame([row.get(part, {}) for row in rows], ids.index, dtype=object)
        return old.assign(**new)

    return replace(
        changes,
        standard=stored.assign(**changes.standard),
        attributes=overlaid("attributes", changes.attributes),
        private=overlaid("private", changes.private),
    )


def documents(frame: pd.DataFrame) -> pd.Series:
    """Each row as a JSON object, without its missing values. Whole numbers lose their ".0"."""
    members = pd.Series("", frame.index, "str")
    for name, column in frame.items():
        codes, values = pd.factorize(column)
        texts = [f",{as_json(name)}:{as_json(_whole(value))}" for value in values.tolist()]
        # A missing value's code is -1, which picks the nothing at the end.
        members += pd.array([*texts, ""], dtype="str")[codes]
    return "{" + members.str[1:] + "}"


def _whole(value: object) -> object:
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _known(db: Database, survey_id: int, ids: pd.Series) -> pd.Series:
    rows = db.rows("surveys.known_ids", id=survey_id, ids=ids.tolist())
    return ids.isin([row["record_id"] for row in rows])
