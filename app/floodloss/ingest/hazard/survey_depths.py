"""Depths for survey records that have a position and no depth."""

from dataclasses import replace

import numpy as np
import pandas as pd

from floodloss.columns import DEPTHS
from floodloss.db import Database, Row
from floodloss.errors import BadInput
from floodloss.hazards import sampling, store
from floodloss.hazards.grid import Floats
from floodloss.ingest.faults import Faults
from floodloss.ingest.survey.reading import Records

BUFFER_M = 5  # As in a match.


def fill(
    db: Database, name: str, records: Records, faults: Faults, buildings: str | None = None
) -> tuple[Records, list[str], bool]:
    """Surveyed depths stay. A damaged building where the map is dry gets no depth of 0.

    With `buildings`, the depth is the one that an assessment gives a learned model. Without, it
    is that of one cell. Also returns notes for the user, and whether any source is synthetic.
    """
    hazard = store.find(db, name)
    raster, given = hazard["rasters"][store.DEPTH], records.standard
    if "lon" not in given:
        raise BadInput("--depth-from needs positions, and the file has none.")
    lacks = given.reindex(columns=list(DEPTHS)).isna().all(axis=1)
    faults.add(lacks & given["lon"].isna(), "it has neither a depth nor a position")
    lon, lat = (given[axis].where(lacks & faults.sound).to_numpy(float) for axis in ("lon", "lat"))
    synthetic = hazard["synthetic"]
    if buildings:
        collection = db.named("buildings", "building collection", buildings)
        synthetic |= collection["synthetic"]
        depths, found = _deepest(db, raster, collection["id"], lon, lat)
        faults.add(lacks & ~found, f"no building is within {BUFFER_M} m of its position")
        where = "under its building"
        taken_as = f"the deepest water of hazard {name!r} under the record's building."
    else:
        depths, where = sampling.at(db, raster, lon, lat).highest, "at its position"
        taken_as = (
            f"those of hazard {name!r} at the record's position. Assess a model that learns from "
            "them with --sampling point."
        )
    mapped = pd.Series(depths, given.index)
    faults.add(lacks & mapped.isna(), f"the hazard has no data {where}")
    faults.add(lacks & (mapped == 0), f"the hazard is dry {where}")
    taken = lacks & faults.sound
    filled = given.assign(depth_m=given.reindex(columns=["depth_m"])["depth_m"].mask(taken, mapped))
    return replace(records, standard=filled), [f"{taken.sum():,} depths are {taken_as}"], synthetic


def _deepest(
    db: Database, raster: Row, collection_id: int, lon: Floats, lat: Floats
) -> tuple[Floats, np.ndarray]:
    """The deepest water under the building at each position, and which positions have one."""
    depths, found = np.full(len(lon), np.nan), np.zeros(len(lon), bool)
    placed = np.flatnonzero(np.isfinite(lon))
    points = {"lon": lon[placed].tolist(), "lat": lat[placed].tolist(), "buffer_m": BUFFER_M}
    if rows := db.rows("hazards.footprints_at", collection_id=collection_id, **points):
        at = placed[[row["number"] - 1 for row in rows]]
        footprints = sampling.Footprints([row["wkb"] for row in rows])
        depths[at], found[at] = sampling.under(db, raster, footprints).highest, True
    return depths, found
