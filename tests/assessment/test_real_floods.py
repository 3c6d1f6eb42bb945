import subprocess
import sys

import pytest
import rasterio
import rasterio.shutil
from rasterio.vrt import WarpedVRT

# DamageScanner 1.0.1 on the same footprints, map and curve, as benchmarks/assessment.py prints it.
DAMAGESCANNER = 337_302_060


def test_kampen_on_a_real_worker(ok, data, write, tmp_path, start_worker):
    start_worker(cores=1)
    ok("load", "buildings", data / "kampen/kampen.osm.pbf", "--name", "kampen")
    with (
        rasterio.open(data / "kampen/inundation_map.tif") as source,
        WarpedVRT(source, crs="EPSG:4326", nodata=-1) as warped,
    ):
        rasterio.shutil.copy(warped, tmp_path / "warped.tif")
    ok("load", "hazard", data / "kampen/inundation_map.tif", "--name", "own", "--unit", "m")
    ok("load", "hazard", tmp_path / "warped.tif", "--name", "warped", "--unit", "m")
    line = write("line.csv", "depth_m,all\n0,0\n15,1")
    ok("curves", "import", line, "--name", "line", "--format", "damagescanner")
    found = ok(
        *("assess", "k", "--buildings", "kampen", "--hazard", "own", "--hazard", "warped"),
        *("--model", "line", "--value-per-m2", 600, "--all-buildings"),
    )
    own, warped = (total["loss"] for total in found["totals"])
    assert (found["buildings"], found["units_total"] > 1) == (29_668, True)
    assert own == pytest.approx(DAMAGESCANNER, 0.01)
    assert warped == pytest.approx(own, 0.02)


def test_canflood_from_levels_and_terrain(town, ok, data):
    folder, periods = data / "canflood", ["0050", "0100", "0200", "1000"]
    ok("load", "buildings", folder / "finv_tut7_polys.gpkg", "--name", "town")
    for years in periods:
        ok(
            *("load", "hazard", folder / f"haz_{years}.tif", "--name", years, "--unit", "m"),
            *("--terrain", folder / "dtm_ct2.tif", "--return-period", years, "--nodata-is-dry"),
        )
    found = town.assess("--value-column", "f0_cap", "--all-buildings", hazards=periods)
    losses = [total["loss"] for total in found["totals"]]
    assert found["buildings"] == 377
    assert losses == sorted(set(losses))
    assert losses[0] / 50 < found["ead"] < losses[-1] / 50
    assert (
        0 == min(depths := [d for d in town.column("depth_m") if d is not None]) < max(depths) < 8
    )


def test_quito_in_centimetres_loads_in_under_500_mb(town, ok, data, refused):
    load = ("load", "hazard", data / "quito/wdmax_cm.tif", "--name", "flood", "--unit")
    assert "2,511 m" in refused(*load, "m")
    # A child's peak starts from its parent's size, so a small process stands between.
    measure = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True); "
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    command = [sys.executable, "-c", measure, sys.executable, "-m", "floodloss", *load, "cm"]
    peak = int(subprocess.run(command, check=True, capture_output=True).stdout.split()[-1])
    assert peak * (1 if sys.platform == "darwin" else 1024) < 500e6
    assert ok("hazard", "show", "flood")["max_depth_m"] == 25.11
    ok("load", "buildings", data / "quito/OBM_subset.geojson", "--name", "town")
    [mean], [deepest] = (
        town.assess("--sampling", how, model="jrc-south-america")["totals"]
        for how in ("mean", "max")
    )
    assert (mean["no_data"], mean["wet"] > 100) == (0, True)
    assert deepest["loss"] / mean["loss"] == pytest.approx(1.28, abs=0.03)
