"""A survey's other columns: their types, and which of them may predict."""

import pandas as pd

from floodloss.columns import Column, Kind, Role
from floodloss.errors import BadInput
from floodloss.ingest.faults import Faults, column_fault, most
from floodloss.ingest.survey.headers import Source
from floodloss.ingest.survey.quantities import SENTINELS, read_numbers, refuse_codes
from floodloss.ingest.values import BOOLEANS, METRES, NO_ANSWER, Notation, as_text, numbers
from floodloss.predictors import holds_personal_data, is_free_text, is_personal, may_predict

FEW_LEVELS = 12


def is_private(source: Source) -> bool:
    if source.rule.private is not None:
        return source.rule.private
    return is_personal(source.name) or holds_personal_data(source.cells)


def read(
    source: Source, notation: Notation, faults: Faults, earlier: Column | None
) -> tuple[Column, pd.Series]:
    """Type one column. `earlier` is what an earlier file of the survey made of it."""
    rule = source.rule
    kind: Kind | None = rule.type or ("category" if rule.labels or rule.order else None)
    kind = kind or (earlier.kind if earlier else _infer(source.cells[faults.sound], notation))
    unit, order = source.unit, None
    if kind == "number":
        values, unit = _numbers(source, notation, faults)
    elif kind == "boolean":
        values = _booleans(source, faults)
    elif kind == "category":
        order = tuple(str(as_text(level)) for level in rule.order) if rule.order else None
        order = order or (earlier.order if earlier else None)
        values = levels(source, order, faults)
    else:
        values = source.cells

    if rule.predictor and kind == "text":
        raise BadInput(f'Column {source.header!r} is free text. To predict, set type = "category".')
    predictor = rule.predictor
    if predictor is None:
        predictor = earlier.role == "predictor" if earlier else may_predict(source.name, kind)
    name = earlier.name if earlier else source.name
    unit = unit or (earlier.unit if earlier else None)
    role: Role = "predictor" if predictor else "other"
    column = Column(name=name, kind=kind, role=role, unit=unit, order=order)
    if earlier and (kind, unit) != (earlier.kind, earlier.unit):
        raise BadInput(
            f"Column {source.header!r} is {column.describe()} here, but {earlier.describe()} in "
            "the survey. Set its `type` and `unit` in a --mapping file, or convert it."
        )
    return column, values


def _one_spelling(cells: pd.Series) -> pd.Series:
    """Levels that differ only in case or spacing, all spelled as most rows spell them."""
    tidy = cells.str.replace(r"\s+", " ", regex=True)
    spellings = tidy.value_counts().index
    usual = {level.casefold(): level for level in spellings[::-1]}
    return tidy.map({level: usual[level.casefold()] for level in spellings}).astype("str")


def _infer(cells: pd.Series, notation: Notation) -> Kind:
    cells = cells.dropna()
    answers = cells[~cells.str.lower().isin(NO_ANSWER)]
    if answers.empty:
        return "number" if cells.empty else "category"
    if answers.str.lower().isin(list(BOOLEANS)).all():
        return "boolean"
    if not answers.str.fullmatch(r"0\d+").any():  # Leading zeros mark codes.
        share = numbers(answers, notation)["value"].notna().mean()
        if share == 1 or (share >= 0.8 and cells.nunique() > FEW_LEVELS):
            return "number"
    return "text" if is_free_text(cells) else "category"


def _numbers(source: Source, notation: Notation, faults: Faults) -> tuple[pd.Series, str | None]:
    read = read_numbers(source, notation, faults)
    values = read["value"]
    refuse_codes(source, values.isin(SENTINELS))
    units = read["unit"].dropna()
    unit = source.unit or (units.iloc[0] if len(units) else None)
    if (other := read["unit"].notna() & (read["unit"] != unit)).any():
        if not {unit, *units} <= METRES.keys():
            raise column_fault(source.cells, other, "mixes units", "Convert them to one.")
        values = values.mask(other, values * read["unit"].map(METRES) / METRES[str(unit)])
    return values, unit


def _booleans(source: Source, faults: Faults) -> pd.Series:
    words = source.cells.str.lower().str.removesuffix(".0")
    values = words.map(BOOLEANS | {"1": True, "0": False}).astype("boolean")
    unreadable = words.notna() & values.isna() & ~words.isin(NO_ANSWER)
    if most(unreadable, words.notna()):
        remedy = "Set its `type` in a --mapping file."
        raise column_fault(source.cells, unreadable, "does not hold yes and no", remedy)
    faults.add(unreadable, f"{source.name} is neither yes nor no")
    return values


def levels(source: Source, order: tuple[str, ...] | None, faults: Faults) -> pd.Series:
    cells = source.cells.str.replace(r"^(-?\d+)[.,]0$", r"\1", regex=True)
    labels = source.rule.labels
    if not labels and not order:
        return _one_spelling(cells)
    allowed = {level.casefold(): level for level in order or labels.values()}
    labelled = {code.casefold(): label.casefold() for code, label in labels.items()}
    folded = cells.str.casefold()
    listed = folded.replace(labelled).map(allowed).astype("str")
    if (unlisted := cells.notna() & listed.isna() & faults.sound).any():
        remedy = "Add it to the mapping's `labels`, `order` or `missing`."
        raise column_fault(source.cells, unlisted, "has a level that is not listed", remedy)
    return listed
