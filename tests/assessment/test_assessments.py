import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import geopandas
import numpy as np
import pandas as pd
import pytest
from affine import Affine
from floods import finish, in_lon_lat, over, raster
from shapely import MultiPolygon, Polygon, box
from support import geojson, on_earth

from floodloss.assessment import job, needs
from floodloss.db import connect
from floodloss.ingest import regions
from floodloss.models import store
from floodloss.models.built_in import JRC

approx = pytest.approx


def test_wet_dry_and_unknown_stay_distinct(town):
    """Wet, dry, no data, off the map, half wet, dry beside no data, and wet beside it."""
    town.flood([[1, 0, np.nan, 2]])
    town.build(over(0), over(1), over(2), over(9), over(0, 2), over(1, 3), over(2, 4))
    [total] = town.assess()["totals"]
    assert town.column("exposure") == ["wet", "dry", "no_data", "no_data", "wet", "no_data", "wet"]
    assert town.column("depth_m") == [1, 0, None, None, 1, None, 2]
    assert town.column("known_fraction") == [1, 1, 0, 0, 1, 0.5, 0.5]
    assert town.column("loss") == approx([400, 0, None, None, 400, None, 600])
    assert (total["wet"], total["dry"], total["no_data"], total["partly_known"]) == (3, 1, 3, 1)
    assert (total["loss"], total["loss_low"]) == (approx(1400), None)


def test_empty_cells_can_mean_dry_but_off_the_map_never_does(town):
    town.flood([[1, np.nan]], "--nodata-is-dry")
    town.build(over(1), over(2))
    town.assess()
    assert town.column("loss") == [0, None]


def test_nothing_known_gives_no_total(town):
    town.flood([[1]])
    town.build(over(5))
    assert town.assess()["totals"][0]["loss"] is None


def test_a_curve_that_starts_above_zero_spares_the_dry_and_not_the_barely_wet(town):
    town.flood([[0, 1e-4, 7]])
    town.build(over(0), over(1), over(2))
    [total] = town.assess(model="jrc-north-america")["totals"]
    assert town.column("ratio_mean") == approx([0, 0.202, 1], abs=1e-4)
    assert town.column("applicable") == [True, True, False]
    assert total["loss_not_applicable"] == approx(1000)


def test_each_way_of_sampling(town):
    town.flood([[1, 3, *[0] * 8]])
    town.build(over(0, 10))
    for how, depth, ratio in [("mean", 2, 0.6 * 0.2), ("max", 3, 0.75), ("point", 0, 0)]:
        [total] = town.assess("--sampling", how)["totals"]
        assert (*town.column("depth_m"), *town.column("ratio_mean")) == approx((depth, ratio))
        assert total["loss_barely_wet"] == total["loss"]


def test_areas_are_true_on_a_lon_lat_map_at_high_latitude(town):
    grid = Affine(1e-4, 0, 18.999, 0, -1e-4, 70.001)
    town.flood(np.ones((20, 20)), crs="EPSG:4326", transform=grid)
    town.build((on_earth(box(0, 0, 20, 10), 19, 70), {}))
    assert town.assess()["totals"][0]["loss"] == approx(200 * 10 * 0.4, 2e-3)


def test_a_building_across_the_antimeridian_keeps_its_place(town, ok, sql, write):
    town.flood(np.ones((4, 4)), crs="EPSG:4326", transform=Affine(1e-3, 0, 179.998, 0, -1e-3, -17))
    ring = [(179.9999, -17.001), (-179.9998, -17.001), (-179.9998, -17.0011), (179.9999, -17.0011)]
    town.build((Polygon(ring), {}))
    island = MultiPolygon([box(179, -18, 180, -16), box(-180, -18, -179, -16)])
    ok("load", "regions", write("r.geojson", geojson((island, {"n": "i"}))), "--name-column", "n")
    [total] = town.assess("--sampling", "point")["totals"]
    at_the_zones_edge = 1.00086**2  # Areas are measured in UTM.
    assert total["loss"] == approx(31.946 * 11.067 * at_the_zones_edge * 10 * 0.4, 1e-4)
    assert sql("SELECT loss FROM report.region_losses") == [{"loss": total["loss"]}]


def test_homes_and_unknown_uses_are_covered_by_default(town):
    town.flood([[1, 1, 1]])
    town.build(over(0, building="house"), over(1, building="yes"), over(2, building="garage"))
    default = town.assess()
    assert (default["buildings"], default["left_out"]) == (2, 1)
    assert "not residential: 1" in default["notes"][0]
    assert town.assess("--all-buildings")["buildings"] == 3


def test_values_from_a_column_or_by_storey(town, refused):
    town.flood([[1, 1, 0]])
    levels = "building:levels"
    town.build(over(0, Worth=5000, **{levels: "2"}), over(1, **{levels: "2;3"}), over(2))
    money = ("--currency", "EUR", "--price-year", 2020, "--basis", "replacement")
    found = town.assess("--value-column", "worth", *money)
    assert town.column("loss") == approx([2000, None, 0])
    assert (found["totals"][0]["no_value"], found["currency"], found["price_year"]) == (
        1,
        "EUR",
        2020,
    )
    assert "'2;3'" in refused(*town.command("--per-storey", name="b"))
    town.assess("--per-storey", "--fill", "storeys=3")
    assert town.column("value") == approx([2000, 3000, 3000])
    town.build(over(0, storeys=1.5), over(1, storeys=0))
    assert "above 0" in refused(*town.command("--per-storey", name="b"))
    town.assess("--per-storey", "--fill", "storeys=1")
    assert town.column("value") == approx([1500, 1000])


def test_an_attribute_is_read_in_the_unit_of_its_name(town, ok, write):
    curve = write("c.csv", "#UNIT=meter\nwater depth,line\n0,0\n10,1")
    ok("curves", "import", curve, "--name", "line", "--format", "fiat")
    town.flood([[3, 3]])
    town.build(over(0, sill_ft=2, **{"Floor (cm)": 50}), over(1))
    for attribute, floor in {"sill_ft": 0.6096, "Floor (cm)": 0.5}.items():
        told = ("--use", f"floor_height_m={attribute}", "--fill", "floor_height_m=1")
        assert "converted to m" in town.assess(*told, model="line")["notes"][-2]
        assert town.column("loss") == approx([(3 - floor) * 100, 200])


def test_bad_requests_queue_nothing(town, refused, ok):
    town.flood([[1]])
    town.build(over(0, worth=-9999, note="high"))
    for options, cause in {
        ("--value-column", "wort"): "Did you mean 'worth'",
        ("--value-column", "worth"): "-9999",
        ("--value-column", "note"): "must be a number",
        ("--value-column", "worth", "--value-per-m2", 1): "not both",
        ("--per-storey",): "storeys is needed",
        ("--set", "floor_height_m=1"): "--raise-floors",
        ("--set", "depth_m=1"): "comes from the hazard",
        ("--set", "wall"): "NAME=VALUE",
        ("--damage-probability", 0.5): "twice",
        ("--protection", 10): "no expected annual damage",
        ("--hazard", "flood"): "named twice",
        ("--hazard", "flod"): "Did you mean 'flood'",
    }.items():
        assert cause in refused(*town.command(*options))
    assert "jrc-europe" in refused(*town.command(model="jrc-europa"))
    assert ok("jobs", "list") == []


def test_built_in_curves_need_what_their_cards_say(db):
    for name in JRC:
        assert needs.of_model(db, name) == needs.Needs(**store.load(db, name).card.model_dump())


def test_the_cut_into_areas_changes_nothing(town, db, monkeypatch):
    random = np.random.default_rng(0)
    town.flood(random.uniform(0, 3, (600, 600)))
    corners = random.uniform(0, 590, (300, 2))
    town.build(*((in_lon_lat(box(x, y, x + 9, y + 2)), {}) for x, y in corners))
    town.assess()
    monkeypatch.setattr(job, "BUILDINGS_A_UNIT", 30)
    assert town.ok("jobs", "show", town.assess(name="b")["job_id"])["units_total"] >= 10
    assert len(town.column("loss")) == 300
    assert town.column("loss") == town.column("loss", of="b")


def test_results_keep_their_buildings_and_hazard_until_they_are_deleted(town, ok, refused, db, url):
    town.flood([[1, 2]])
    town.build(over(0))
    ok(*town.command(), "--detach")
    assert town.column("loss") == []
    assert "queued" in refused("assessment", "export", "a", "-o", town.folder / "a.csv")
    town.build(over(1), over(0))
    finish(db, url)
    assert town.column("depth_m") == [1]
    assert town.column("geom IS NOT NULL") == [True]
    assert "--replace" in refused(*town.command())
    assert "rest on" in refused("hazard", "delete", "flood")
    assert "rest on buildings 'town': a." in refused("buildings", "delete", "town")
    ok("assessment", "delete", "a")
    ok("hazard", "delete", "flood")
    left = "SELECT (SELECT count(*) FROM losses) + count(*) AS n FROM collections"
    assert db.execute(left).fetchall() == [{"n": 1}]


def test_regions_may_nest_and_come_later(town, ok, sql, write):
    town.flood([[1, 2, np.nan]], "--return-period", 10)
    town.flood([[2, 2, 1]], "--return-period", 100, name="rare")
    town.build(over(0), over(1), over(2))
    town.assess(hazards=["flood", "rare"])
    shapes = {"west": box(-1, -1, 1.2, 2), "all": box(-1, -1, 4, 2), "far": box(8, 8, 9, 9)}
    areas = geojson(*((in_lon_lat(shape), {"n": name}) for name, shape in shapes.items()))
    ok("load", "regions", write("r.geojson", areas), "--name-column", "n")
    rows = sql("SELECT * FROM report.region_losses ORDER BY return_period, region")
    assert [row["loss"] for row in rows] == approx([1000, 400, 1600, 600])
    assert [row["no_data"] for row in rows] == [1, 0, 0, 0]
    assert {(row["loss_low"], row["loss_high"]) for row in rows} == {(None, None)}
    assert len({row["id"] for row in rows}) == 4
    assert sql("SELECT ead, complete FROM report.region_annual_losses ORDER BY region") == [
        {"ead": approx(0.045 * 1000 + 0.055 * 1600), "complete": False},
        {"ead": approx(0.045 * 400 + 0.055 * 600), "complete": True},
    ]


@pytest.mark.parametrize("first", ["regions", "assessment"])
def test_regions_are_replaced_while_an_assessment_ends(town, db, url, write, first):
    def load_regions(db, east=4):
        path = write("r.geojson", geojson((in_lon_lat(box(-1, -1, east, 2)), {"n": "r"})))
        regions.load(db, path, regions.LoadRegions(name_column="n", replace=True), lambda _: None)

    town.flood([[1, 2]])
    town.build(over(0), over(1))
    load_regions(db, east=1.2)
    town.ok(*town.command(), "--detach")
    steps = {"regions": load_regions, "assessment": partial(finish, url=url)}
    waiting = "SELECT FROM pg_locks WHERE pid = %s AND NOT granted"
    with connect(url) as other, ThreadPoolExecutor(1) as pool:
        with db.transaction():
            steps.pop(first)(db)
            second = pool.submit(*steps.values(), other)
            while not (second.done() or db.execute(waiting, [other.info.backend_pid]).rowcount):
                time.sleep(0.01)
        second.result()
    sums = db.execute("SELECT buildings, loss FROM report.region_losses").fetchall()
    assert sums == [{"buildings": 2, "loss": approx(1000)}]


def test_exports(town, ok, tmp_path):
    town.flood([[1, np.nan]])
    town.build(over(0), over(1))
    town.assess()
    readers = {"gpkg": geopandas.read_file, "parquet": geopandas.read_parquet}
    sheets = {"csv": pd.read_csv, "xlsx": partial(pd.read_excel, engine="openpyxl")}
    for suffix, read in (readers | sheets).items():
        ok("assessment", "export", "a", "-o", tmp_path / f"a.{suffix}")
        frame = read(tmp_path / f"a.{suffix}")
        assert frame["loss"].tolist() == approx([400, np.nan], nan_ok=True)
        if suffix in readers:
            assert frame.to_crs(32632).area.tolist() == approx([100, 100])
    ok("assessment", "export", "a", "--table", "totals", "-o", tmp_path / "t.csv")
    assert pd.read_csv(tmp_path / "t.csv")["loss"].tolist() == approx([400])


def test_a_levee_and_raised_floors(town, ok, refused, tmp_path):
    for years, (open_land, levee) in {
        10: ([1, 1, 1], [0, 1, np.nan]),
        100: ([2] * 3, [2, 3, 2]),
    }.items():
        town.flood([open_land], "--return-period", years, name=f"open{years}")
        town.flood([levee], "--return-period", years, name=f"levee{years}")
    town.build(over(0), over(1), over(2))
    town.assess("--currency", "EUR", hazards=["open10", "open100"])
    town.assess(hazards=["levee100", "levee10"], name="levee")
    compared = ok("assessment", "compare", "a", "levee")
    changes = [
        (r["change"], r["better"], r["worse"], r["not_compared"]) for r in compared["hazards"]
    ]
    assert changes == [(approx(-400), 1, 0, 1), (approx(150), 0, 1, 0)]
    assert compared["ead"]["change"] == approx(-400 * 0.045 + 150 * 0.055)
    ok("assessment", "compare", "a", "levee", "-o", tmp_path / "c.gpkg")
    by_building = geopandas.read_file(tmp_path / "c.gpkg")["change"].tolist()
    assert by_building == approx([-400, 0, np.nan, 0, 150, 0], nan_ok=True)

    town.assess("--raise-floors", 1, hazards=["open10", "open100"], name="raised")
    assert town.column("loss", of="raised") == approx([0] * 3 + [400] * 3)
    assert town.column("depth_m", of="raised") == [1] * 3 + [2] * 3
    town.assess("--currency", "USD", hazards=["open10"], name="dollars")
    assert "their currency is" in refused("assessment", "compare", "a", "dollars")
    town.build(over(1), over(0), name="renumbered")
    town.assess(hazards=["open10"], on="renumbered", name="other")
    assert "known loss in both" in refused("assessment", "compare", "a", "other")


def test_a_comparison_says_what_its_annual_damage_lacks(town, ok):
    town.build(over(0), over(1))
    for years, cells in {10: [1, np.nan], 50: [1, 1], 100: [2, 2]}.items():
        town.flood([cells], "--return-period", years, name=f"in{years}")
    town.assess(hazards=["in10", "in100"])
    town.assess(hazards=["in10", "in50", "in100"], name="b")
    compared = ok("assessment", "compare", "a", "b")
    assert (compared["ead"]["compared"], compared["ead"]["unknown"]) == (1, 1)
    assert "other return periods" in compared["notes"][0]
    assert "neither side" in compared["notes"][1]


def test_further_rasters_need_a_name_and_a_unit(town, refused, tmp_path):
    path = raster(tmp_path / "v.tif", [[1]])
    command = ("load", "hazard", path, "--name", "f", "--unit", "m", "--raster")
    assert "NAME:UNIT=FILE" in refused(*command, f"velocity={path}")
    assert "another name" in refused(*command, f"depth_m:m={path}")
    signed = raster(tmp_path / "signed.tif", [[-1.5, 1]])
    assert "down to -1.5" in refused(*command, f"velocity:m/s={signed}")
