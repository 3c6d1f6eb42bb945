"""Buildings from vector files."""

import json
import sqlite3
import zipfile
from contextlib import closing

import geopandas
import pyarrow as pa
import pyogrio
import pytest
import shapely
from shapely import box
from support import geojson, on_earth

TOWN = geopandas.GeoDataFrame(
    {"id": [7, 9], "building": ["House", "garage"], "storeys": [2.5, None], "city": ["Düren"] * 2},
    geometry=[on_earth(box(0, 0, 20, 10)), on_earth(box(100, 0, 110, 10))],
    crs=4326,
)


@pytest.fixture
def load(ok, sql):
    def load(path, *options):
        ok("load", "buildings", path, "--name", "b", *options)
        return sql("SELECT *, ST_XMin(geom) AS west FROM report.buildings ORDER BY source_id")

    return load


@pytest.fixture
def check(load):
    def check(path, *options):
        house, garage = load(path, *options)
        assert (house["source_id"], house["residential"], garage["residential"]) == (
            "7",
            True,
            False,
        )
        assert (house["area"], house["west"]) == (pytest.approx(200, rel=2e-3), pytest.approx(6.1))
        assert (house["attributes"]["storeys"], "storeys" in garage["attributes"]) == (2.5, False)
        assert house["attributes"]["city"] == "Düren"

    return check


@pytest.mark.parametrize("crs", [4326, 3857, 25832, 31466, 3035])
@pytest.mark.parametrize("suffix", ["gpkg", "shp", "geojson", "fgb", "parquet"])
def test_every_format_in_any_crs(check, tmp_path, suffix, crs):
    layer, path = TOWN.to_crs(crs), tmp_path / f"b.{suffix}"
    (layer.to_parquet if suffix == "parquet" else layer.to_file)(path)
    check(path)


def test_geoparquet_with_native_geometry(check, tmp_path):
    TOWN.to_parquet(tmp_path / "b.parquet", geometry_encoding="geoarrow")
    check(tmp_path / "b.parquet")


def test_a_zipped_folder_with_a_shapefile_in_three_dimensions(check, tmp_path):
    TOWN.set_geometry(TOWN.force_3d(12)).to_file(tmp_path / "b.shp")
    with zipfile.ZipFile(tmp_path / "town.zip", "w") as archive:
        for part in tmp_path.glob("b.*"):
            archive.write(part, f"export/{part.name}")
    check(tmp_path / "town.zip")


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_shapefile_that_declares_no_encoding(load, tmp_path, encoding):
    TOWN.assign(Höhe=7).to_file(tmp_path / "b.shp", encoding=encoding)
    (tmp_path / "b.cpg").unlink()
    attributes = load(tmp_path / "b.shp")[0]["attributes"]
    assert (attributes["city"], attributes["Höhe"]) == ("Düren", 7)


def test_geojson_must_be_utf8(refused, write):
    path = write("b.geojson", TOWN.to_json(ensure_ascii=False), "cp1252")
    assert "Save it as UTF-8" in refused("load", "buildings", path, "--name", "b")


def test_a_missing_or_wrong_crs_names_the_option(check, refused, write, tmp_path):
    TOWN.to_crs(25832).to_file(tmp_path / "b.shp")
    (tmp_path / "b.prj").unlink()
    in_metres = write("b.geojson", geojson(*TOWN.to_crs(25832).geometry))
    for path in (tmp_path / "b.shp", in_metres):
        assert "--crs" in refused("load", "buildings", path, "--name", "b")
    assert "not a known CRS" in refused("load", "buildings", in_metres, "--name", "b", "--crs", "x")
    check(tmp_path / "b.shp", "--crs", "EPSG:25832")


def test_layers(check, refused, tmp_path):
    path = tmp_path / "b.gpkg"
    TOWN.set_geometry(TOWN.representative_point()).to_file(path, layer="entrances")
    TOWN.to_file(path, layer="houses")
    check(path)
    TOWN.to_file(path, layer="parcels")
    assert "houses, parcels" in refused("load", "buildings", path, "--name", "c")
    check(path, "--layer", "houses", "--replace")


def test_arcs_are_straightened(load, db, tmp_path):
    circle = "CURVEPOLYGON(CIRCULARSTRING(499990 5600000, 500010 5600000, 499990 5600000))"
    wkb = db.execute("SELECT ST_AsBinary(%s::geometry) AS wkb", [circle]).fetchone()["wkb"]
    options = {"geometry_name": "geom", "geometry_type": "Unknown", "crs": "EPSG:25832"}
    pyogrio.write_arrow(pa.table({"geom": [wkb]}), tmp_path / "b.gpkg", **options)
    with closing(sqlite3.connect(tmp_path / "b.gpkg")) as file:
        assert wkb in file.execute("SELECT geom FROM b").fetchone()[0]
    assert load(tmp_path / "b.gpkg")[0]["area"] == pytest.approx(314.16, rel=2e-3)


def test_broken_features_are_listed_and_stop_nothing(load, sql, write):
    pinched = [(0, 0), (20, 0), (20, 20), (10, 20), (15, 10), (5, 10), (10, 20), (0, 20)]
    shapes = {
        "sound": box(0, 0, 10, 10),
        "touches itself": shapely.Polygon(pinched),
        "with a stray line": shapely.GeometryCollection(
            [box(0, 0, 10, 10), box(0, 0, 1, 1).boundary]
        ),
        "bow tie": shapely.Polygon([(0, 0), (10, 10), (10, 0), (0, 10)]),
        "line": box(0, 0, 10, 10).boundary,
    }
    features = [(on_earth(shape), {"id": name}) for name, shape in shapes.items()]
    features += [(None, {"id": "nothing"}), (box(0, 95, 1, 96), {"id": "off the Earth"})]
    areas = {row["source_id"]: row["area"] for row in load(write("b.geojson", geojson(*features)))}
    expected = {"sound": 100, "touches itself": 350, "with a stray line": 100}
    assert areas == pytest.approx(expected, rel=2e-3)
    rejected = {row["source_id"] for row in sql("TABLE report.rejected_buildings")}
    assert rejected == {"bow tie", "line", "nothing", "off the Earth"}


def test_a_footprint_cut_at_the_antimeridian_is_one_building(load, write):
    halves = box(179.9999, 0, 180, 0.0001) | box(-180, 0, -179.9999, 0.0001)
    [building] = load(write("b.geojson", geojson(halves)))
    assert building["perimeter"] == pytest.approx(2 * (22.26 + 11.06), rel=2e-3)


def test_repeated_ids(load, refused, write):
    path = write("b.geojson", geojson(*((shape, {"osm_id": 5}) for shape in TOWN.geometry)))
    message = refused("load", "buildings", path, "--name", "b", "--id-column", "osm_id")
    assert "repeats '5'" in message
    assert [row["source_id"] for row in load(path)] == ["1", "2"]


def test_a_box_or_a_region_limits_the_load(load, ok, refused, write, tmp_path):
    TOWN.to_file(path := tmp_path / "b.gpkg")
    assert [row["source_id"] for row in load(path, "--bbox", "6,50,6.1001,51")] == ["7"]
    east = write("r.geojson", geojson((on_earth(box(50, -50, 200, 50)), {"name": "east"})))
    ok("load", "regions", east, "--name-column", "name")
    assert [row["source_id"] for row in load(path, "--region", "east", "--replace")] == ["9"]
    assert "2 buildings lie outside" in refused(
        "load", "buildings", path, "--name", "c", "--bbox", "0,0,1,1"
    )
    assert "west,south" in refused("load", "buildings", path, "--name", "c", "--bbox", "7,50,6,51")


@pytest.mark.parametrize(
    ("file", "count"),
    [("canflood/finv_tut7_polys.gpkg", 377), ("misc/overture_buildings.parquet", 100)],
)
def test_real_files(load, data, file, count):
    assert len(load(data / file)) == count


@pytest.mark.parametrize("name", ["town.geojson", "town.geojsonl"])
def test_a_feature_without_its_type_does_not_vanish(ok, refused, write, name):
    squares = [on_earth(shapely.box(x, 0, x + 10, 10)) for x in (0, 20, 40)]
    collection = json.loads(geojson(*((square, {"geometry": "square"}) for square in squares)))

    def command():
        parts = collection["features"] if name.endswith("l") else [collection]
        file = write(name, "\n".join(map(json.dumps, parts)))
        return "load", "buildings", file, "--name", "town", "--replace"

    assert ok(*command())["buildings"] == 3
    del collection["features"][1]["type"]
    assert "Only 2 of the 3 features" in refused(*command())
