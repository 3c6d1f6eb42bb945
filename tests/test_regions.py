import pytest
import shapely
from shapely import box
from support import geojson, on_earth, survey_at


@pytest.fixture
def regions(write):
    def regions(*features):
        path = write("r.geojson", geojson(*((shape, {"Name": name}) for name, shape in features)))
        return "load", "regions", path, "--name-column", "name"

    return regions


NESTED = [
    ("Elbe", on_earth(box(0, 0, 1000, 1000))),
    ("Dresden", on_earth(box(0, 0, 100, 100))),
    ("Elbe", on_earth(box(2000, 0, 3000, 1000))),
]


def test_observations_lie_in_every_region_around_them(ok, sql, write, regions):
    places = [(50, 50), (500, 500), (2500, 500), (1500, 500)]
    ok("load", "survey", write("s.csv", survey_at(*places)), "--name", "s")
    loaded = ok(*regions(*NESTED))
    assert [tuple(region.values()) for region in loaded] == [("Dresden", 0.01, 1), ("Elbe", 2, 3)]
    expected = [
        ("Dresden", ["Dresden", "Elbe"]),
        ("Elbe", ["Elbe"]),
        ("Elbe", ["Elbe"]),
        (None, None),
    ]
    ok("dataset", "create", "d", "--survey", "s")
    for source in ("report.observations", "datasets.d"):
        rows = sql(f"SELECT region, regions FROM {source} ORDER BY record_id")
        assert [tuple(row.values()) for row in rows] == expected


def test_a_surveys_own_region_stands(ok, sql, write, regions):
    ok(*regions(*NESTED))
    text = "depth_m,rloss,region,lon,lat\n1,0.1,Saxony,6.105,50.805\n1,0.1,Bavaria,,"
    ok("load", "survey", write("s.csv", text), "--name", "s")
    assert sql("SELECT region, regions FROM report.observations ORDER BY record_id") == [
        {"region": "Saxony", "regions": ["Saxony", "Elbe"]},
        {"region": "Bavaria", "regions": ["Bavaria"]},
    ]


def test_a_region_across_the_antimeridian(ok, write, regions):
    survey = survey_at((-500, 0), (500, 0), (200_000, 0), lon=180, lat=-17)
    ok("load", "survey", write("s.csv", survey), "--name", "s")
    [fiji] = ok(*regions(("Taveuni", on_earth(box(-1000, -1000, 1000, 1000), 180, -17))))
    assert (fiji["area_km2"], fiji["observations"]) == (4, 2)


def test_faults_change_nothing(ok, refused, regions):
    ok(*regions(NESTED[1]))
    assert "--replace" in refused(*regions(*NESTED))
    assert "Feature 2 has no name" in refused(*regions(NESTED[0], (None, NESTED[2][1])))
    assert "not a polygon" in refused(*regions(NESTED[0], ("x", shapely.Point(6, 50))))
    assert "Did you mean 'Name'" in refused(*regions(*NESTED)[:-1], "Names")
    assert [region["name"] for region in ok("regions", "list")] == ["Dresden"]
    ok(*regions(*NESTED), "--replace")
    ok("regions", "delete", "Dresden")
    assert [region["name"] for region in ok("regions", "list")] == ["Elbe"]
