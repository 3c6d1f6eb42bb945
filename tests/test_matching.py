import pytest
from shapely import box
from support import geojson, on_earth, survey_at

from floodloss.db.queries import query


@pytest.fixture
def match(ok, write, sql):
    """Match points to buildings, both in metres around a place."""

    def match(buildings, places, *options, lon=6.1, lat=50.8):
        features = [(on_earth(shape, lon, lat), tags) for shape, tags in buildings]
        ok("load", "buildings", write("b.geojson", geojson(*features)), "--name", "b")
        ok("load", "survey", write("s.csv", survey_at(*places, lon=lon, lat=lat)), "--name", "s")
        ok("match", "s", "--buildings", "b", *options)
        return sql("SELECT * FROM report.observations ORDER BY record_id")

    return match


def column(rows, name):
    return [row[name] for row in rows]


@pytest.mark.parametrize(("lon", "lat"), [(6.1, 50.8), (20, 70), (-78.5, 0), (180, -17)])
def test_the_buffer_is_five_metres_on_the_ground(match, lon, lat):
    places = [(0, 0), (14.99, 0), (15.01, 0), (0, 14.99), (0, 15.01), (-14.99, 0), (14, 14)]
    rows = match([(box(-10, -10, 10, 10), {"id": "a"})], places, lon=lon, lat=lat)
    assert column(rows, "source_id") == ["a", "a", None, "a", None, "a", None]
    assert column(rows, "match_distance_m")[:2] == pytest.approx([0, 4.99], abs=1e-3)
    assert rows[0]["area"] == pytest.approx(400, rel=0.003)


def test_across_the_antimeridian(match):
    buildings = [(box(-12, 0, -2, 10), {"id": "west"}), (box(2, 50, 12, 60), {"id": "east"})]
    rows = match(buildings, [(1, 5), (-1, 55)], lon=180, lat=-17)
    assert column(rows, "source_id") == ["west", "east"]


def test_containing_wins_then_nearest_then_lowest_id(match):
    buildings = [(box(0, 0, 10, 10), {"id": 10}), (box(14, 0, 24, 10), {"id": 9})]
    rows = match(buildings, [(9.9, 5), (11, 5), (12, 5), (13, 5), (2, 5)])
    assert column(rows, "source_id") == ["10", "10", "9", "9", "10"]
    assert column(rows, "match_candidates") == [2, 2, 2, 2, 1]


GARAGE_AND_HOUSE = [
    (box(0, 0, 10, 10), {"id": "garage", "building": "garage"}),
    (box(12, 0, 22, 10), {"id": "house", "building": "yes"}),
]


def test_known_non_residential_buildings_are_skipped(match, sql):
    rows = match(GARAGE_AND_HOUSE, [(9, 5), (1, 5), (100, 5), (200, 5)])
    assert column(rows, "source_id") == ["house", None, None, None]
    assert rows[0]["match_doubt"] == "it lies in a non-residential neighbour"
    funnel = sql("SELECT step, kept, dropped, reason FROM report.attrition ORDER BY position")
    assert [tuple(row.values()) for row in funnel] == [
        ("read", 4, 0, None),
        ("load", 4, 0, None),
        ("match", 2, 2, "no building is within the buffer"),
        ("match", 1, 1, "only non-residential buildings are within the buffer"),
    ]


def test_options_widen_the_match(match):
    rows = match(GARAGE_AND_HOUSE, [(9, 5), (30, 5)], "--all-buildings", "--buffer", "10")
    assert column(rows, "source_id") == ["garage", "house"]


def test_replacing_buildings_leaves_matches_until_the_next_match(
    match, ok, refused, write, sql, db
):
    match([(box(0, 0, 10, 10), {"id": "old"})], [(5, 5)])
    newer = write("new.geojson", geojson((on_earth(box(0, 0, 20, 10)), {"id": "new"})))
    assert "stays matched" in ok("load", "buildings", newer, "--name", "b", "--replace")["notes"][0]
    assert column(sql("TABLE report.buildings"), "source_id") == ["new"]
    assert column(sql("TABLE report.observations"), "source_id") == ["old"]

    ok("match", "s", "--buildings", "b")
    assert column(sql("TABLE report.observations"), "source_id") == ["new"]
    assert db.execute("SELECT source_id FROM buildings").fetchall() == [{"source_id": "new"}]
    assert "matched to 'b': s" in refused("buildings", "delete", "b")
    ok("survey", "delete", "s")
    ok("buildings", "delete", "b")
    assert db.execute("SELECT FROM buildings").rowcount == 0


def test_swapped_coordinates_are_refused(match, ok, refused, write):
    match([(box(0, 0, 10, 10), {})], [(5, 5)])
    swapped = write("t.csv", survey_at((5, 5)).replace("lon,lat", "lat,lon"))
    ok("load", "survey", swapped, "--name", "t")
    assert "swapped" in refused("match", "t", "--buildings", "b")
    assert "Did you mean 't'" in refused("match", "tt", "--buildings", "b")


def test_rounded_positions_are_doubted_and_a_survey_of_them_is_refused(match, ok, refused, write):
    buildings = [(box(-5, -5, 5, 5), {}), (box(3, 3, 15, 15), {})]
    assert column(match(buildings, [(0, 0), (1, 1), (4, 4)]), "match_doubt") == [
        "its position is rounded to about 100 m",
        None,
        "it lies in several buildings",
    ]
    rows = "".join(f"\n6.10{n},50.8,1,0.5" for n in range(5))
    ok("load", "survey", write("t.csv", f"lon,lat,depth_m,rloss{rows}"), "--name", "t")
    assert "5 positions of survey 't' are rounded" in refused("match", "t", "--buildings", "b")


def test_the_join_uses_the_spatial_index(match, db):
    grid = [(box(x, y, x + 9, y + 9), {}) for x in range(0, 400, 20) for y in range(0, 400, 20)]
    match(grid, [(5, 5)])
    parameters = {"survey": 1, "collection": 1, "buffer_m": 5, "all_buildings": False}
    plan = db.execute("EXPLAIN " + query("matching.by_position"), parameters).fetchall()
    assert any("buildings_1_geom_idx" in line["QUERY PLAN"] for line in plan)
