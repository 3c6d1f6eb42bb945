import geopandas
import pytest
from shapely import LineString, box
from support import geojson, on_earth, survey_at
from towns import fates, house, survey, town

FAR = "its building is far from the flood"
MATCH = ("match", "s", "--buildings", "b")


@pytest.fixture
def flood(ok, write):
    """A flood that ends at x = 5 m, and houses that are 0, 99 and 101 m from it."""
    osm = town(house(0, "Ring", "1"), house(104, "Ring", "2"), house(106, "Ring", "3", y=50))
    ok("load", "buildings", write("b.osm", osm), "--name", "b")
    ok("load", "survey", write("s.csv", survey(*(f"Ring {n}" for n in "1234"))), "--name", "s")
    return on_earth(box(-500, -500, 5, 500))


def test_records_far_from_the_flood_are_set_aside(flood, ok, write, sql):
    file = write("flood.geojson", geojson(flood))
    summary = ok(*MATCH, "--flood-extent", file)
    assert fates(sql)[:3] == ["way/1", "way/2", FAR]
    assert [tuple(row.values()) for row in summary["funnel"][2:]] == [
        ("match", 3, 1, "its house number was not found"),
        ("flood", 2, 1, FAR),
    ]
    assert ok("dataset", "create", "d", "--survey", "s")["rows"] == 2
    ok(*MATCH, "--flood-extent", file, "--flood-distance", "0")
    assert fates(sql)[:3] == ["way/1", FAR, FAR]
    assert ok(*MATCH)["matched"] == 3


def test_a_faulty_extent_leaves_the_earlier_match(flood, ok, refused, write, sql):
    ok(*MATCH)
    elsewhere = write("elsewhere.geojson", geojson(on_earth(box(0, 0, 99, 99), lon=7)))
    assert "No matched building is within 100 m" in refused(*MATCH, "--flood-extent", elsewhere)
    mixed = write("mixed.geojson", geojson(flood, LineString([(6, 50), (7, 51)])))
    assert "feature 2 is no polygon" in refused(*MATCH, "--flood-extent", mixed)
    assert "--flood-extent" in refused(*MATCH, "--flood-distance", "5")
    assert fates(sql)[:3] == ["way/1", "way/2", "way/3"]


def test_an_extent_without_a_crs_needs_one(flood, ok, refused, tmp_path):
    geopandas.GeoSeries([flood], crs=4326).to_crs(25832).to_file(file := tmp_path / "flood.shp")
    file.with_suffix(".prj").unlink()
    assert "--flood-crs EPSG" in refused(*MATCH, "--flood-extent", file)
    assert ok(*MATCH, "--flood-extent", file, "--flood-crs", "EPSG:25832")["far_from_flood"] == 1


def test_a_flood_across_the_antimeridian(ok, write, sql):
    def fiji(*corners):
        return on_earth(box(*corners), lon=180, lat=-17)

    houses = [fiji(x, 0, x + 10, 10) for x in (-100, 100, 900)]
    ok("load", "buildings", write("b.geojson", geojson(*houses)), "--name", "b")
    points = survey_at((-95, 5), (105, 5), (905, 5), lon=180, lat=-17)
    ok("load", "survey", write("s.csv", points), "--name", "s")
    flood = write("flood.geojson", geojson(fiji(-500, -500, 500, 500)))
    ok(*MATCH, "--flood-extent", flood, "--flood-distance", "0")
    assert fates(sql) == ["1", "2", FAR]
