"""Depths for survey records that have a position and no depth."""

from dataclasses import replace

import pandas as pd

from floodloss.columns import DEPTHS
from floodloss.db import Database
from floodloss.errors import BadInput
from floodloss.hazards import sampling, store
from floodloss.ingest.faults import Faults
from floodloss.ingest.survey.reading import Records


def fill(
    db: Database, name: str, records: Records, faults: Faults
) -> tuple[Records, list[str], bool]:
    """Surveyed depths stay. A damaged building where the map is dry gets no depth of 0.

    Also returns notes for the user, and whether the hazard is synthetic.
    """
    hazard = store.find(db, name)
    raster, given = hazard["rasters"][store.DEPTH], records.standard
    if "lon" not in given:
        raise BadInput("--depth-from needs positions, and the file has none.")
    lacks = given.reindex(columns=list(DEPTHS)).isna().all(axis=1)
    lon, lat = (given[axis].to_numpy(float) for axis in ("lon", "lat"))
    mapped = pd.Series(sampling.at(db, raster, lon, lat).highest, given.index)
    faults.add(lacks & given["lon"].isna(), "it has neither a depth nor a position")
    faults.add(lacks & mapped.isna(), "the hazard has no data at its position")
    faults.add(lacks & (mapped == 0), "the hazard is dry at its position")
    taken = lacks & faults.sound
    depths = given.reindex(columns=["depth_m"])["depth_m"].mask(taken, mapped)
    note = f"{taken.sum():,} depths are those of hazard {name!r} at the record's position."
    return replace(records, standard=given.assign(depth_m=depths)), [note], hazard["synthetic"]
