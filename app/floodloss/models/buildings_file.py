"""A file of buildings to predict, read as the dataset made from it would hold them."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from floodloss.columns import DEPTHS, Column
from floodloss.errors import BadInput, unknown
from floodloss.ingest import tables
from floodloss.ingest.faults import Faults
from floodloss.ingest.survey import attributes, headers, quantities, reading
from floodloss.ingest.survey.headers import LENGTHS, Source
from floodloss.ingest.survey.mapping import Mapping
from floodloss.text import key

PREFIX = "survey_"  # A dataset puts it before a survey's own "area", which is not the footprint's.


def read(
    path: Path, mapping: Mapping, predictors: Sequence[Column], value_column: str | None
) -> pd.DataFrame:
    """Only the columns that are needed, and each row's `_fault`. Others cannot spoil a row."""
    names = {each.name for each in predictors}
    wanted = {key(name).removeprefix(PREFIX) for name in (*names, value_column or "value")}

    def is_header(cells: list[str]) -> bool:
        named = {key(headers.recognise(cell)[0] or cell).removeprefix(PREFIX) for cell in cells}
        return headers.is_header(cells, mapping) or len(named & wanted) >= min(len(names), 2)

    table = tables.read(path, mapping, is_header)
    faults = Faults(table.cells.index)
    reading.set_aside_non_records(table, faults)
    is_record = ~faults.reasons.isin([reading.REPEATED_HEADER, reading.SUMMARY])
    sources = headers.sources(table.cells, mapping)

    needed = {*names, "record_id", "event", "region", value_column or "value"}
    needed |= set(LENGTHS) if names & set(DEPTHS) else set()
    standard = [source for source in sources if source.standard and source.name in needed]
    without_losses = mapping.model_copy(update={"cost_shares": ()})
    frame = reading.read(table, standard, without_losses, faults, (), 0).standard
    depths = reading.complete(frame, Faults(table.cells.index))[list(DEPTHS)]
    frame = frame.assign(**depths.dropna(axis=1, how="all"))

    others = [source for source in sources if not source.standard]
    # The prefixed go first, so that one column never stands for both kinds of area.
    for predictor in sorted(predictors, key=lambda each: not each.name.startswith(PREFIX)):
        name = predictor.name
        if name not in frame and (
            source := _find(name, others) or _find(name.removeprefix(PREFIX), others)
        ):
            others = [other for other in others if other is not source]
            frame[name] = attributes.read(source, table.notation, faults, predictor)[1]
    if value_column and value_column not in frame:
        if not (source := _find(value_column, sources)):
            raise unknown("column", value_column, table.cells.columns)
        frame[value_column] = quantities.amounts(source, table.notation, faults)[0]
    return frame.assign(_fault=faults.reasons)[is_record]


def _find(name: str, sources: list[Source]) -> Source | None:
    """By its exact name or, failing that, whatever its case and punctuation."""
    found = [source for source in sources if name in (source.name, source.header)]
    found = found or [source for source in sources if key(source.name) == key(name)]
    if len(found) > 1:
        raise BadInput(
            f"Columns {found[0].header!r} and {found[1].header!r} could both be {name!r}. "
            "Rename one."
        )
    return found[0] if found else None
