import pytest
from serving import HOUSES, MARKUP
from support import ROOT

from floodloss.reporting import named


def test_every_view_and_column_has_a_comment(sql, api):
    assert [row for row in sql("dictionary") if not row["meaning"]] == []
    bare = "SELECT relname FROM pg_class WHERE relnamespace = 'report'::regnamespace"
    assert sql(f"{bare} AND obj_description(oid, 'pg_class') IS NULL") == []


def test_each_named_query_gives_rows_and_is_in_the_manual(ok, sql, reader):
    manual = (ROOT / "docs" / "sql.md").read_text()
    assert [each["name"] for each in ok("sql")] == list(named.queries())
    for name in named.queries():
        assert reader.post("/sql", json={"query": name}).json() == sql(name) != []
        assert f"| `{name}` |" in manual


def test_their_figures(ok, sql):
    scores = sql("SELECT * FROM report.repeat_scores WHERE (experiment, metric) = ('race', 'mae')")
    models = {row["model"] for row in scores}
    mae = {name: sum(row["value"] for row in scores if row["model"] == name) / 3 for name in models}
    board = sql("leaderboard")
    assert [row["model"] for row in board] == sorted(mae, key=mae.get)
    assert {row["model"]: row["mae"] for row in board} == pytest.approx(mae)
    gains = {(row["baseline"], row["against"]): row["gain"] for row in sql("footprint_gain")}
    assert gains == pytest.approx(
        {
            ("dealt", "shuffled footprints"): 1 - mae["whole"] / mae["dealt"],
            ("root", "depth alone"): 1 - mae["whole"] / mae["root"],
        }
    )
    assert [(row["trained_on"], row["tested_on"]) for row in sql("transfer_matrix")] == [
        ("a", "b"),
        ("b", "a"),
    ]
    assert sql("importance")[0]["feature"] == "depth_m"
    [quality] = sql("match_quality")
    assert (quality["observations"], quality["inside_footprint"]) == (HOUSES + 1, HOUSES)
    assert [row["kept"] for row in sql("attrition")] == [HOUSES + 2, HOUSES + 1, HOUSES]
    classes = {row["depth"]: row["observations"] for row in sql("loss_by_depth")}
    assert (classes["1.0 to 1.5 m"], classes["3.0 m and more"], len(classes)) == (10, 8, 7)
    [south] = ok(
        "sql", "totals_by_region", "--where", "hazard=h10", "--where", f"assessment={MARKUP}"
    )
    assert (south["buildings"], south["wet"], south["loss_unknown"]) == (20, 10, 2)


def test_a_recalibration_is_compared_on_its_local_dataset(ok, sql):
    rows = "SELECT n / 10.0 AS depth_m, n / 200.0 AS loss_ratio FROM generate_series(1, 30) AS n"
    ok("dataset", "create", "local", "--sql", rows, "--synthetic")
    ok("recalibrate", MARKUP, "--dataset", "local", "--name", "fitted")
    compared = {(row["model"], row["dataset"]) for row in sql("model_comparison")}
    assert compared == {(MARKUP, MARKUP), ("fitted", "local")}


def test_slips_are_named(refused):
    assert "Did you mean 'leaderboard'" in refused("sql", "leaderbord")
    assert "stduy" in refused("sql", "leaderboard", "--where", "stduy=a")
    assert "COLUMN=VALUE" in refused("sql", "leaderboard", "--where", "a")
    assert "named query" in refused("sql", "SELECT 1", "--where", "a=1")
