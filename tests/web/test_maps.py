"""Tiles are read back with GDAL, which knows nothing of how they were made."""

import math

import geopandas
import pytest
from serving import HOUSES, MARKUP, houses, middle, problem

from floodloss.reporting import tiles


@pytest.fixture
def features(api, tmp_path):
    def features(path, layer, z, **query):
        """Those of the one tile that the town lies in."""
        lon, lat = middle(0)
        x = int((lon + 180) / 360 * 2**z)
        y = int((1 - math.asinh(math.tan(math.radians(lat))) / math.pi) * 2 ** (z - 1))
        file = tmp_path / f"{z}-{x}-{y}.pbf"
        file.write_bytes(
            api.get(f"/maps/{path}/{z}/{x}/{y}", params=query).raise_for_status().content
        )
        return geopandas.read_file(file, layer=layer)

    return features


def test_footprints_lie_where_they_are_with_their_values(api, features, sql):
    about = api.read("/maps/buildings", collection=MARKUP)
    assert (about["detail_zoom"], len(about["breaks"])) == (12, 5)
    drawn = features("buildings", "footprints", 12, collection=MARKUP).set_index("source_id")
    areas = {row["source_id"]: row["area"] for row in sql("TABLE report.buildings")}
    assert drawn["value"].to_dict() == pytest.approx(areas)
    true = geopandas.read_file(houses()).to_crs(3857).rename(index=str)
    assert drawn.hausdorff_distance(true.loc[drawn.index]).max() < 2.4  # One unit of the tile.


def test_from_afar_squares_hold_every_building_and_the_mean(api, features, sql, monkeypatch):
    monkeypatch.setattr(tiles, "MOST_FOOTPRINTS", 10)
    [total] = sql("SELECT sum(area) FROM report.buildings")
    town = geopandas.read_file(houses()).to_crs(3857).centroid
    for z in (3, 12, 13):
        squares = features("buildings", "squares", z, collection=MARKUP)
        assert (squares["buildings"] * squares["value"]).sum() == pytest.approx(total["sum"])
        assert squares["buildings"].tolist() == [town.within(s).sum() for s in squares.geometry]


def test_losses_tell_unknown_from_none(api, features, sql):
    for query, view in {
        "hazard": "SELECT source_id, loss AS value FROM report.losses WHERE hazard = 'h100'",
        "measure": "SELECT source_id, ead AS value FROM report.annual_losses",
    }.items():
        choice = {query: "h100" if query == "hazard" else "ead"}
        drawn = features("losses", "footprints", 12, assessment=MARKUP, **choice)
        values = drawn.set_index("source_id")["value"]
        assert [(values > 0).sum(), (values == 0).sum(), values.isna().sum()] == [30, 24, 6]
        known = {row["source_id"]: row["value"] for row in sql(view) if row["value"] is not None}
        assert values.dropna().to_dict() == pytest.approx(known)
    problem(api.get("/maps/losses", params={"assessment": MARKUP}), 422)
    problem(api.get("/maps/losses", params={"assessment": MARKUP, "hazard": "h1"}), 404)


def test_survey_points_show_their_fate(api, features):
    points = features("observations", "points", 13, survey=MARKUP).set_index("record_id")
    assert points["fate"].value_counts().to_dict() == {"matched": HOUSES, "unmatched": 1}
    assert points.to_crs(4326).geometry["7"].coords[0] == pytest.approx(middle(7), abs=2e-5)
    problem(api.get("/maps/observations/1/2/0", params={"survey": MARKUP}), 422)


def test_replaced_buildings_are_drawn_anew(api):
    before = api.read("/maps/buildings", collection=MARKUP)
    upload, corner = api.upload("h.geojson", houses()), [6.0, 50.0, *middle(11)]
    api.run("/buildings", upload=upload, name=MARKUP, replace=True, bbox=corner)
    assert (before["buildings"], api.read("/maps/buildings", collection=MARKUP)["buildings"]) == (
        HOUSES,
        4,
    )
