"""How fast `floodloss load survey` reads a synthetic CSV file of 200,000 rows and 15 columns.

    python benchmarks/surveys.py

It runs in a local stack of its own, which it removes.
"""

import os
import subprocess
import sys
import tempfile
import time

import numpy as np
import pandas as pd

from floodloss.stack import services


def synthetic_survey(rows):
    random = np.random.default_rng(0)
    value = random.integers(100_000, 900_000, rows)
    return pd.DataFrame(
        {
            "event": random.choice(["Elbe 2002", "Danube 2013"], rows),
            "depth_m": random.uniform(0, 3, rows).round(2),
            "loss": (value * random.random(rows)).round(2),
            "value": value,
            "lon": random.uniform(6, 7, rows).round(6),
            "lat": random.uniform(50, 51, rows).round(6),
            "street": random.choice([f"Straße {n}" for n in range(900)], rows),
            "house_number": random.integers(1, 99, rows),
            "postcode": "01067",
            "wall": random.choice(["brick", "timber"], rows),
            "cellar": random.choice(["yes", "no"], rows),
            "age": random.integers(0, 120, rows),
            "duration": random.uniform(0, 200, rows).round(1),
            "floor_area": random.uniform(40, 400, rows).round(3),
        }
    )


def main():
    with tempfile.TemporaryDirectory(prefix="floodloss-benchmark-") as scratch:
        os.environ.update(FLOODLOSS_HOME=f"{scratch}/home", FLOODLOSS_DATABASE_URL="")
        try:
            services.open_database().close()
            for rows in (200, 200_000):
                synthetic_survey(rows).to_csv(file := f"{scratch}/s.csv", index_label="record_id")
                load = ["load", "survey", file, "--name", f"rows_{rows}", "--synthetic"]
                start = time.perf_counter()
                subprocess.run(
                    [sys.executable, "-m", "floodloss", *load], check=True, capture_output=True
                )
                print(f"{rows:,} rows: {time.perf_counter() - start:.1f} s")
        finally:
            services.stop()


if __name__ == "__main__":
    main()
