"""What workers do for an assessment: one area, and at the end the totals."""

import io
from collections.abc import Callable

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv

from floodloss.assessment import losses, stock
from floodloss.assessment.inputs import Input
from floodloss.assessment.request import Assess
from floodloss.db import Database
from floodloss.db.queries import query
from floodloss.jobs.kind import Unit
from floodloss.models import store

BARELY_WET = 0.25
# Regions may be loaded later, so SQL finds their intervals. These are the ratios of variance to
# squared total at which floodloss.interval_end looks them up.
NOISES = np.expm1((np.arange(65) / 32) ** 4)


def assess_area(db: Database, unit: Unit) -> Callable[[], None]:
    stored = db.one("assessments.of_job", id=unit.job_id)
    request, inputs = Assess.of(**stored["settings"]), [Input(**i) for i in stored["inputs"]]
    model = store.load(db, stored["model"])
    scope = {"collection_id": stored["collection_id"], "all_buildings": request.all_buildings}
    buildings = stock.read(db, scope | unit.task, request, inputs)
    text = io.BytesIO()
    for assessed in db.rows("assessments.hazards", id=unit.job_id):
        rasters = {r["quantity"]: r for r in db.rows("hazards.rasters", id=assessed["hazard_id"])}
        frame = losses.compute(db, buildings, rasters, model, request, inputs, stored["sampling"])
        _write(frame.assign(assessed_id=assessed["id"]), text)

    def keep() -> None:
        with db.cursor().copy(query("assessments.copy_losses")) as copy:
            copy.write(text.getbuffer())

    return keep


def add_up(db: Database, job_id: int) -> None:
    stored = db.one("assessments.of_job", id=job_id)
    shared_error = store.load(db, stored["model"]).card.shared_error
    for assessed in db.rows("assessments.hazards", id=job_id):
        about = {"id": assessed["id"], "barely_wet": BARELY_WET}
        sums = db.one("assessments.add_up", **about, is_scaled=stored["sampling"] == "mean")
        if shared_error and sums["loss"] is not None:
            low, high = (0.0, 0.0)
            if sums["loss"]:
                low, high = shared_error.interval(sums["loss"], sums["variance"], sums["ceiling"])
            db.run("assessments.set_interval", id=assessed["id"], low=float(low), high=float(high))
    if shared_error:
        lows, highs = np.log([shared_error.interval(1, noise, np.inf) for noise in NOISES]).T
        db.run("assessments.set_ends", id=job_id, lows=lows.tolist(), highs=highs.tolist())
    if stored["ead_convention"]:
        db.run("assessments.check_annual", id=job_id)
    db.run("region_sums.hold_regions")
    db.run("region_sums.add_up", **stored, names=None)


def _write(frame: pd.DataFrame, text: io.BytesIO) -> None:
    """NaN becomes NULL."""
    table = pa.Table.from_pandas(frame, preserve_index=False, nthreads=1)
    csv.write_csv(table, text, csv.WriteOptions(include_header=False))
