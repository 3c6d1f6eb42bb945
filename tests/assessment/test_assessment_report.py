import json
import re

import numpy as np
import pytest
from floods import in_lon_lat, over
from shapely import box
from support import geojson

MARKUP = "</script><img src=x>"


def figures(page):
    found = re.findall(r'<script type="application/json">(.*?)</script>', page, re.DOTALL)
    return list(map(json.loads, found))


@pytest.mark.parametrize(
    "options", [(), ("--no-tail", "--interpolation", "log"), ("--no-loss-at", 2, "--protection", 4)]
)
def test_the_page_draws_the_stored_figures(town, ok, write, tmp_path, options):
    town.build(over(0), over(1), over(2))
    town.flood([[1, 0, np.nan]], "--return-period", 10)
    town.flood([[7, 1, np.nan]], "--return-period", 100, name="rare")
    region = geojson((in_lon_lat(box(-1, -1, 5, 5)), {"n": MARKUP}))
    ok("load", "regions", write("r.geojson", region), "--name-column", "n")
    found = town.assess("--currency", MARKUP, *options, hazards=["flood", "rare"])
    written = ok("report", "a", "-o", tmp_path / "a.html")
    assert "1,400, of which 71% is outside" in written["findings"][2]
    assert "at least" in written["findings"][0]

    page = (tmp_path / "a.html").read_text()
    assert re.search(r"<td[^>]*>at least \d", page)
    assert MARKUP not in page
    assert page.count("&lt;/script&gt;&lt;img") >= 2
    maps, [curve] = figures(page)
    others, losses = (np.array(layer["z"], float) for layer in maps[0]["data"])
    assert np.nansum(10**losses) == pytest.approx(1400, 0.02)
    assert np.nansum(others) == 1
    area, dots = curve["data"]
    assert (dots["x"], dots["y"]) == ([0.01, 0.1], pytest.approx([1400, 400]))
    assert np.trapezoid(area["y"], area["x"]) == pytest.approx(found["ead"], 2e-3)


@pytest.mark.parametrize("cell", [0, np.nan])
def test_a_page_with_no_loss(town, ok, tmp_path, cell):
    town.build(over(0))
    town.flood([[cell, 1]])
    town.assess()
    [finding] = ok("report", "a", "-o", tmp_path / "a.html")["findings"]
    assert f"Loss: {'unknown' if cell else 0}." in finding
    assert len(figures((tmp_path / "a.html").read_text())) == 1
