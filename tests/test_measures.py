import math

import pytest
import shapely
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st
from shapely import affinity
from support import geojson, on_earth

from floodloss.columns import MEASURES

RECTANGLE = shapely.box(0, 0, 20, 10)
ELL = shapely.Polygon([(0, 0), (20, 0), (20, 10), (10, 10), (10, 20), (0, 20)])
WORKED_OUT = {
    RECTANGLE: (200, 60, 0.69813, 0.3, 1.06066, 1.02223, 11.18034, 2, 1),
    ELL: (300, 80, 0.58905, 0.26667, 1.15470, 1.05044, 11.06446, 1, 1.33333),
}


@pytest.fixture
def measure(db):
    """The measures of a shape drawn in UTM metres."""

    def measure(shape):
        placed = affinity.translate(shape, 400_000, 5_600_000).wkb_hex
        query = "SELECT * FROM measures(ST_Transform(ST_SetSRID(%s::geometry, 32632), 4326))"
        return db.execute(query, [placed]).fetchone()

    return measure


@pytest.mark.parametrize("shape", WORKED_OUT, ids=["rectangle", "ell"])
def test_values_worked_out_by_hand(measure, shape):
    assert list(measure(shape).values()) == pytest.approx(WORKED_OUT[shape], abs=1e-5)


def test_a_courtyard_takes_area_and_adds_perimeter_and_vertices(measure):
    found = measure(shapely.box(-10, -10, 10, 10) - shapely.box(-5, -5, 5, 5))
    expected = {"area": 300, "perimeter": 120, "rad_gyras": 7.5 * math.sqrt(2)}
    assert {name: found[name] for name in expected} == pytest.approx(expected)


def test_all_parts_count(measure):
    found = measure(shapely.box(0, 0, 10, 10) | shapely.box(20, 0, 30, 10))
    expected = {"area": 200, "perimeter": 80, "lin_seg_ind": 3, "bound_ratio": 1.5}
    assert {name: found[name] for name in expected} == pytest.approx(expected)


def test_the_rectangle_has_the_least_area_not_the_least_width(measure):
    shape = shapely.MultiPoint([(1, 1), (1, 5), (3, 6), (4, 2), (5, 5)]).convex_hull
    by_edge = [
        affinity.rotate(shape, -math.atan2(y2 - y1, x2 - x1), use_radians=True).envelope
        for (x1, y1), (x2, y2) in zip(
            shape.exterior.coords, shape.exterior.coords[1:], strict=False
        )
    ]
    narrowest = min(by_edge, key=lambda box: box.bounds[3] - box.bounds[1])
    found = measure(shape)
    assert narrowest.area == pytest.approx(20.4)
    assert found["bound_ratio"] * found["area"] == pytest.approx(20)


def test_fractal_dimension_is_undefined_at_one_square_metre(measure):
    assert measure(shapely.box(0, 0, 1, 1))["frac_dim_ind"] is None


@settings(derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(
    radii=st.lists(st.floats(3, 30), min_size=5, max_size=12, unique=True),
    angle=st.floats(0, 360),
    shift=st.floats(-50_000, 50_000),
    start=st.integers(0, 11),
    backwards=st.booleans(),
)
def test_rotation_translation_and_vertex_order_change_nothing(
    measure, radii, angle, shift, start, backwards
):
    step = 2 * math.pi / len(radii)
    corners = [(r * math.cos(i * step), r * math.sin(i * step)) for i, r in enumerate(radii)]
    shape, start = shapely.Polygon(corners), start % len(corners)
    hull = shape.convex_hull.exterior.coords
    boxes = sorted(
        affinity.rotate(shape, -math.atan2(y2 - y1, x2 - x1), use_radians=True).envelope.area
        for (x1, y1), (x2, y2) in zip(hull, hull[1:], strict=False)  # noqa: RUF007
    )
    assume(boxes[1] > boxes[0] * 1.000001)  # Two rectangles of one area may differ in shape.
    redrawn = shapely.Polygon((corners[start:] + corners[:start])[:: -1 if backwards else 1])
    moved = affinity.translate(affinity.rotate(redrawn, angle), shift, shift)
    assert measure(moved) == pytest.approx(measure(shape), rel=1e-6)


def test_measures_are_right_anywhere_on_earth(ok, sql, write):
    places = {
        "zone border": (6, 50),
        "south": (-70.6, -33.4),
        "equator": (-78.5, 0),
        "arctic": (19, 70),
        "antimeridian": (180, -16.8),
        "west of it": (-179.99, 65),
    }
    centred = affinity.translate(ELL, -5, -5)
    features = [(on_earth(centred, *place), {"id": name}) for name, place in places.items()]
    ok("load", "buildings", write("b.geojson", geojson(*features)), "--name", "b")
    rows = sql("SELECT * FROM report.buildings")
    assert {row["source_id"] for row in rows} == set(places)
    for row in rows:
        assert [row[name] for name in MEASURES] == pytest.approx(WORKED_OUT[ELL], rel=2.1e-3)


def test_a_speck_is_rejected_and_is_in_no_total(ok, sql, write, db):
    speck = on_earth(shapely.box(500, 0, 500.0005, 0.0005))
    features = (on_earth(RECTANGLE), {"id": "house"}), (speck, {"id": "speck"})
    summary = ok("load", "buildings", write("b.geojson", geojson(*features)), "--name", "b")
    assert (summary["buildings"], sum(row["buildings"] for row in summary["classes"])) == (1, 1)
    rejected = sql("SELECT source_id, reason FROM report.rejected_buildings")
    assert rejected == [{"source_id": "speck", "reason": "it has no area"}]
    extent = db.execute("SELECT extent FROM collections").fetchone()["extent"]
    assert shapely.from_wkb(extent).bounds == pytest.approx(on_earth(RECTANGLE).bounds, abs=1e-9)


def test_quito_equals_the_published_measures(ok, sql, data):
    ok("load", "buildings", data / "quito/OBM_subset.geojson", "--name", "quito")
    rows = sql("SELECT * FROM report.buildings")
    assert len(rows) == 2624
    decimals = {
        "Area": 2,
        "Perimeter": 2,
        "DegrComp": 5,
        "PARatio": 5,
        "ShapeIndex": 4,
        "FracDimInd": 5,
        "RadGyras": 4,
        "LinSegInd": 4,
        "BoundRatio": 4,
    }
    for name, (theirs, places) in zip(MEASURES, decimals.items(), strict=True):
        differing = [r for r in rows if abs(r[name] - r["attributes"][theirs]) > 10**-places]
        # BoundRatio agrees everywhere, so another LinSegInd is another rectangle of equal area.
        assert len(differing) <= (26 if name == "lin_seg_ind" else 0), name
