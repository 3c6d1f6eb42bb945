import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest
import rasterio
import rasterio.shutil
from affine import Affine
from floods import GRID, UTM, in_lon_lat, over, raster
from shapely import Point

from floodloss.errors import BadInput
from floodloss.hazards import store, tiles
from floodloss.hazards.grid import Grid
from floodloss.ingest.hazard import loading

NAN = pytest.approx(np.nan, nan_ok=True)


def stored(db, name="flood"):
    """The cells of the first tile."""
    found = store.find(db, name)["rasters"]["depth_m"]
    [cells] = tiles.read(db, found["id"], Grid.of(found), [0])
    return cells.astype(float).round(5).tolist()


@pytest.fixture
def refusal(refused, ok, tmp_path):
    def refusal(cells, *options, unit="m", **profile):
        path = raster(tmp_path / "bad.tif", cells, **profile)
        message = refused("load", "hazard", path, "--name", "bad", "--unit", unit, *options)
        assert "bad" not in [hazard["name"] for hazard in ok("hazard", "list")]
        return message

    return refusal


def test_depths_are_stored_in_metres(town, db):
    for unit, value in {"m": 1.524, "cm": 152.4, "mm": 1524, "ft": 5}.items():
        town.flood([[value, 0, -9999, -0.2]], name=unit, unit=unit, nodata=-9999)
        assert stored(db, unit) == [[1.524, 0, NAN, 0]]


def test_the_unit_is_required(refused, tmp_path):
    assert "--unit" in refused("load", "hazard", raster(tmp_path / "f.tif", [[1]]), "--name", "f")


def test_depths_that_do_not_suit_the_unit_are_refused(town, refusal):
    assert "--unit" in refusal([[1500, 300]])
    assert "--terrain" in refusal([[12, 13, 11]])
    assert "hardly a flood" in refusal([[1.5, 3]], unit="cm")
    assert "--max-depth 80" in refusal([[1, 1, 80]], "--max-depth", 70)
    assert town.flood([[1, 1, 80]], "--max-depth", 80)["max_depth_m"] == 80


def test_an_undeclared_code_is_refused_with_the_option_that_settles_it(town, db, refusal):
    codes = {-9999: "float32", -3.4028235e38: "float32", 255: "uint8", 999: "int16"}
    for code, dtype in codes.items():
        message = refusal([[100, 0, code]], unit="cm", dtype=dtype)
        option = message[message.index("--nodata") :].split()[:2]
        town.flood([[100, 0, code]], *option, "--replace", unit="cm", dtype=dtype)
        assert stored(db) == [[1, 0, NAN]], code


def test_rarer_codes_do_not_pass_for_dry(town, db, refusal):
    assert "--nodata -999999 " in refusal([[1, -999999]])
    assert "--nodata -9999.9004 " in refusal([[0, -9999.9]])
    town.flood([[1, -9999.9]], "--nodata", -9999.9004)
    assert stored(db) == [[1, NAN]]
    town.flood([[1, -9999.9]], "--keep", -9999.9004, "--replace")
    assert stored(db) == [[1, 0]]


def test_a_true_value_that_looks_like_a_code_stays(town, db):
    town.flood([[999, 1200]], unit="mm")
    assert stored(db) == [[0.999, 1.2]]
    town.flood([[999, 200]], "--keep", 999, "--replace", unit="mm")
    assert stored(db) == [[0.999, 0.2]]


def test_scales_masks_and_other_formats_are_honoured(town, ok, db, tmp_path):
    path = raster(tmp_path / "packed.tif", [[15, 20]], dtype="int16")
    with rasterio.open(path, "r+") as file:
        file.scales = [0.1]
        file.write_mask(np.array([[True, False]]))
    ok("load", "hazard", path, "--name", "flood", "--unit", "m")
    assert stored(db) == [[1.5, NAN]]
    plain = raster(tmp_path / "plain.tif", [[1.5, -1]], nodata=-1)
    for driver, suffix in {"AAIGrid": "asc", "netCDF": "nc", "HFA": "img", "VRT": "vrt"}.items():
        rasterio.shutil.copy(plain, tmp_path / f"f.{suffix}", driver=driver)
        ok("load", "hazard", tmp_path / f"f.{suffix}", "--name", driver, "--unit", "m")
        assert stored(db, driver) == [[1.5, NAN]]


ESRI = "ncols 2\nnrows 2\nxllcorner 500000\nyllcorner 5600000\ncellsize 10\n"
GRASS = "north: 5600020\nsouth: 5600000\neast: 500020\nwest: 500000\nrows: 2\ncols: 2\n"
AS_TEXT = ("--name", "flood", "--unit", "m", "--crs", UTM, "--replace")


def test_a_word_in_a_text_grid_is_never_dry(ok, db, write):
    for text in (
        f"{ESRI}NODATA_value -9999\nNA 2.0\n-9999 0",
        f"{ESRI}nan 2\n#N/A 0",
        f"{ESRI}NODATA_value x\nx 2\nX 0",
        f"{ESRI}NODATA_value -3.4028235e+38\n-3.4028235e+38 2\n* 0",
        f"\ufeff{ESRI}\n-\t2,0\nnull\t0,0\n\n".replace("\n", "\r\n"),
        f"{GRASS}* 2\n* 0",
    ):
        ok("load", "hazard", write("f.asc", text), *AS_TEXT)
        assert stored(db) == [[NAN, 2], [NAN, 0]], text
    ok("load", "hazard", write("f.asc", f"{ESRI}0,25 1,5\n1e-1 0"), *AS_TEXT)
    assert stored(db) == [[0.25, 1.5], [0.1, 0]]
    ok("load", "hazard", write("f.xyz", "x,y,z\n5,15,nan\n15,15,2\n5,5,1\n15,5,0"), *AS_TEXT)
    assert stored(db) == [[NAN, 2], [1, 0]]


def test_a_text_grid_that_gdal_would_misread_is_refused(refused, write):
    for text, cause in {
        f"{ESRI}1 2\n1 deep": "Line 7 of f.txt holds 'deep'",
        f"{ESRI}1 2\n1 1.2.3": "'1.2.3'",
        f"{ESRI}1 2 3\n1 2 3": "6 cells, but its header gives 2 rows and 2 columns",
        f"{GRASS}multiplier: 0.1\n1 2\n1 2": "'multiplier:'",
        "x y z\n5 15 1.5\n15 15 NA\n5 5 1\n15 5 2": "Line 3",
    }.items():
        assert cause in refused("load", "hazard", write("f.txt", text), *AS_TEXT)


def test_a_word_is_never_dry_through_a_vrt_either(ok, refused, db, write):
    def vrt(name, source):
        return write(
            name,
            '<VRTDataset rasterXSize="2" rasterYSize="2"><GeoTransform>500000,10,0,5600020,0,-10'
            '</GeoTransform><VRTRasterBand dataType="Float32"><SimpleSource><SourceFilename '
            f'relativeToVRT="1">{source}</SourceFilename></SimpleSource></VRTRasterBand></VRTDataset>',
        )

    vrt("inner.vrt", "part.txt")
    for path in (vrt("direct.vrt", "part.txt"), vrt("nested.vrt", "inner.vrt")):
        for text, cause in {
            f"{ESRI}1 2\n1 NA": "Line 7 of part.txt holds 'NA'",
            f"{ESRI}NODATA_value x\n1 2\n1 x": "holds 'x'",
            f"{ESRI}1 2 3\n1 2 3": "6 cells",
            "x y z\n5 15 1.5\n15 15 NA\n5 5 1\n15 5 2": "Line 3 of part.txt",
        }.items():
            write("part.txt", text)
            assert cause in refused("load", "hazard", path, *AS_TEXT)
        write("part.txt", f"{ESRI}1 2\n0,5 0")
        ok("load", "hazard", path, *AS_TEXT)
        assert stored(db) == [[1, 2], [0.5, 0]]


def test_what_the_file_leaves_open_must_be_said(town, db, refusal):
    assert "--crs" in refusal([[1]], crs=None)
    assert "not on Earth" in refusal([[1]], crs="EPSG:4326")
    assert "--band" in refusal([[[1]], [[2]]])
    assert "picture" in refusal([[[1]], [[2]], [[3]]], dtype="uint8", photometric="rgb")
    assert "no data in any cell" in refusal([[np.nan]])
    town.flood([[[1]], [[2]]], "--band", 2, "--crs", "EPSG:32632", crs=None)
    assert stored(db) == [[2]]


def test_a_faulty_file_costs_nothing(town, db, refused, write, tmp_path):
    town.flood([[1]])
    whole = raster(tmp_path / "cut.tif", np.ones((600, 600)))
    whole.write_bytes(whole.read_bytes()[:900_000])
    again = ("--name", "flood", "--unit", "m", "--replace")
    assert "cut short" in refused("load", "hazard", whole, *again)
    assert "no raster" in refused("load", "hazard", write("f.tif", "hello"), *again)
    assert stored(db) == [[1]]


def test_too_many_cells_are_refused_before_any_is_read(refused, write):
    huge = write(
        "huge.vrt",
        '<VRTDataset rasterXSize="200000" rasterYSize="200000"><SRS>EPSG:32632</SRS><GeoTransform>'
        '500000,1,0,5600000,0,-1</GeoTransform><VRTRasterBand dataType="Byte"/></VRTDataset>',
    )
    assert "10,000,000,000 cells" in refused("load", "hazard", huge, "--name", "h", "--unit", "m")


def test_dry_tiles_take_no_room(town, db):
    cells = np.zeros((1024, 1024))
    cells[700, 700] = 1
    assert town.flood(cells)["stored_bytes"] < 200
    assert db.execute("SELECT number FROM tiles").fetchall() == [{"number": 10}]


def test_terrain_is_subtracted_cell_by_cell(town, tmp_path):
    """The footprint's mean level is below its mean ground, and yet half of it is under water."""
    terrain = raster(tmp_path / "dem.tif", [[9, 14, np.nan]])
    town.flood([[10, 10, 10]], "--terrain", terrain)
    town.build(over(0, 2), over(2))
    town.assess()
    assert town.column("depth_m") == [1, None]
    assert town.column("wet_fraction") == [pytest.approx(0.5), None]


def test_terrain_may_have_another_grid_crs_and_unit(town, db, tmp_path, refusal):
    fine = GRID @ Affine.translation(-1, 0) @ Affine.scale(0.5, 1 / 2)
    terrain = raster(tmp_path / "fine.tif", [[0, 0, 900, 950, 1100, 800]] * 2, fine)
    town.flood([[10, 10.5]], "--terrain", terrain, "--terrain-unit", "cm")
    assert stored(db) == [[1, 0.5, 0, 2.5]] * 2

    seam = in_lon_lat(Point(1, 0.5))
    coarse = Affine(0.01, 0, seam.x - 0.01, 0, -0.01, seam.y + 0.005)
    terrain = raster(tmp_path / "coarse.tif", [[9, 8]], coarse, "EPSG:4326")
    town.flood([[10, 10]], "--terrain", terrain, "--replace")
    assert stored(db) == [[1, 2]]
    far = raster(tmp_path / "far.tif", [[9]], GRID @ Affine.translation(50, 0))
    assert "do not overlap" in refusal([[10]], "--terrain", far)
    assert "dem.tif holds -9999" in refusal(
        [[10, 10]], "--terrain", raster(tmp_path / "dem.tif", [[9, -9999]])
    )


def test_a_level_of_zero_over_ground_below_the_datum_is_not_guessed_at(town, db, refusal, tmp_path):
    polder = ("--terrain", raster(tmp_path / "dem.tif", [[-2, -2]]))
    assert "--dry 0" in refusal([[0, -1]], *polder)
    town.flood([[0, -1]], *polder, "--dry", 0)
    assert stored(db) == [[0, 1]]
    town.flood([[0, -1]], *polder, "--keep", 0, "--replace")
    assert stored(db) == [[2, 1]]


def test_an_upload_makes_gdal_read_nothing_else(db, tmp_path):
    asked = []

    class Listener(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

        do_HEAD = do_GET

    def upload(path):
        request = loading.LoadHazard.of(name="flood", unit="m", replace=True)
        return loading.load(db, path, request, lambda _: None)

    other = raster(tmp_path / "other.tif", [[1]])
    rasterio.shutil.copy(other, tmp_path / "disguised.tif", driver="VRT")
    with pytest.raises(BadInput, match="as an upload must be"):
        upload(tmp_path / "disguised.tif")

    sidecar = '<PAMDataset><PAMRasterBand band="1"><Scale>2</Scale></PAMRasterBand></PAMDataset>'
    (tmp_path / "other.tif.aux.xml").write_text(sidecar)
    assert upload(other)["max_depth_m"] == 1

    with HTTPServer(("127.0.0.1", 0), Listener) as server:
        tagged = raster(tmp_path / "tagged.tif", [[1]])
        with rasterio.open(tagged, "r+") as file:
            url = f"/vsicurl/http://127.0.0.1:{server.server_port}/o.tif"
            file.update_tags(ns="OVERVIEWS", OVERVIEW_FILE=url)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        with pytest.raises(BadInput, match="refers to another file"):
            upload(tagged)
        server.shutdown()
    assert asked == []


def test_a_survey_takes_the_depths_it_lacks_from_a_hazard(town, ok, sql, write, refused):
    town.flood([[1.25, 0, np.nan]], "--synthetic")
    places = [in_lon_lat(Point(column + 0.5, 0.5)) for column in (0, 1, 2, 0)]
    rows = [f"{place.x},{place.y},0.5" for place in places]
    bare = write("bare.csv", "\n".join(["lon,lat,loss_ratio", *rows[:3]]))
    at_point = ("--depth-from", "flood", "--depth-at-point")
    loaded = ok("load", "survey", bare, "--name", "s", *at_point)
    assert loaded["synthetic"]
    assert sql("SELECT depth_m FROM report.observations") == [{"depth_m": 1.25}]
    assert {step["reason"] for step in loaded["funnel"] if step["dropped"]} == {
        "the hazard is dry at its position",
        "the hazard has no data at its position",
    }
    mixed = write("m.csv", f"depth_cm,lon,lat,loss_ratio\n40,{rows[0]}\n,{rows[3]}")
    ok("load", "survey", mixed, "--name", "s", *at_point, "--replace")
    assert [row["depth_m"] for row in sql("SELECT * FROM report.observations")] == [0.4, 1.25]
    nowhere = write("n.csv", "record_id,loss_ratio\n1,0.5")
    assert "positions" in refused("load", "survey", nowhere, "--name", "n", *at_point)


def test_a_survey_takes_the_depths_that_an_assessment_would(town, ok, sql, write, refused):
    """Inside on a dry cell, 3 m outside, in a dry building, and far from any."""
    town.flood([[0, 2, 1, 0, 0, 0, 0, 3]])
    town.build(over(0, 2), over(2), over(4))
    places = [in_lon_lat(Point(column, 0.5)) for column in (7.5, 0.5, 3.3, 4.5)]
    rows = [f"{place.x},{place.y},0.5" for place in places]
    file = write("s.csv", "\n".join(["lon,lat,loss_ratio", *rows]))
    load = ("load", "survey", file, "--name", "s", "--depth-from", "flood")
    assert "--depth-under BUILDINGS" in refused(*load)
    assert {s["reason"] for s in ok(*load, "--depth-under", "town")["funnel"] if s["dropped"]} == {
        "the hazard is dry under its building",
        "no building is within 5 m of its position",
    }
    town.assess("--sampling", "max")
    surveyed = [row["depth_m"] for row in sql("SELECT * FROM report.observations ORDER BY lon")]
    assert surveyed == town.column("depth_m")[:2] == [2, 1]


def test_jamaica_names_both_of_its_codes(ok, refused, data):
    command = ("load", "hazard", data / "misc/FD_1in1000.tif", "--name", "j", "--unit", "m")
    assert "-9999 in 5,547,127 cells and 999 in 371,592 cells" in refused(*command)
    loaded = ok(*command, "--dry", -9999, "--nodata", 999)
    assert (loaded["wet_cells"], loaded["no_data_cells"]) == (81_281, 371_592)
