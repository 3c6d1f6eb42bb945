"""Loading and deleting regions."""

from collections import defaultdict
from pathlib import Path

import numpy as np
import shapely

from floodloss.db import Database, Row
from floodloss.errors import BadInput, unknown
from floodloss.ingest import vectors
from floodloss.ingest.values import as_text
from floodloss.requests import Progress, Request
from floodloss.text import key


class LoadRegions(Request):
    name_column: str
    crs: str | None = None
    layer: str | None = None
    replace: bool = False


def load(db: Database, path: Path, request: LoadRegions, progress: Progress) -> list[Row]:
    """Features that share a name make one region. Observations find their regions in SQL."""
    progress("reading the file")
    parts = _read(path, request)
    with db.transaction():
        db.run("region_sums.begin_load")
        assessments = db.rows("region_sums.hold_assessments")
        for name, shapes in parts.items():
            db.reserve("region", name)
            if request.replace:
                db.run("regions.delete", name=name)
            geom = shapely.union_all(shapes).wkb_hex
            if not db.run("regions.create", name=name, source=path.name, geom=geom).rowcount:
                raise BadInput(f"A region named {name!r} exists. To swap it, add --replace.")
        for assessment in assessments:
            progress("adding up the losses of assessments")
            db.run("region_sums.add_up", **assessment, names=list(parts))
    return [region for region in db.rows("regions.list") if region["name"] in parts]


def delete(db: Database, name: str) -> None:
    with db.transaction():
        db.reserve("region", name)
        db.named("regions", "region", name)
        db.run("regions.delete", name=name)


def _read(path: Path, request: LoadRegions) -> dict[str, list[shapely.Geometry]]:
    parts = defaultdict(list)
    count = 0
    for batch in vectors.read(path, "Polygon", request.crs, request.layer):
        columns = {key(name): name for name in batch.attributes.column_names}
        if key(request.name_column) not in columns:
            raise unknown("column", request.name_column, columns.values())
        names = batch.attributes[columns[key(request.name_column)]].to_pylist()
        for name, shape in zip(map(as_text, names), batch.shapes, strict=True):
            count += 1
            # A region that is left out would silently move its observations to another.
            if name is None:
                raise BadInput(f"Feature {count} has no {request.name_column}. Give it a name.")
            if shape is None or not (area := _repaired(shape)).area:
                raise BadInput(f"Feature {count} ({name!r}) is not a polygon.")
            parts[name].append(area)
    if not parts:
        raise BadInput(f"{path.name} holds no polygons.")
    return parts


def _repaired(shape: shapely.Geometry) -> shapely.Geometry:
    """Valid, and cut at the antimeridian if it jumps across it."""
    lon = shapely.get_coordinates(shape)[:, 0]
    rings = shapely.get_rings(shapely.get_parts(shape))
    jumps = any(np.abs(np.diff(shapely.get_coordinates(ring)[:, 0])).max() > 180 for ring in rings)
    if not jumps or np.abs(lon).max() == 180:
        return shapely.make_valid(shape, method="structure", keep_collapsed=False)
    east = shapely.transform(shape, lambda xy: xy + (xy[:, :1] < 0) * (360, 0))
    east = shapely.make_valid(east, method="structure", keep_collapsed=False)
    west = shapely.transform(east, lambda xy: xy - (360, 0))
    return (east | west) & shapely.box(-180, -90, 180, 90)
