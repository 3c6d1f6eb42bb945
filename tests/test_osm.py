import bz2
import gzip
import json
import re

import osmium
import pytest
import shapely
from shapely import box
from support import osm_xml

from floodloss.ingest import osm

HOUSE = {"building": "house"}
YES = {"building": "yes"}


def relation(number, tags, **roles):
    members = "".join(
        f'<member type="way" ref="{way}" role="{role}"/>' for role in roles for way in roles[role]
    )
    tagged = "".join(f'<tag k="{key}" v="{value}"/>' for key, value in tags.items())
    return f'<relation id="{number}">{members}<tag k="type" v="multipolygon"/>{tagged}</relation>'


@pytest.fixture
def load(ok, write, sql):
    def load(xml, *options):
        ok("load", "buildings", write("b.osm", xml), "--name", "b", *options)
        return {row["source_id"]: row for row in sql("SELECT * FROM report.buildings")}

    return load


@pytest.fixture
def rejected(sql):
    return lambda: {r["source_id"]: r["reason"] for r in sql("TABLE report.rejected_buildings")}


TOWN = osm_xml(
    (box(0, 0, 100, 100), {"landuse": "residential"}),
    (box(10, 10, 20, 20), {"building": "church"}),
    (box(30, 10, 35, 15), YES),
    (box(50, 10, 60, 20), YES),
    (box(200, 10, 204, 14), HOUSE),
    (box(220, 10, 230, 20), YES),
    (box(0, 60, 40, 100), {"landuse": "industrial"}),
    (box(10, 70, 30, 90), YES),
)


def classes(buildings):
    return {id_: (row["residential"], row["residential_rule"]) for id_, row in buildings.items()}


def test_the_tag_decides_then_size_then_land_use(load):
    assert classes(load(TOWN)) == {
        "way/2": (False, "tag"),
        "way/3": (False, "size"),
        "way/4": (True, "landuse"),
        "way/5": (True, "tag"),
        "way/6": (None, None),
        "way/8": (False, "landuse"),
    }


def test_the_papers_rule_asks_only_the_land_use(load):
    found = classes(load(TOWN, "--residential", "landuse"))
    assert found == {f"way/{n}": (n not in (5, 6), "landuse") for n in (2, 3, 4, 5, 6, 8)}


def test_what_is_not_a_building_or_is_broken_is_listed_and_stops_nothing(load, rejected):
    clipped = '<way id="9"><nd ref="1"/><nd ref="2"/><nd ref="999"/><nd ref="1"/>'
    buildings = load(
        osm_xml(
            (box(0, 0, 10, 10), HOUSE),
            (box(20, 0, 30, 10), {"building": "no"}),
            (box(2, 2, 8, 8), {"building:part": "yes"}),
            (box(40, 0, 50, 10), {"building": "parking", "location": "underground"}),
            (shapely.Polygon([(60, 0), (70, 10), (70, 0), (60, 10)]), YES),
            (shapely.LineString([(80, 0), (90, 0), (90, 10)]), YES),
            extra=clipped + '<tag k="building" v="yes"/></way>',
        )
    )
    assert list(buildings) == ["way/1"]
    assert rejected() == {
        "way/2": "it is tagged building=no",
        "way/4": "it is underground",
        "way/5": "its outline crosses itself or does not close",
        "way/6": "its outline crosses itself or does not close",
        "way/9": "some of its nodes or ways are not in the file",
    }


@pytest.mark.parametrize(("outer", "tags"), [({}, HOUSE), (HOUSE, HOUSE), (HOUSE, {})])
def test_a_relation_is_one_building_with_its_courtyard(load, outer, tags):
    ways = (box(0, 0, 20, 20), outer), (box(5, 5, 15, 15), {})
    buildings = load(osm_xml(*ways, extra=relation(7, tags, outer=[1], inner=[2])))
    assert list(buildings) == ["relation/7"]
    assert buildings["relation/7"]["area"] == pytest.approx(300, rel=0.005)


def test_order_and_repeats_in_the_file_do_not_matter(load):
    first, *body, last = TOWN.strip().splitlines()
    expected = classes(load(TOWN))
    assert classes(load("\n".join([first, *body[::-1], *body, last]), "--replace")) == expected


def test_an_overpass_export_with_inline_geometry(load):
    corners = [(6.1, 50.8), (6.1002, 50.8), (6.1002, 50.8001), (6.1, 50.8001), (6.1, 50.8)]
    nodes = [f'<nd ref="{n % 4 + 1}" lat="{y}" lon="{x}"/>' for n, (x, y) in enumerate(corners)]
    unnumbered = re.sub(r"ref=... ", "", "".join(nodes))
    buildings = load(
        '<osm version="0.6" generator="Overpass API"><note>ODbL</note><meta osm_base="2026"/>'
        '<node id="77" lat="50.8" lon="6.1"><tag k="building" v="yes"/></node>'
        '<way id="5"><bounds minlat="50.8" minlon="6.1" maxlat="50.81" maxlon="6.11"/>'
        f'{"".join(nodes)}<tag k="building" v="house"/></way>'
        '<relation id="6"><bounds minlat="50.8" minlon="6.1" maxlat="50.81" maxlon="6.11"/>'
        f'<member type="way" ref="8" role="outer">{unnumbered}</member>'
        '<tag k="type" v="multipolygon"/><tag k="building" v="yes"/></relation></osm>'
    )
    areas = {source_id: row["area"] for source_id, row in buildings.items()}
    assert areas == pytest.approx({"way/5": 156.9, "relation/6": 156.9}, rel=0.002)


def test_an_overpass_export_that_timed_out_is_refused(refused, write):
    xml = osm_xml((box(0, 0, 9, 9), HOUSE), extra="<remark> Query timed out </remark>")
    path = write("b.osm", xml.replace("<osm ", '<osm generator="Overpass API" '))
    assert "incomplete: Query timed out" in refused("load", "buildings", path, "--name", "b")


def test_buildings_drawn_in_an_editor_have_negative_ids(load):
    drawn = re.sub(r' (id|ref)="', r' \1="-', osm_xml((box(0, 0, 10, 10), HOUSE)))
    assert load(drawn)["way/-1"]["area"] == pytest.approx(100, rel=0.005)


@pytest.mark.parametrize(("suffix", "module"), [("gz", gzip), ("bz2", bz2)])
def test_compressed_xml(ok, tmp_path, suffix, module):
    (path := tmp_path / f"b.OSM.{suffix}").write_bytes(module.compress(TOWN.encode()))
    assert ok("load", "buildings", path, "--name", "b")["buildings"] == 6


def test_objects_stream_and_their_nodes_are_kept_on_disk(write, tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    objects = osm.read(write("b.osm", TOWN))
    next(objects)
    [index] = tmp_path.glob(".floodloss-*/nodes")
    with index.open("rb") as file:
        assert int.from_bytes(file.read(8), "little") == 1  # The first node's id.
    assert list(objects)
    assert not index.exists()


def test_a_box_limits_the_load(load):
    houses = osm_xml((box(0, 0, 10, 10), HOUSE), (box(500, 0, 510, 10), HOUSE))
    assert list(load(houses, "--bbox", "6.105,50.7,6.2,50.9")) == ["way/2"]


def test_a_failed_load_leaves_the_earlier_version_and_no_litter(load, refused, write, sql, db):
    load(TOWN)
    cut = write("cut.osm", TOWN[:-60])
    assert "exist" in refused("load", "buildings", cut, "--name", "b")
    assert "not a sound" in refused("load", "buildings", cut, "--name", "b", "--replace")
    empty = write("empty.osm", osm_xml())
    assert "no buildings" in refused("load", "buildings", empty, "--name", "b", "--replace")
    assert sql("SELECT count(*) FROM report.buildings") == [{"count": 6}]
    tables = db.execute("SELECT tablename FROM pg_tables WHERE schemaname LIKE 'floodloss\\_%'")
    assert tables.fetchall() == [{"tablename": "buildings_1"}]


@pytest.mark.parametrize(
    ("file", "count"),
    [
        ("osm/aachen.osm.pbf", 35_170),
        ("osm/lauf-200115.osm.pbf", 6_492),
        ("osm/north-bayreuth.osm.gz", 4_267),
        ("osm/Helsinki.osm.pbf", 446),
        ("kampen/kampen.osm.pbf", 29_668),
    ],
)
def test_every_building_that_libosmium_assembles_is_accounted_for(
    ok, sql, rejected, data, file, count
):
    areas = osmium.FileProcessor(data / file).with_areas()
    theirs = {
        f"{'way' if area.from_way() else 'relation'}/{area.orig_id()}"
        for area in areas.with_filter(osmium.filter.EntityFilter(osmium.osm.AREA))
        if area.tags.get("building", "no") != "no" and area.num_rings()[0]
    }
    ok("load", "buildings", data / file, "--name", "b")
    ours = {row["source_id"] for row in sql("SELECT source_id FROM report.buildings")}
    on_purpose = ("it is underground", "it is an outline of a building relation")
    assert len(theirs) == count
    assert ours == theirs - {id_ for id_, reason in rejected().items() if reason in on_purpose}


def test_a_file_whose_ways_are_not_sorted(ok, sql, data):
    ok("load", "buildings", data / "osm/reisterstown.osm.pbf", "--name", "b")
    ways = sql("SELECT count(*) FROM report.buildings WHERE source_id LIKE 'way/%'")
    assert ways == [{"count": 27_527}]


def test_the_osm_testdata_multipolygons(load, rejected, data):
    xml = (data / "osm-testdata/all.osm").read_text()
    # Its areas are marked by a tag of their own, where we need buildings.
    buildings = load(
        re.sub(r'<tag k="(landuse|natural|area|building)"[^>]*>', "", xml).replace(
            '<tag k="test:section"', '<tag k="building" v="yes"/><tag k="test:section"'
        )
    )
    listed, right = rejected(), 0
    for case in json.loads((data / "osm-testdata/tests.json").read_text()):
        for area in case.get("areas", {}).get("default", []):
            source_id = f"{area['from_type']}/{area['from_id']}"
            if source_id in buildings:
                versions = [a for areas in case["areas"].values() for a in areas]
                shapes = [a["wkt"] for a in versions if a["wkt"] != "INVALID"]
                ours = shapely.from_wkb(buildings[source_id]["geom"])
                assert any(shapely.equals(shapely.from_wkt(shapes), ours)), source_id
                right += area["wkt"] != "INVALID"
            else:
                assert source_id in listed
    assert right >= 70
