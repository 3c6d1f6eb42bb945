"""Setting aside the records whose buildings are far from the flood."""

import re
from pathlib import Path

from pydantic import Field

from floodloss.db import Database, Row
from floodloss.errors import BadInput
from floodloss.requests import Request


class Extent(Request):
    file: Path
    distance_m: float = Field(default=100, ge=0, le=100_000)
    crs: str | None = None
    layer: str | None = None


def stage(db: Database, extent: Extent) -> None:
    """Read the polygons into a table of this transaction."""
    try:
        _copy(db, extent)
    except BadInput as error:  # The reader names its options as the loaders do.
        raise BadInput(re.sub("--(crs|layer)", r"--flood-\1", str(error))) from error


def _copy(db: Database, extent: Extent) -> None:
    import shapely

    from floodloss.ingest import vectors  # GDAL takes a second to import.

    db.run("matching.begin_flood")
    features = 0
    for batch in vectors.read(extent.file, "Polygon", extent.crs, extent.layer):
        # A lost part of the flood would silently set aside the records in it.
        if (faulty := shapely.get_dimensions(batch.shapes) != 2).any():
            number = features + faulty.argmax() + 1
            raise BadInput(
                f"{extent.file.name}: feature {number} is no polygon. Mend or delete it."
            )
        parts = shapely.to_wkb(shapely.get_parts(batch.shapes), hex=True)
        db.copy_rows("matching.copy_flood", ([part] for part in parts))
        features += len(batch.shapes)
    if not features:
        raise BadInput(f"{extent.file.name} holds no polygons.")


def set_aside_far(db: Database, extent: Extent, scope: Row) -> None:
    db.run("matching.set_aside_far", **scope, distance_m=extent.distance_m)
    counts = db.one("matching.quality", **scope)
    if counts["far_from_flood"] and not counts["matched"]:
        raise BadInput(
            f"No matched building is within {extent.distance_m:g} m of {extent.file.name}. "
            "Check that it shows this flood, and its CRS (--flood-crs)."
        )
