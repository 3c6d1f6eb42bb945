import numpy as np
import pandas as pd
import pytest
from pydantic import TypeAdapter

from floodloss.columns import STANDARD, Column
from floodloss.datasets.store import Dataset
from floodloss.studies.sample import Unsupported, sample_of
from floodloss.studies.splitters import Splitter

BUILDING = np.arange(90) // 3
COLUMNS = STANDARD | {"building_id": Column(name="building_id", kind="number", role="building")}


def sample(**columns):
    frame = pd.DataFrame(columns | {"loss_ratio": np.full(90, 0.5)})
    return sample_of(Dataset({name: COLUMNS[name] for name in frame}, frame))


def splits(sample, **settings):
    splitter = TypeAdapter(Splitter).validate_python(settings)
    return [splitter.split(sample, 1, number) for number in range(splitter.count(sample))]


@pytest.mark.parametrize(
    "columns",
    [
        {"source_id": [f"way/{number}" for number in BUILDING]},
        {"building_id": BUILDING},
        {"record_id": BUILDING.astype(str)},
        {"pa_ratio": 1 / (1 + BUILDING), "bound_ratio": 1.0},
        {"lon": BUILDING / 1000, "lat": 50.0},
    ],
    ids=lambda columns: next(iter(columns)),
)
def test_a_building_is_known_by_whatever_the_dataset_has(columns):
    assert sample(**columns).buildings.tolist() == BUILDING.tolist()


def test_what_is_missing_or_shared_by_many_names_no_building():
    found = sample(source_id=[None] * 90, lon=np.arange(90) // 30, lat=50.0)
    assert len(set(found.buildings)) == 90


@pytest.mark.parametrize(
    "settings",
    [
        {"kind": "random", "repeats": 5},
        {"kind": "kfold", "folds": 5},
        {"kind": "spatial-blocks", "folds": 5, "size_m": 200},
        {"kind": "leave-one-group-out", "min_rows": 10},
    ],
    ids=lambda settings: settings["kind"],
)
def test_records_of_one_building_stay_on_one_side(settings):
    # One building's records lie apart, and some belong to two events.
    events = [f"flood {row // 19}" for row in range(90)]
    found = splits(
        sample(building_id=BUILDING, event=events, lon=np.arange(90) / 1000, lat=0.0), **settings
    )
    assert len({tuple(split.test) for split in found}) == 5
    for train, test, _ in found:
        assert len(train) > len(test) > 0
        assert not set(BUILDING[train]) & set(BUILDING[test])
    if settings["kind"] != "random":
        assert sorted(np.concatenate([split.test for split in found])) == list(range(90))


def test_neighbours_share_a_spatial_block_even_far_north():
    village = np.arange(90) // 10
    lon = (village * 3000 + 400 + np.arange(90) % 10 * 20) / (111_195 * np.cos(np.radians(70)))
    found = splits(sample(lon=lon, lat=70.0), kind="spatial-blocks", folds=9)
    assert sorted(village[split.test].tolist() for split in found) == [[n] * 10 for n in range(9)]


def test_leaving_out_names_the_group_and_only_learns_from_small_ones():
    found = splits(sample(event=["a"] * 50 + ["b"] * 35 + ["c"] * 5), kind="leave-one-group-out")
    assert [(s.held_out, len(s.train), len(s.test)) for s in found] == [
        ("a", 40, 50),
        ("b", 55, 35),
    ]


@pytest.mark.parametrize(
    ("columns", "kind", "reason"),
    [
        ({"event": "one"}, "leave-one-group-out", "no event has 20 rows"),
        ({"event": "one"}, "spatial-blocks", "no lon"),
        ({"lon": 6.0, "lat": 50.0}, "spatial-blocks", "10 blocks of 1000 m"),
    ],
)
def test_what_a_dataset_cannot_support(columns, kind, reason):
    with pytest.raises(Unsupported, match=reason):
        splits(sample(**columns), kind=kind)
