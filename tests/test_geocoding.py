import json
import runpy

import pytest
from support import ROOT, geojson, on_earth
from towns import fates, house, lon_lat, node, survey, town

NO_STREET = "its street was not found"
NO_NUMBER = "its house number was not found"
ELSEWHERE = "its street was found only in another town or postcode"
A_DATE = "a spreadsheet turned its house number into a date"
SCATTERED = "its address occurs in several places"


@pytest.fixture
def check(ok, write, sql):
    """Match addresses, which must give the building or reason beside each. Returns the rows."""

    def check(osm, *cases):
        ok("load", "buildings", write("b.osm", osm), "--name", "b")
        ok("load", "survey", write("s.csv", survey(*(typed for typed, _ in cases))), "--name", "s")
        ok("match", "s", "--buildings", "b")
        assert list(zip((typed for typed, _ in cases), fates(sql), strict=True)) == list(cases)
        return sql("SELECT * FROM report.observations ORDER BY record_id::int")

    return check


def test_spellings(check):
    rows = check(
        town(
            house(0, "Müllerstraße", "12"),
            house(20, "Müllerstraße", "12 a"),
            house(40, "North Main Street", "7"),
            house(60, "St.-Josefs-Platz", "1", building="church"),
            house(80, "Οδός Ερμού", "3"),
        ),
        ("MÜLLERSTRASSE 12", "way/1"),
        ("mueller str. 12A", "way/2"),
        ("Muller-Strasse 012", "way/1"),
        ("Mu\u0308llerstraße 12", "way/1"),
        ({"street": "Müllerstr. 12-a"}, "way/2"),
        ({"street": "N. Main St", "house_number": "7"}, "way/3"),
        ("Sankt Josefspl. 1", "way/4"),
        ("Οδός Ερμού 3", "way/5"),
        ("7 N Main St Apt B", "way/3"),
        ("7 N Main St #2", "way/3"),
        ({"street": "Müllerstraße", "house_number": "12", "Zusatz": "a"}, "way/2"),
        ({"street": "Müllerstraße", "house_number": "12"}, "way/1"),
        ({"street": "Müllerstraße", "house_number": "12. Mai"}, A_DATE),
        ({"street": "Müllerstraße", "house_number": "2015-12-01"}, A_DATE),
        ("Müllerstraße 12b", NO_NUMBER),
        ("Müllerstraße", "its address has no house number"),
        ({"city": "Aachen"}, "it has neither a position nor a street"),
    )
    doubts = {row["source_id"]: row["match_doubt"] for row in rows if row["match_doubt"]}
    assert doubts == {"way/4": "its building is not residential"}
    assert (rows[0]["lon"], rows[0]["lat"]) == pytest.approx(lon_lat(5), abs=1e-6)


def test_one_slip_is_forgiven_but_another_street_is_not(check):
    streets = ["Bergstraße", "Burgstraße", "Borngasse", "2e Kade", "S Main St", "Park Road"]
    rows = check(
        town(*(house(20 * n, street, str(n + 1)) for n, street in enumerate(streets))),
        ("Brongasse 3", "way/3"),
        ("Borngase 3", "way/3"),
        ("Bornngasse 3", "way/3"),
        ("Bergstrsße 1", "way/1"),
        ("Bergstraße 2", NO_NUMBER),
        ("Bargstraße 1", "its street resembles several streets"),
        ("Brongase 3", NO_STREET),
        ("Horngasse 3", NO_STREET),
        ("3e Kade 4", NO_STREET),
        ("5 N Main St", NO_STREET),
        ("6 Park Dr", NO_STREET),
    )
    assert rows[0]["match_doubt"] == "its street is spelled differently"


def test_streets_that_differ_by_an_umlaut(check):
    check(
        town(house(0, "Forster Straße", "1"), house(20, "Försterstraße", "1")),
        ("Forster Str. 1", "way/1"),
        ("Foersterstr. 1", "way/2"),
        ("Forsterstr. 1", "its street resembles several streets"),
    )


def test_one_street_name_in_two_towns(check):
    rows = check(
        town(
            house(0, "Hauptstraße", "1", "01067", "Lauf a.d. Pegnitz"),
            house(20, "Hauptstraße", "2"),
            house(5000, "Hauptstraße", "1", "90607", "Rückersdorf"),
            house(5020, "Hauptstraße", "2"),
            house(5040, "Hauptstraße", "3"),
            house(20_000, "Hauptstraße", "4"),
            house(20_020, "Feldweg", "1"),
        ),
        ("Hauptstraße 1, Laufen 01067", "way/1"),
        ({"street": "Hauptstraße 1", "postcode": "1067"}, "way/1"),
        ("Hauptstraße 2, Lauf an der Pegnitz", "way/2"),
        ("Hauptstraße 2, Lauf", "way/2"),
        ("Hauptstraße 2, 90607", "way/4"),
        ("Hauptstraße 1, Rueckersdorf", "way/3"),
        ("Feldweg 1, 90607 Rückersdorf", "way/7"),
        ("Hauptstraße 1, Rückersdrof", "way/3"),
        ("Hauptstraße 1", SCATTERED),
        ("Hauptstraße 1-3", SCATTERED),
        ("Hauptstraße 3, Lauf", NO_NUMBER),
        ("Hauptstraße 4, Lauf", NO_NUMBER),
    )
    assert [row["match_doubt"] for row in (rows[0], *rows[5:8])] == [
        "its postcode agrees but its town does not",
        None,
        "no building nearby confirms its town or postcode",
        "its town is spelled differently",
    ]


def test_an_address_in_another_place_is_not_matched(check):
    check(
        town(
            house(0, "Hauptstraße", "1", "52062", "Aachen"),
            house(20, "Hauptstraße", "2"),
            house(5000, "Kerkstraat", "1", "6291GA", "Vaals"),
        ),
        ("Hauptstraße 2, Bonn", ELSEWHERE),
        ("Hauptstraße 2, 53111", ELSEWHERE),
        ("Hauptstraße 1, 5206", ELSEWHERE),
        ("Hauptstraße 1, 52064 Aachen", ELSEWHERE),
        ("Hauptstraße 1, 52062 Vaals", ELSEWHERE),
        ("Kerkstraat 1, 6291 GB", ELSEWHERE),
        ("Kerkstraat 1, 6291", "way/3"),
    )


def test_a_range_gives_its_middle_existing_number(check):
    numbers = ["10", "11", "12", "15", "16", "31-35", "41;43", "50-51", "50-53"]
    rows = check(
        town(*(house(20 * n, "Ring", number) for n, number in enumerate(numbers))),
        ("Ring 11-15", "way/3"),
        ("Ring 16 bis 20", "way/5"),
        ("Ring 31-35", "way/6"),
        ("Ring 33", "way/6"),
        ("Ring 43", "way/7"),
        ("Ring 50-53", "way/9"),
        ("Ring 32", NO_NUMBER),
        ("Ring 21-25", NO_NUMBER),
        ("Ring 1-99", NO_NUMBER),
        ("Ring 52", NO_NUMBER),
        ("Ring 50-52", NO_NUMBER),
        ("Ring 10, 11", "its address belongs to several buildings"),
    )
    assert [(row["match_approximate"], row["match_candidates"]) for row in rows[:4]] == [
        (True, 3),
        (True, 1),
        (False, 1),
        (False, 1),
    ]


def test_address_points_and_shared_addresses(check):
    rows = check(
        town(
            house(0),
            house(20),
            house(40, "Ring", "3"),
            house(60, "Ring", "5"),
            house(75, "Ring", "5", building="garage"),
            house(100, "Ring", "6"),
            house(120, "Ring", "6"),
            nodes=[node(5, "Ring", "1"), node(32, "Ring", "2"), node(52, "Ring", "4")],
        ),
        ("Ring 1", "way/1"),
        ("Ring 2", "way/2"),
        ("Ring 5", "way/4"),
        ("Ring 4", "no building is at its address"),
        ("Ring 6", "its address belongs to several buildings"),
        ({"address": "Ring 1", "lon": lon_lat(45)[0], "lat": lon_lat(45)[1]}, "way/3"),
    )
    assert [row["match_doubt"] for row in rows[:3]] == [
        None,
        "its address point lies beside the building",
        "other buildings share its address",
    ]


def test_footprints_with_a_column_for_the_suffix(ok, write, sql):
    street = {"straatnaam": "Kade", "huisnummer": 12}
    footprints = geojson(
        (on_earth(house(0)[0]), street), (on_earth(house(20)[0]), street | {"huisletter": "A"})
    )
    ok("load", "buildings", write("b.geojson", footprints), "--name", "b")
    ok("load", "survey", write("s.csv", survey("Kade 12a", "Kade 12")), "--name", "s")
    ok("match", "s", "--buildings", "b")
    assert fates(sql) == ["2", "1"]


def test_buildings_without_addresses_are_named_as_the_cause(check):
    check(town(house(0)), ("Ring 1", "the buildings have no addresses"))


def test_no_address_reaches_a_reader(check, run, sql, db):
    check(town(house(0, "Ring", "1")), ("Geheimweg 77, 52062 Aachen", NO_STREET))
    views = db.execute("SELECT viewname FROM pg_views WHERE schemaname = 'report'").fetchall()
    seen = [sql(f"TABLE report.{view['viewname']}") for view in views]
    seen += run("match", "s", "--buildings", "b")
    assert NO_STREET in json.dumps(seen)
    assert "geheim" not in json.dumps(seen).lower()


@pytest.mark.parametrize(
    "file", ["osm/aachen.osm.pbf", "osm/lauf-200115.osm.pbf", "kampen/kampen.osm.pbf"]
)
def test_accuracy_on_real_addresses_in_synthetic_respellings(data, ok, db, tmp_path, file):
    accuracy = runpy.run_path(ROOT / "benchmarks" / "geocoding.py")["accuracy"]
    results = accuracy(ok, db, tmp_path, data / file)
    assert results["existing address"]["right"] >= 0.98 * 2000
    assert results["block of five"]["right"] >= 0.98 * 2000
    for kind, counts in results.items():
        assert counts.total() > 1000
        assert counts["wrong"] <= 0.002 * counts.total(), kind
