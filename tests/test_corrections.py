import geopandas
import pytest
from shapely import Point
from towns import fates, house, lon_lat, survey, town

MATCH = ("match", "s", "--buildings", "b")
HOUSES = [house(0, "Ringweg", "1"), house(20, "Ringweg", "2"), house(40, building="garage")]
RECORDS = survey("Ringweg 1", "Rnigweg 2", "Ringweg 3", "Feldweg 4", "Feldweg 5")
EXCLUDED = "a correction excludes it"


@pytest.fixture(autouse=True)
def matched(ok, write):
    ok("load", "buildings", write("b.osm", town(*HOUSES)), "--name", "b")
    ok("load", "survey", write("s.csv", RECORDS), "--name", "s")
    ok(*MATCH)


@pytest.fixture
def exported(ok, tmp_path):
    ok("corrections", "export", "s", "-o", file := tmp_path / "review.gpkg")
    return file


def load(file):
    return "load", "corrections", file, "--survey", "s"


def test_the_export_holds_what_needs_review(exported, refused):
    layer = geopandas.read_file(exported)
    assert layer[["record_id", "status", "address"]].to_numpy().tolist() == [
        ["2", "doubtful", "Rnigweg 2"],
        ["3", "unmatched", "Ringweg 3"],
        ["4", "unmatched", "Feldweg 4"],
        ["5", "unmatched", "Feldweg 5"],
    ]
    assert layer["found_building"][0] == "way/2"
    assert layer.geometry.notna().tolist() == [True, True, False, False]
    assert "holds no corrections" in refused(*load(exported))
    assert "--replace" in refused("corrections", "export", "s", "-o", exported)


def test_an_edited_export_loads_back(exported, ok, sql, tmp_path):
    layer = geopandas.read_file(exported)
    layer.loc[2, "geometry"] = Point(lon_lat(45))
    layer.loc[0, "source_id"] = "way/1"
    layer.loc[3, "exclude"] = True
    layer.to_crs(25832).to_file(edited := tmp_path / "edited.gpkg")
    assert ok(*load(edited))["unchanged"] == 1
    assert ok(*MATCH)["doubtful"] == 0
    assert fates(sql) == ["way/1", "way/1", "its house number was not found", "way/3", EXCLUDED]
    ok("corrections", "export", "s", "-o", exported, "--replace")
    assert geopandas.read_file(exported)["record_id"].tolist() == ["3"]


def test_an_export_that_lost_its_columns_is_refused(exported, refused, tmp_path):
    layer = geopandas.read_file(exported).drop(columns=["exported_lon", "exported_lat"])
    layer.to_file(cut := tmp_path / "cut.gpkg")
    assert "lacks the export's columns" in refused(*load(cut))


def test_an_export_may_be_empty(ok, write, tmp_path):
    ok("load", "survey", write("t.csv", survey("Ringweg 1")), "--name", "t")
    ok("match", "t", "--buildings", "b")
    assert ok("corrections", "export", "t", "-o", tmp_path / "t.gpkg")["unmatched"] == 0


def test_corrections_survive_new_loads_and_matches(ok, refused, write, sql):
    lon, lat = (str(degrees).replace(".", ",") for degrees in lon_lat(25))
    rows = f"Record ID;Source ID;Lon;Lat;Exclude\n1;;;;ja\n3;way/3;;;\n4;;{lon};{lat};nein\n"
    ok(*load(write("c.csv", rows)))
    assert "Match it again" in refused("dataset", "create", "d", "--survey", "s")
    expected = [EXCLUDED, "way/2", "way/3", "way/2", "its street was not found"]
    ok("load", "survey", write("s.csv", RECORDS), "--name", "s", "--replace")
    ok("load", "buildings", write("b.osm", town(*HOUSES)), "--name", "b", "--replace")
    ok(*MATCH)
    assert fates(sql) == expected

    renumbered = town(*HOUSES[::-1])
    ok("load", "buildings", write("b.osm", renumbered), "--name", "b", "--replace")
    ok(*MATCH)
    assert fates(sql)[2] == "its corrected building is not in this collection"

    assert "no correction" in refused("corrections", "delete", "s", "1", "2")
    ok("corrections", "delete", "s", "1")
    assert [row["record_id"] for row in ok("corrections", "list", "s")] == ["3", "4"]
    ok(*MATCH)
    assert fates(sql)[0] == "way/3"


def test_a_correction_does_not_pass_to_another_record_with_its_id(ok, write, sql):
    ok(*load(write("c.csv", "record_id,source_id\n1,way/3\n2,way/3")))
    ok("load", "survey", write("s.csv", "record_id,depth_m\n1,2"), "--name", "s", "--correct")
    ok("load", "survey", write("s.csv", "record_id,address\n2,Ring 9"), "--name", "s", "--correct")
    ok(*MATCH)
    assert fates(sql)[:2] == ["way/3", "its address or position changed after its correction"]


def test_a_faulty_file_stores_nothing(ok, refused, write):
    for row, fault in {
        "9,way/1,,,": "Row 3: record_id '9' is no record",
        "3,way/9,,,": "Row 3: source_id 'way/9' is not among",
        "3,,50.8,6.1,": "not swapped",
        "3,,6.1,,": "needs both lon and lat",
        "3,,east,50.8,": "is not a number",
        "3,,,,perhaps": "neither yes nor no",
        "3,way/1,,,yes": "more than one of",
        "2,way/2,,,": "occurs twice",
        ",way/2,,,": "record_id is missing",
        "3,,6,1,50,8,": "more cells than the header",
    }.items():
        file = write("c.csv", f"record_id,source_id,lon,lat,exclude\n2,way/1,,,\n{row}\n")
        assert fault in refused(*load(file))
    assert "another survey" in refused(*load(write("c.csv", "survey,record_id,exclude\nt,1,yes")))
    assert "no column record_id" in refused(*load(write("c.csv", "row,exclude\n1,yes")))
    assert ok("corrections", "list", "s") == []
