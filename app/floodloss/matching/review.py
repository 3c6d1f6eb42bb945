"""The unmatched and doubtful records as a GeoPackage. It holds addresses, so it is for admins."""

from pathlib import Path

import geopandas
import pandas as pd

from floodloss.db import Database, Row
from floodloss.errors import BadInput
from floodloss.scratch import drafting

NUMBERS = {"candidates": "int32", "exported_lon": "float64", "exported_lat": "float64"}


def export(db: Database, survey: str, path: Path, replace: bool) -> Row:
    if path.suffix.lower() != ".gpkg":
        raise BadInput(f"{path.name} must end in .gpkg.")
    if path.exists() and not replace:
        raise BadInput(f"{path.name} exists, and may hold your edits. To overwrite, add --replace.")
    with db.transaction():
        survey_id = db.named("surveys", "survey", survey)["id"]
        if db.run("corrections.awaiting_match", id=survey_id).rowcount:
            raise BadInput(f"Survey {survey!r} has records that await a match. Match it first.")
        rows = db.run("corrections.to_review", id=survey_id, name=survey)
        names = [column.name for column in rows.description or ()]
        records = pd.DataFrame(rows.fetchall(), columns=names)
    records = records.astype(dict.fromkeys(names, "str") | NUMBERS | {"exclude": "bool"})
    points = geopandas.GeoSeries.from_xy(records["exported_lon"], records["exported_lat"], crs=4326)
    layer = geopandas.GeoDataFrame(records, geometry=points.where(records["exported_lon"].notna()))
    with drafting(path, private=True) as draft:
        layer.to_file(draft, layer="review", geometry_type="Point", index=False)
    counts = {name: int((records["status"] == name).sum()) for name in ("unmatched", "doubtful")}
    return {"survey": survey, "file": path} | counts
