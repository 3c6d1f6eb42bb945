"""DamageScanner's side of benchmarks/assessment.py. It runs in a Python of its own, 3.12 or newer.

python benchmarks/damagescanner_run.py MAP.tif BUILDINGS.gpkg CURVES.csv VALUE_PER_M2
"""

import json
import sys
import time
from pathlib import Path

import geopandas
from damagescanner.vector import VectorScanner

depths, footprints, curves = map(Path, sys.argv[1:4])
buildings = geopandas.read_file(footprints).assign(object_type="building")
values = {"building": float(sys.argv[4])}
start, cpu = time.perf_counter(), time.process_time()
losses = VectorScanner(depths, buildings, curves, values, gridded=False, disable_progress=True)
times = {"call_s": time.perf_counter() - start, "cpu_s": time.process_time() - cpu}
print(json.dumps(times | {"loss": float(losses["damage"].sum())}))
