"""Showing how a survey's columns are read, and a mapping that says the same, to edit."""

from typing import Any

import tomli_w

from floodloss.db import Row
from floodloss.ingest.survey import attributes
from floodloss.ingest.survey.headers import LENGTHS, Source
from floodloss.ingest.survey.mapping import Mapping
from floodloss.ingest.survey.reading import GROUPS, NUMBERS, Records
from floodloss.ingest.values import as_text

_ADVICE = """\
# How floodloss reads this survey. Edit it, and pass it as --mapping.
# Standard names: record_id, event, region, flood_type, depth, depth_above_floor, floor_height,
# loss_ratio, loss, value, lon, lat, x, y, street, house_number, house_suffix, postcode, city,
# address.
# A column may have: name, unit, type, missing, labels, order, predictor, private, ignore.

"""
_USES = {
    **dict.fromkeys((*LENGTHS, "value"), "predictor"),
    **dict.fromkeys(("loss_ratio", "loss"), "loss"),
    **dict.fromkeys(GROUPS, "group"),
    **dict.fromkeys(("lon", "lat", "x", "y"), "position"),
    "record_id": "id",
}


def columns(sources: list[Source], records: Records) -> list[Row]:
    """One row a column, with its first value as typed and as read. Personal data are not shown."""
    rows = []
    for source in sources:
        column = records.columns.get(source.header)
        if column:
            kind, use = column.kind, "predictor" if column.role == "predictor" else "kept"
        else:
            kind = "number" if source.name in (*NUMBERS, "x", "y") else "text"
            use = _USES.get(source.name, "private") if source.standard else "private"
        name = column.name if column else source.name
        typed = (records.attributes if column else records.standard).get(name)
        first = source.cells.first_valid_index() if use != "private" else None
        example = None if first is None else source.cells[first]
        if example and typed is not None and kind == "number":
            read = as_text(typed[first])
            example += "" if read == example else f" → {read}"
        rows.append(
            {
                "column": source.header,
                "read_as": name,
                "type": kind,
                "unit": "m" if source.name in LENGTHS else column.unit if column else None,
                "use": use,
                "missing": int(source.cells.isna().sum()),
                "example": example,
            }
        )
    return rows


def draft(sources: list[Source], mapping: Mapping, records: Records | None) -> str:
    """`records` is None if the file cannot be read yet, which is when a draft is needed most."""
    document = mapping.model_dump(mode="json", exclude_defaults=True)
    rules: dict[str, Any] = document.setdefault("columns", {})
    for source in sources:
        if source.header in mapping.constants:
            continue
        is_length = source.standard and source.name in LENGTHS
        rule: dict[str, Any] = {"name": source.name.removesuffix("_m" if is_length else "")}
        if records and (column := records.columns.get(source.header)):
            rule |= {"type": column.kind, "predictor": column.role == "predictor"}
        elif not source.standard:
            rule["private"] = attributes.is_private(source)
        rules[source.header] = rule | source.rule.model_dump(mode="json", exclude_defaults=True)
    return _ADVICE + tomli_w.dumps(document)
