import pytest
import shapely
from shapely import box
from support import geojson, on_earth, osm_xml


@pytest.fixture
def join(ok, write):
    houses = [(box(x, 0, x + 10, 10), {"building": "yes", "height": x}) for x in (0, 20, 40)]
    ok("load", "buildings", write("b.osm", osm_xml(*houses)), "--name", "b")
    return lambda name, text: ("load", "attributes", write(name, text), "--buildings", "b")


@pytest.fixture
def attributes(sql):
    query = "SELECT attributes - 'building' - 'height' AS it FROM buildings ORDER BY source_id"
    return lambda: [row["it"] for row in sql(query)]


def test_a_table_joins_by_id(ok, join, attributes):
    text = "Register 2026\n\nsource_id;storeys;Floor height (cm);value\n"
    text += "way/1;2;35;250.000,50\n2;1;NA;\nway/3;1;low;1\nway/9;1;1;1\n"
    summary = ok(*join("a.csv", text))
    assert attributes() == [
        {"storeys": 2, "floor_height_m": 0.35, "value": 250000.5},
        {"storeys": 1},
        {},
    ]
    assert summary["set_aside"] == [
        {"row": 6, "reason": "floor_height_m is not a number"},
        {"row": 7, "reason": "no building has its source_id"},
    ]


def test_a_table_joins_on_an_attribute(ok, join, attributes):
    ok(*join("a.csv", "h,storeys\n20,7"), "--key", "h", "--on", "height")
    assert attributes() == [{}, {"storeys": 7}, {}]


def test_points_join_by_position_unless_they_disagree(ok, join, attributes):
    places = {(5, 5): 1, (33, 5): 2, (45, 5): 3, (46, 5): 4, (90, 5): 5}
    points = [
        (on_earth(shapely.Point(xy)), {"id": 6 - n, "storeys": n}) for xy, n in places.items()
    ]
    summary = ok(*join("a.geojson", geojson(*points)))
    assert attributes() == [{"storeys": 1}, {"storeys": 2}, {}]
    assert [row["row"] for row in summary["set_aside"]] == [3, 4, 5]


def test_values_are_overwritten_only_on_request(ok, refused, join, attributes):
    ok(*join("a.csv", "source_id,storeys\nway/1,2"))
    newer = join("a.csv", "source_id,storeys\nway/1,3\nway/2,1")
    assert "way/1 already has another 'storeys'" in refused(*newer)
    assert attributes() == [{"storeys": 2}, {}, {}]
    ok(*newer, "--replace")
    assert attributes() == [{"storeys": 3}, {"storeys": 1}, {}]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("plot,storeys\n1,2", "--key"),
        ("source_id,storeys\nx,2", "No row can be joined"),
        ("source_id,floor_height\n1,35", "no unit of length"),
        ("source_id,street\n1,Ring", "no columns to join"),
    ],
)
def test_faults_of_the_file(refused, join, text, cause):
    assert cause in refused(*join("a.csv", text))
