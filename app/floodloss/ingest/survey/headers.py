"""What each column of a survey is, going by its header and the mapping."""

import hashlib
import re
from dataclasses import dataclass, replace

import pandas as pd

from floodloss.errors import BadInput, unknown
from floodloss.ingest.survey.mapping import ColumnRule, Mapping
from floodloss.ingest.values import METRES, MISSING, UNITS, as_text
from floodloss.requests import MAX_NAME_BYTES
from floodloss.text import key

# Each standard column's spellings, without spaces or a unit. The first is the proper one.
SPELLINGS = {
    "record_id": "recordid id",
    "event": "event floodevent",
    "region": "region",
    "flood_type": "floodtype",
    "depth_m": "depth wst waterdepth flooddepth inundationdepth depthaboveground "
    "waterdepthaboveground waterdepthabovegroundlevel",
    "depth_above_floor_m": "depthabovefloor waterdepthabovefloor waterdepthabovefloorlevel",
    "floor_height_m": "floorheight",
    "loss_ratio": "lossratio rloss damageratio relativeloss",
    "loss": "loss buildingloss",
    "value": "value buildingvalue",
    "lon": "lon longitude lng long",
    "lat": "lat latitude",
    "x": "x easting",
    "y": "y northing",
    # A Shapefile cuts names to ten letters.
    "street": "street streetname addrstreet addrstree strasse straat straatnaam",
    "house_number": "housenumber houseno housenr housenum housenumb addrhousenumber addrhouse "
    "streetnumber streetno hausnummer hausnr hnr huisnummer huisnr",
    "house_suffix": "housesuffix housenumbersuffix houseletter hausnummerzusatz hausnummernzusatz "
    "hausnrzusatz hnrzusatz zusatz huisletter toevoeging huisnummertoevoeging",
    "postcode": "postcode postalcode zip zipcode addrpostcode addrpostc plz postleitzahl",
    "city": "city town addrcity ort stadt wohnort plaats woonplaats",
    "address": "address streetaddress fulladdress adresse anschrift adres",
}
LENGTHS = ("depth_m", "depth_above_floor_m", "floor_height_m")
_WITH_UNITS = (*LENGTHS, "loss_ratio", "loss", "value")
_FIELDS = {spelling: field for field, line in SPELLINGS.items() for spelling in line.split()}
_UNIT_AT_END = re.compile(r"(.+?)(?:_in)?_([^_]+)")


@dataclass(frozen=True)
class Source:
    """One column of the file."""

    name: str
    """The standard column that it fills, or its name among the attributes."""
    standard: bool
    unit: str | None
    """As the header or the mapping has it."""
    rule: ColumnRule
    cells: pd.Series
    """Named by the header, with NaN for every kind of missing value."""

    @property
    def header(self) -> str:
        return str(self.cells.name)


def recognise(header: str) -> tuple[str | None, str | None]:
    """The standard column that a header names, if any, and the unit that it gives.

    >>> recognise("Water depth (cm)")
    ('depth_m', 'cm')
    >>> recognise("Loss [%]")
    ('loss_ratio', 'percent')
    """
    words = key(re.sub("[%€£$]", lambda sign: f" {_spelled(sign[0])} ", header))
    if field := _FIELDS.get(words.replace("_", "")):
        return field, None
    parts = _UNIT_AT_END.fullmatch(words)
    if not parts or not (unit := UNITS.get(parts[2])):
        return None, None
    field = _FIELDS.get(parts[1].replace("_", ""))
    if field == "loss" and unit in ("percent", "ratio"):
        field = "loss_ratio"
    # In "built_in", the last word is no unit.
    return (field, unit) if field in _WITH_UNITS else (None, None if unit == "in" else unit)


def is_header(names: list[str], mapping: Mapping) -> bool:
    """A header row names two things that the survey needs, where a title names one at most."""
    mapped = {key(header) for header in mapping.columns}
    return sum(bool(recognise(name)[0]) or key(name) in mapped for name in names) >= 2


def sources(cells: pd.DataFrame, mapping: Mapping) -> list[Source]:
    """The columns to read, the mapping's constants among them."""
    headers = {key(header): header for header in cells.columns}
    rules = {}
    for header, rule in mapping.columns.items():
        if header not in cells.columns and key(header) not in headers:
            raise unknown("column", header, cells.columns)
        rules[header if header in cells.columns else headers[key(header)]] = rule
    columns = [(column, rules.get(header, ColumnRule())) for header, column in cells.items()]
    columns += [
        (pd.Series(as_text(value), cells.index, "str", name), ColumnRule(name=name))
        for name, value in mapping.constants.items()
    ]
    found = [_source(column, rule, mapping) for column, rule in columns if not rule.ignore]
    found = [_settle(source, found) for source in found]
    return _loss_alone_as_ratio(found, mapping)


def _spelled(sign: str) -> str:
    return {"%": "percent", "€": "eur", "£": "gbp", "$": "usd"}[sign]


def _source(cells: pd.Series, rule: ColumnRule, mapping: Mapping) -> Source:
    name = rule.name or str(cells.name)
    field, unit = recognise(name)
    header_unit = recognise(str(cells.name))[1]
    if rule.name and header_unit in METRES and field in LENGTHS:
        unit = header_unit  # "Stand (cm)" named depth_m is to be converted, not relabelled.
    unit = UNITS.get(rule.unit.lower(), rule.unit) if rule.unit else unit or header_unit
    if field != "record_id":
        codes = [as_text(code) or "" for code in (*(mapping.missing or ()), *(rule.missing or ()))]
        cells = cells.mask(cells.str.lower().isin(MISSING) | _is_any(cells, codes))
    return Source(field or _shortened(name), field is not None, unit, rule, cells)


def _is_any(cells: pd.Series, codes: list[str]) -> pd.Series:
    """The code -99 also stands for "-99.0" and "-99,00"."""
    patterns = [
        re.escape(code).replace(r"\.", "[.,]") + ("(?:[.,]?0+)?" if "." in code else "(?:[.,]0+)?")
        if re.fullmatch(r"-?[\d.]+", code)
        else re.escape(code)
        for code in codes
    ]
    return cells.str.fullmatch("|".join(patterns), case=False) if codes else cells.isin([])


def _shortened(name: str) -> str:
    """A whole question as a header is too long for a column of a dataset."""
    if len(name.encode()) <= MAX_NAME_BYTES:
        return name
    start = name.encode()[: MAX_NAME_BYTES - 7].decode(errors="ignore")
    return f"{start}_{hashlib.sha256(name.encode()).hexdigest()[:6]}"


def _claim(source: Source) -> tuple[bool, bool]:
    """The mapping outranks a header, and `record_id` outranks `id`."""
    return source.rule.name is not None, key(source.header) != "id"


def _settle(source: Source, everyone: list[Source]) -> Source:
    """Leave each name to the one column with the best claim to it."""
    rivals = [s for s in everyone if s is not source and s.name.lower() == source.name.lower()]
    if not rivals or _claim(source) > max(map(_claim, rivals)):
        return source
    rival = max(rivals, key=_claim)
    if source.standard and _claim(source) < _claim(rival) and source.header != source.name:
        rule = source.rule.model_copy(update={"predictor": bool(source.rule.predictor)})
        return replace(source, name=source.header, standard=False, rule=rule)
    raise BadInput(
        f"Columns {source.header!r} and {rival.header!r} would both be {source.name}. "
        "In a --mapping file, give one another `name`, or `ignore = true`."
    )


def _loss_alone_as_ratio(found: list[Source], mapping: Mapping) -> list[Source]:
    """A column "loss" is money, unless it has no value beside it and is said to be a share."""
    names = {source.name for source in found if source.standard}
    if names & {"value", "loss_ratio"}:
        return found
    return [
        replace(source, name="loss_ratio")
        if source.name == "loss" and (mapping.loss_unit or source.cells.str.endswith("%").any())
        else source
        for source in found
    ]
