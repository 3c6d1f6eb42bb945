"""Small synthetic flood maps and buildings, drawn in metres of one UTM zone."""

import numpy as np
import rasterio
import shapely
from affine import Affine
from pyproj import Transformer
from support import geojson

from floodloss.assessment.job import ASSESSMENT
from floodloss.jobs import leases
from floodloss.models.training import TRAIN

UTM, EAST, NORTH = "EPSG:32632", 500_000, 5_600_000
CELL = 10
GRID = Affine(CELL, 0, EAST, 0, -CELL, NORTH)


def raster(path, cells, transform=GRID, crs=UTM, dtype="float32", **options):
    cells = np.array(cells, dtype, ndmin=3)
    count, height, width = cells.shape
    profile = {"driver": "GTiff", "count": count, "height": height, "width": width} | options
    with rasterio.open(path, "w", transform=transform, crs=crs, dtype=dtype, **profile) as file:
        file.write(cells)
    return path


def in_lon_lat(shape, transform=GRID, crs=UTM):
    """A shape that is drawn in columns and rows."""
    move = Transformer.from_crs(crs, 4326, always_xy=True).transform
    return shapely.transform(shape, lambda x, y: move(*(transform @ (x, y))), interleaved=False)


def over(start, end=None, **properties):
    """A building that covers the first row from one column to another; by default, one cell."""
    shape = in_lon_lat(shapely.box(start, 0, start + 1 if end is None else end, 1))
    return shape, properties


def buildings(*features):
    """GeoJSON, in which they have the ids b0, b1 and so on."""
    return geojson(*((shape, {"id": f"b{n}"} | own) for n, (shape, own) in enumerate(features)))


def finish(db, url):
    """Run the queued units here, as a worker would."""
    while db.one("units.count_queued")["units"]:
        leases.work(db, url, {kind.name: kind for kind in (ASSESSMENT, TRAIN)})


class Town:
    """The commands that these tests give again and again, on one collection."""

    def __init__(self, ok, db, url, folder):
        self.ok, self.db, self.url, self.folder = ok, db, url, folder

    def build(self, *features, name="town"):
        (path := self.folder / "town.geojson").write_text(buildings(*features))
        return self.ok("load", "buildings", path, "--name", name, "--replace")

    def flood(self, cells, *options, name="flood", unit="m", **profile):
        path = raster(self.folder / f"{name}.tif", cells, **profile)
        return self.ok("load", "hazard", path, "--name", name, "--unit", unit, *options)

    def command(self, *options, name="a", hazards=("flood",), model="jrc-europe", on="town"):
        value = () if "--value-column" in options else ("--value-per-m2", 10)
        where = ("--buildings", on, "--hazard", *hazards)
        return "assess", name, *where, "--model", model, *value, *options

    def assess(self, *options, name="a", **choices):
        self.run(*self.command(*options, "--replace", name=name, **choices))
        return self.ok("assessment", "show", name)

    def run(self, *words):
        job = self.ok(*words, "--detach")
        finish(self.db, self.url)
        assert (job := self.ok("jobs", "show", job["id"]))["status"] == "succeeded", job["error"]

    def column(self, name, view="losses", of="a"):
        order = "return_period, source_id" if view == "losses" else "source_id"
        query = f"SELECT {name} AS it FROM report.{view} WHERE assessment = '{of}' ORDER BY {order}"
        return [row["it"] for row in self.ok("sql", query)]
