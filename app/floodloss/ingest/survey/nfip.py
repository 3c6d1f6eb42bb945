"""The preset for FEMA's National Flood Insurance Program claims (OpenFEMA, version 2)."""

import datetime
from dataclasses import replace

import pandas as pd

from floodloss.errors import BadInput
from floodloss.ingest.faults import Faults
from floodloss.ingest.survey.mapping import ColumnRule, Mapping
from floodloss.ingest.tables import Table
from floodloss.ingest.values import MISSING, numbers

REQUIRED = ("waterDepth", "buildingDamageAmount", "buildingPropertyValue")
NOTES = [
    "FEMA records waterDepth in inches or in feet, with no flag. Values from -15 to 15 behave as "
    "feet and are read so. The rest are set aside, and so is 12, which is often one foot.",
    "Positions are rounded to 0.1°, so they are not loaded: claims cannot be matched to buildings.",
    "Values are depreciated (actual cash value). FEMA does not endorse this product.",
]
FLOOD_TYPES = {"1": "coastal", "2": "fluvial", "4": "pluvial"}
EVENT_REACH_DAYS = 3

_CATEGORY = ColumnRule(type="category")
_BOOLEAN = ColumnRule(type="boolean")
_LABEL = ColumnRule(type="text", private=False)
# FEMA's other columns tell of payments, the policy or the address, and are left out.
RULES = {
    "record_id": ColumnRule(),
    "event": ColumnRule(),
    "flood_type": ColumnRule(),
    "depth_ft": ColumnRule(),
    "state": ColumnRule(name="region"),
    "buildingDamageAmount": ColumnRule(name="loss"),
    "buildingPropertyValue": ColumnRule(name="value"),
    "occupancyType": _CATEGORY,
    "numberOfFloorsInTheInsuredBuilding": _CATEGORY,
    "basementEnclosureCrawlspaceType": _CATEGORY,
    "elevatedBuildingIndicator": _BOOLEAN,
    "postFIRMConstructionIndicator": _BOOLEAN,
    "causeOfDamage": ColumnRule(type="category", predictor=True),
    "elevationDifference": ColumnRule(type="number", unit="ft", missing=(9999, 999, -9999)),
    "zone": _CATEGORY,
    "construction_year": ColumnRule(type="number"),
    "named_storm": ColumnRule(type="boolean", predictor=False),
    "date": _LABEL,
    "ratedFloodZone": _LABEL,
    "floodEvent": ColumnRule(name="fema_event", type="text"),
}
_STORM = r"(?:Hurricanes?|Typhoon|Tropical Storm|Tropical Cyclone|\bTS) ([A-Z][a-z]+)"


def is_header(names: list[str]) -> bool:
    return any(name.lower() == "waterdepth" for name in names)


def prepare(table: Table, mapping: Mapping, faults: Faults) -> tuple[Table, Mapping]:
    """Add the columns that FEMA's have to be turned into, and say how to read them all."""
    spellings = {name.lower(): name for name in (*REQUIRED, *RULES, "id", "dateOfLoss")}
    cells = table.cells.rename(columns=lambda name: spellings.get(name.lower(), name))
    if missing := [name for name in REQUIRED if name not in cells]:
        raise BadInput(f"This is not a file of NFIP claims: it has no column {missing[0]!r}.")

    def text(name: str) -> pd.Series:
        column = cells[name] if name in cells else pd.Series(None, cells.index, "str")
        return column.mask(column.str.lower().isin(MISSING))

    depth = numbers(text("waterDepth"), table.notation)["value"]
    ambiguous = (depth.abs() > 15) | (depth == 12)
    faults.add(ambiguous, "waterDepth is ambiguous: inches or feet")
    date = text("dateOfLoss").str[:10]
    storm = text("floodEvent").str.extract(_STORM)[0].astype("str")
    built = text("originalConstructionDate").str.extract(r"(\d{4})")[0].astype("str")
    zone = text("ratedFloodZone").str[:1].str.upper()
    derived = {
        "record_id": text("id").str.replace("-", ""),
        "event": (storm + " " + date.str[:4]).fillna(_episodes(text("state"), date, storm.isna())),
        "flood_type": text("causeOfDamage").str[:1].map(FLOOD_TYPES).astype("str"),
        "depth_ft": cells["waterDepth"].mask(ambiguous),
        "zone": zone.mask(zone.notna() & ~zone.isin(["V", "A"]), "other"),
        "construction_year": built.mask(built == "1492"),  # FEMA's date for unknown.
        "named_storm": storm.notna().astype("str").where(date.notna()),
        "date": date,
    }
    cells = cells.assign(**{name: new for name, new in derived.items() if new.notna().any()})
    rules = {name: RULES.get(name, ColumnRule(ignore=True)) for name in cells.columns}
    return replace(table, cells=cells), mapping.model_copy(update={"columns": rules})


def _episodes(state: pd.Series, date: pd.Series, unnamed: pd.Series) -> pd.Series:
    """Name other floods by their state and busiest day, which takes in the days around it."""
    days = pd.to_datetime(date, format="%Y-%m-%d", errors="coerce")
    events = pd.Series(None, state.index, "str")
    for name, claims in days[unnamed].dropna().dt.date.groupby(state):
        peaks: dict[datetime.date, str] = {}
        for day in claims.sort_values().value_counts().index:
            if day not in peaks:
                for offset in range(-EVENT_REACH_DAYS, EVENT_REACH_DAYS + 1):
                    peaks.setdefault(day + datetime.timedelta(offset), f"{name} {day}")
        events[claims.index] = claims.map(peaks)
    return events
