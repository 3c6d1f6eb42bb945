"""Another tool's curve as a model."""

from pathlib import Path

from floodloss.db import Database, Row
from floodloss.errors import BadInput
from floodloss.exchange import climada, wide
from floodloss.exchange.curve import COLUMNS, DATUMS, Curve, Datum, Format
from floodloss.ingest.survey.mapping import LengthUnit
from floodloss.ingest.tables import TableOptions
from floodloss.ingest.values import METRES, UNITS
from floodloss.models import store, tabulated
from floodloss.requests import Name

MAX_BYTES = 20_000_000
REACH_M = (0.2, 50)


class ImportCurve(TableOptions):
    name: Name
    format: Format
    curve: str | None = None
    unit: LengthUnit | None = None
    datum: Datum | None = None


def import_curve(db: Database, path: Path, request: ImportCurve) -> Row:
    if path.stat().st_size > MAX_BYTES:
        raise BadInput(f"A file of curves may have at most {MAX_BYTES // 10**6} MB.")
    curve = (climada if request.format == "climada" else wide).read(path, request.curve, request)
    unit = _unit(curve, request.unit, path.name)
    depths = (curve.depths * METRES[unit]).round(9)
    if not REACH_M[0] <= (reach := abs(depths).max()) <= REACH_M[1]:
        raise BadInput(f"Read in {unit}, the curve reaches {reach:g} m. Check its unit.")
    column = COLUMNS[request.datum or DATUMS[request.format]]
    source = f"curve {curve.name} of {path.name}"
    model = tabulated.model(depths.tolist(), curve.ratios.tolist(), column, source)
    return store.save(db, request.name, model)


def _unit(curve: Curve, given: str | None, file: str) -> str:
    stated = UNITS.get(curve.unit.lower()) if curve.unit else None
    if curve.unit and stated not in METRES:
        raise BadInput(f"Curve {curve.name} gives its depths in {curve.unit}, which is no length.")
    if given and stated and given != stated:
        raise BadInput(f"{file} gives its depths in {stated}, not {given}. Mend one of the two.")
    if not (unit := given or stated):
        raise BadInput(f"{file} does not give the unit of its depths. Add --unit.")
    return unit
