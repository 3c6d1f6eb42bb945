"""Builders of small synthetic inputs."""

import json
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import shapely
from pyproj import Transformer

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "docs" / "examples"


class Outcome(NamedTuple):
    code: int
    out: str
    err: str


def on_earth(shape, lon=6.1, lat=50.8):
    """A shape drawn in true metres around a place, in lon/lat."""
    local = f"+proj=aeqd +lon_0={lon} +lat_0={lat} +ellps=WGS84"
    move = Transformer.from_crs(local, 4326, always_xy=True).transform
    return shapely.transform(shape, move, interleaved=False)


def geojson(*features):
    """Each feature is a shape, or a shape and its properties."""
    pairs = [feature if isinstance(feature, tuple) else (feature, {}) for feature in features]
    return json.dumps(
        {
            "type": "FeatureCollection",
            "features": [
                {
                    "type": "Feature",
                    "properties": properties,
                    "geometry": shape and shapely.geometry.mapping(shape),
                }
                for shape, properties in pairs
            ],
        }
    )


def osm_xml(*ways, extra=""):
    """Each way is a polygon or line in metres, and its tags. Ways are numbered from 1."""
    nodes, lines = {}, []
    for number, (shape, tags) in enumerate(ways, start=1):
        corners = map(tuple, shapely.get_coordinates(on_earth(shape)).round(7))
        refs = "".join(f'<nd ref="{nodes.setdefault(xy, len(nodes) + 1)}"/>' for xy in corners)
        tagged = "".join(f'<tag k="{key}" v="{value}"/>' for key, value in tags.items())
        lines.append(f'<way id="{number}">{refs}{tagged}</way>')
    points = [f'<node id="{n}" lon="{lon}" lat="{lat}"/>' for (lon, lat), n in nodes.items()]
    return "\n".join(['<osm version="0.6">', *points, *lines, extra, "</osm>"])


def survey_at(*places, lon=6.1, lat=50.8):
    """A survey with one record at each place, given in metres."""
    points = [on_earth(shapely.Point(place), lon, lat) for place in places]
    rows = [f"{n},{point.x!r},{point.y!r},1,0.5" for n, point in enumerate(points, start=1)]
    return "\n".join(["record_id,lon,lat,depth_m,loss_ratio", *rows])


def synthetic_survey(rows=200, seed=0):
    """The loss depends on the depth and the wall, and not on `noise`."""
    random = np.random.default_rng(seed)
    depth = random.uniform(0.1, 3, rows).round(2)
    wall = random.choice(["brick", "timber"], rows)
    loss = 0.2 * np.sqrt(depth) * np.where(wall == "timber", 2, 1) + random.normal(0, 0.03, rows)
    columns = {"depth_m": depth, "wall": wall, "noise": random.random(rows).round(4)}
    return pd.DataFrame(columns | {"loss_ratio": loss.clip(0, 1).round(4)})


def synthetic_floods(factors, rows, seed=0):
    """One event for each factor, which multiplies its losses."""
    random, n = np.random.default_rng(seed), len(factors) * rows
    depth, wall = random.uniform(0.1, 3, n).round(2), random.choice(["brick", "timber"], n)
    usual = 0.12 * np.sqrt(depth) * np.where(wall == "timber", 1.6, 1)
    loss = usual * np.repeat(factors, rows) * random.lognormal(0, 0.15, n)
    events = np.repeat([f"flood {number}" for number in range(len(factors))], rows)
    columns = {"event": events, "depth_m": depth, "wall": wall}
    return pd.DataFrame(columns | {"loss_ratio": loss.clip(0, 1).round(4)})
