"""A synthetic damage survey of any loaded buildings."""

from pathlib import Path

import numpy as np
import pandas as pd

from floodloss.db import Database
from floodloss.errors import BadInput

RULE = "0.2 × √depth × (130 m² / area)^0.5 × (1 + 0.8 × (bound_ratio − 1)), with noise"
LEAST_BUILDINGS = 30
GPS_ERROR_M = 2.0
# Each flood is a little worse or milder than the rule, which gives totals their interval.
EVENT_FACTORS = np.array([0.85, 0.95, 1.0, 1.05, 1.15])


def write_survey(db: Database, buildings: str, path: Path, records: int, seed: int) -> None:
    """Like a real survey, it has missing losses and positions that are off."""
    dwellings = pd.DataFrame(db.rows("demo.dwellings", collection=buildings, limit=records))
    if (n := len(dwellings)) < LEAST_BUILDINGS:
        raise BadInput(f"The demo needs {LEAST_BUILDINGS} dwellings or more. The file has {n}.")
    random = np.random.default_rng(seed)
    depth = random.gamma(2.2, 0.5, n).clip(0.05, 5).round(2)
    size = (130 / dwellings["area"]) ** 0.5
    shape = 1 + 0.8 * (dwellings["bound_ratio"] - 1)
    event = np.arange(n) % len(EVENT_FACTORS)
    noise = EVENT_FACTORS[event] * random.lognormal(0, 0.25, n)
    loss = (0.2 * np.sqrt(depth) * size * shape * noise).clip(0, 1)
    error_m = random.normal(0, GPS_ERROR_M, (2, n)) * np.where(random.random(n) < 0.03, 20, 1)
    survey = {
        "record_id": [f"synthetic-{number}" for number in range(1, n + 1)],
        "event": [f"synthetic flood {number + 1}" for number in event],
        "region": np.where(dwellings["lon"] < dwellings["lon"].median(), "west", "east"),
        "lon": (dwellings["lon"] + error_m[0] / dwellings["metres_east"]).round(7),
        "lat": (dwellings["lat"] + error_m[1] / dwellings["metres_north"]).round(7),
        "depth_m": depth,
        "loss_ratio": loss.round(4).mask(random.random(n) < 0.04),
    }
    pd.DataFrame(survey).to_csv(path, index=False)
