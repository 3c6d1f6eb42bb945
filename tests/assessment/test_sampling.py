import json

import numpy as np
import pytest
import shapely
from affine import Affine
from exactextract import exact_extract
from floods import GRID, UTM, in_lon_lat, over
from pyproj import Transformer
from shapely import affinity, box

from floodloss.hazards import sampling, store


def sample(db, shapes):
    footprints = sampling.Footprints(shapely.to_wkb(shapes, byte_order=1).tolist())
    return sampling.under(db, store.find(db, "flood")["rasters"]["depth_m"], footprints)


def awkward_shapes(random, count, width, height):
    """Jagged, with courtyards and several parts, either way round, some over the map's edge."""
    shapes = [shapely.Point(256, 256).buffer(280, quad_segs=100), box(250, 250, 260, 256)]
    for number in range(count):
        turns = np.linspace(0, 2 * np.pi, random.integers(5, 12), endpoint=False)
        reach = random.uniform(0.5, 1, len(turns))
        shape = shapely.Polygon(np.column_stack([reach * np.cos(turns), reach * np.sin(turns)]))
        if number % 3 == 0:
            shape -= box(-0.1, -0.1, 0.15, 0.1)
        if number % 4 == 0:
            shape |= box(1.2, 0, 2, 1)
        size, x, y = random.lognormal(0.5, 1.2), *random.uniform(-5, (width + 5, height + 5))
        shape = affinity.affine_transform(shape, [size, 0, 0, size, x, y])
        shapes.append(shape.reverse() if number % 2 else shape)
    return shapes


def test_coverage_is_that_of_exactextract(town, db, tmp_path):
    random = np.random.default_rng(0)
    cells = random.uniform(-1, 3, (520, 600)).clip(0).astype("float32")
    cells[random.random(cells.shape) < 0.1] = np.nan
    cells[:256, 512:], cells[256:512, 512:] = 0, np.nan  # Whole tiles.
    town.flood(cells, nodata=np.nan)
    drawn = awkward_shapes(random, 600, 600, 520)
    ours = sample(db, [in_lon_lat(shape) for shape in drawn])

    placed = [affinity.affine_transform(shape, GRID.to_shapely()) for shape in drawn]
    features = [{"type": "Feature", "geometry": json.loads(shapely.to_geojson(s))} for s in placed]
    found = exact_extract(tmp_path / "flood.tif", features, ["values", "coverage"])
    for number, (shape, feature) in enumerate(zip(drawn, found, strict=True)):
        depths, cover = (np.array(feature["properties"][key]) for key in ("values", "coverage"))
        assert ours.known_fraction[number] == pytest.approx(cover.sum() / shape.area, abs=1e-5)
        if (wet := (depths > 0) & (cover > 1e-6 * min(shape.area, 1))).any():
            expected = depths[wet].max(), np.average(depths[wet], weights=cover[wet])
            assert (ours.highest[number], ours.mean[number]) == pytest.approx(expected, abs=1e-5)
            assert ours.wet_fraction[number] == pytest.approx(cover[wet].sum() / shape.area, 1e-5)
        else:
            assert not ours.highest[number] > 0
    assert (ours.highest > 0).sum() > 400
    assert (ours.highest == 0).any()
    assert np.isnan(ours.highest).any()


def test_a_cell_that_is_only_touched_does_not_count(town, db):
    town.flood([[5, 1, 5], [5, 5, 5]])
    assert sample(db, [over(1)[0]]).highest.tolist() == [1]


def around(crs, lon, lat, cell):
    x, y = Transformer.from_crs(4326, crs, always_xy=True).transform(lon, lat)
    return crs, Affine(cell, 0, x, 0, -cell, y)


GRIDS = {
    "northing first": around("EPSG:31467", 9.5, 50, 10),
    "lon/lat": around("EPSG:4326", 19, 69.6, 1e-4),
    "feet": around("EPSG:2263", -74, 40.7, 30),
    "with heights": around("EPSG:7415", 5.9, 52.5, 10),
    "0 to 360": ("EPSG:4326", Affine(1e-4, 0, 270, 0, -1e-4, 30)),
    "antimeridian": ("EPSG:4326", Affine(1e-4, 0, 179.9999, 0, -1e-4, -17)),
    "rotated": (UTM, GRID @ Affine.rotation(30)),
    "south up": (UTM, GRID @ Affine.scale(1, -1)),
}


def test_any_grid_gives_the_same_sample(town, db):
    for name, (crs, transform) in GRIDS.items():
        town.flood([[0, 1, 3], [2, 2, 2]], "--replace", crs=crs, transform=transform)
        shape = in_lon_lat(box(0.5, 0.2, 2.5, 0.8), transform, crs)
        shape = shapely.transform(shape, lambda xy: xy - (xy[:, :1] > 180) * (360, 0))
        found = sample(db, [shape])
        assert (*found.highest, *found.mean, *found.wet_fraction) == pytest.approx(
            (3, 5 / 3, 0.75), 1e-3
        ), name


def test_a_building_where_the_crs_does_not_reach_has_no_data(town, db):
    town.flood([[1]])
    assert np.isnan(sample(db, [box(99, 0, 99.001, 0.001), box(0, 0, 1e-4, 1e-4)]).mean).all()
