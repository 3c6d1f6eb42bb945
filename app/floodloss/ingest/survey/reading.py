"""A survey file as typed records, with the reason for each row that cannot be used."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from floodloss.columns import ADDRESS, DEPTHS, Column
from floodloss.errors import BadInput
from floodloss.ingest.faults import Faults, most
from floodloss.ingest.survey import attributes, components, quantities
from floodloss.ingest.survey.headers import LENGTHS, Source, recognise
from floodloss.ingest.survey.mapping import Mapping
from floodloss.ingest.tables import Table
from floodloss.ingest.values import as_text
from floodloss.text import key

GROUPS = ("event", "region", "flood_type")
TEXTS = ("record_id", *GROUPS, *ADDRESS, "address")
NUMBERS = (*LENGTHS, "loss_ratio", "loss", "value", "lon", "lat")
DERIVABLE = (*DEPTHS, "loss_ratio")

REPEATED_HEADER = "it repeats the header"
SUMMARY = "it sums up other rows"
_SUMMARY_WORDS = (
    r"(?:grand |sub)?(?:total|totals|sum|summe|gesamt|mean|average|median|mittelwert):?"
)


@dataclass(frozen=True)
class Records:
    """Three frames with the file's row numbers as their index."""

    standard: pd.DataFrame
    """Those of the standard columns that the file gives."""
    attributes: pd.DataFrame
    private: pd.DataFrame
    columns: dict[str, Column]
    """What is known of each attribute, by its header."""


def set_aside_non_records(table: Table, faults: Faults) -> None:
    cells = table.cells
    overlong = cells.index.to_series().isin(table.overlong)
    faults.add(overlong, "it has more cells than the header")
    faults.add((cells == cells.columns).mean(axis=1) > 0.5, REPEATED_HEADER)
    first = cells.iloc[:, 0].str.lower()
    # In a column of categories, "total" and "average" may be levels.
    holds_levels = first.nunique() <= len(first) / 2 and not recognise(cells.columns[0])[0]
    is_level = holds_levels & (first.duplicated(keep=False) | ~cells.index.isin(cells.index[-2:]))
    faults.add(first.str.fullmatch(_SUMMARY_WORDS) & ~is_level, SUMMARY)
    if most(overlong, pd.Series(True, cells.index)):
        raise BadInput(
            f"Most rows, such as row {table.overlong[0]}, have more cells than the header. "
            "Decimal commas need quotation marks, or semicolons between the columns."
        )


def require_depth_and_loss(
    sources: list[Source], mapping: Mapping, has_hazard: bool = False
) -> None:
    names = {source.name for source in sources if source.standard}
    found = f"The columns are: {', '.join(source.header for source in sources[:40])}."
    if not names:  # The first row may be a record, with its address, and readers see errors.
        found = "No header names a standard column: does the file have a header row?"
    advice = "Rename one, or give it that `name` in a --mapping file."
    if not (has_hazard or names & set(DEPTHS)):
        raise BadInput(f"There is no depth column, such as depth_m or depth_cm. {advice} {found}")
    if "loss_ratio" in names and mapping.cost_shares:
        raise BadInput("The loss is given twice: as a column, and by the mapping's cost_shares.")
    if not ("loss_ratio" in names or {"loss", "value"} <= names or mapping.cost_shares):
        raise BadInput(f"There is no loss_ratio column, nor both loss and value. {advice} {found}")


def read(
    table: Table,
    sources: list[Source],
    mapping: Mapping,
    faults: Faults,
    earlier: Sequence[Column],
    rows_before: int,
) -> Records:
    """`earlier` and `rows_before` describe the survey that the file adds to, if any."""
    fields = {source.name: source for source in sources if source.standard}
    ids = _ids(fields.get("record_id"), faults, rows_before)
    standard = _standard(table, fields, mapping, faults).assign(record_id=ids)

    known = {key(column.name): column for column in earlier}
    parts = components.names(mapping.cost_shares)
    columns, values, private = {}, {}, {}
    for source in (source for source in sources if not source.standard):
        if attributes.is_private(source):
            private[source.name] = source.cells
            continue
        if key(source.name) in parts:
            column = Column(name=source.name, kind="number", role="other")
            typed = quantities.ratios(source, table.notation, faults, mapping.loss_unit)
        else:
            before = known.get(key(source.name))
            column, typed = attributes.read(source, table.notation, faults, before)
        columns[source.header] = column
        values[column.name] = typed
    index = table.cells.index
    records = Records(standard, pd.DataFrame(values, index), pd.DataFrame(private, index), columns)
    if mapping.cost_shares:
        everything = pd.concat([standard, records.attributes], axis=1)
        standard["loss_ratio"] = components.loss_ratios(mapping.cost_shares, everything, faults)
    return records


def complete(given: pd.DataFrame, faults: Faults) -> pd.DataFrame:
    """All standard columns, with those filled in that follow from others."""
    frame = given.reindex(columns=[*TEXTS, *NUMBERS]).astype(dict.fromkeys(NUMBERS, float))
    names = pd.Series("", frame.index, "str")
    for name in DERIVABLE:
        names = names.mask(frame[name].isna(), names + f",{name}")
    frame["derived"] = "{" + names.str[1:] + "}"  # As PostgreSQL writes an array.
    depth, above_floor, floor = (frame[name] for name in LENGTHS)
    frame["depth_above_floor_m"] = above_floor.fillna((depth - floor).round(quantities.DIGITS))
    frame["depth_m"] = depth.fillna((above_floor + floor).round(quantities.DIGITS))

    quotient = frame["loss_ratio"] / (frame["loss"] / frame["value"])
    if most(in_percent := quotient.between(50, 200), quotient.notna()):
        raise BadInput(
            f"The loss ratio is about 100 times loss / value, as in row {in_percent.idxmax()}. "
            "If it is in percent, add --loss-unit percent."
        )
    from_money = frame["loss_ratio"].isna() & frame["loss"].notna()
    faults.add(from_money & ~(frame["value"] > 0), "its value is missing or zero")
    too_high = from_money & (frame["value"] > 0) & (frame["loss"] > frame["value"])
    if most(too_high, from_money) and too_high.sum() > 1:
        row = too_high.idxmax()
        raise BadInput(
            f"Most losses exceed their building's value: row {row} has loss "
            f"{as_text(frame.at[row, 'loss'])} and value {as_text(frame.at[row, 'value'])}. "
            "Give both in the same unit."
        )
    faults.add(too_high, "its loss exceeds its value")
    frame["loss_ratio"] = frame["loss_ratio"].fillna(frame["loss"] / frame["value"])
    faults.add(frame["loss_ratio"].isna(), "its loss is missing")
    faults.add(frame[list(DEPTHS)].isna().all(axis=1), "its depth is missing")
    return frame


def _ids(source: Source | None, faults: Faults, rows_before: int) -> pd.Series:
    """The file's ids, or else a count that title rows and blank rows do not disturb."""
    index = faults.reasons.index
    counted = pd.Series(range(rows_before + 1, rows_before + len(index) + 1), index).astype("str")
    if source is None:
        return counted
    is_record = ~faults.reasons.isin([REPEATED_HEADER, SUMMARY])
    ids = source.cells.where(is_record).fillna("row-" + counted)
    if (repeated := ids.duplicated()).any():
        first, second = ids.index[ids == ids[repeated].iloc[0]][:2]
        raise BadInput(
            f"Column {source.header!r} has duplicate ids: rows {first} and {second} are both "
            f"{ids[first]!r}. Make them unique, or give the column another `name` in a --mapping "
            "file to have the rows numbered."
        )
    return ids


def _standard(
    table: Table, fields: dict[str, Source], mapping: Mapping, faults: Faults
) -> pd.DataFrame:
    notation, frame = table.notation, pd.DataFrame(index=table.cells.index)
    main_depth = next((name for name in DEPTHS if name in fields), None)
    currencies: set[str] = set()
    for name, source in fields.items():
        if name in LENGTHS:
            is_main = name == main_depth
            frame[name] = quantities.lengths(source, notation, faults, mapping.depth_unit, is_main)
        elif name == "loss_ratio":
            frame[name] = quantities.ratios(source, notation, faults, mapping.loss_unit)
        elif name in ("loss", "value"):
            frame[name], found = quantities.amounts(source, notation, faults)
            if len(currencies := currencies | found) > 1:
                raise BadInput(
                    f"Losses and values are in {' and '.join(sorted(currencies))}. "
                    "Convert them to one currency."
                )
        elif name in GROUPS:
            frame[name] = attributes.levels(source, None, faults)
        elif name in TEXTS:
            frame[name] = source.cells
    if suffix := fields.get("house_suffix"):  # Without it, 12a would be matched to number 12.
        if "house_number" not in fields:
            raise BadInput(
                f"Column {suffix.header!r} is read as the suffix of a house number, and there is "
                "no house_number. Name that one, or rename this one, in a --mapping file."
            )
        frame["house_number"] += (" " + suffix.cells).fillna("")
    return frame.join(_positions(table, fields, mapping, faults))


def _positions(
    table: Table, fields: dict[str, Source], mapping: Mapping, faults: Faults
) -> pd.DataFrame:
    if table.points is not None:
        return table.points
    # A CRS, if one is given, is meant for x and y.
    for east, north in [("lon", "lat"), ("x", "y")][:: -1 if mapping.crs else 1]:
        if east in fields and north in fields:
            return quantities.positions(
                fields[east], fields[north], mapping.crs, table.notation, faults
            )
    if lone := [fields[name] for name in ("lon", "lat", "x", "y") if name in fields]:
        raise BadInput(
            f"Column {lone[0].header!r} is one coordinate, and the other is missing. "
            "Name that one, or rename this one, in a --mapping file."
        )
    return pd.DataFrame(index=table.cells.index)
