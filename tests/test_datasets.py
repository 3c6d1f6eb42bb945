import json
from hashlib import sha256

import pytest
from shapely import box
from support import geojson, on_earth, survey_at

from floodloss.columns import Column
from floodloss.datasets import store
from floodloss.errors import Failure

SURVEY = """\
id,event,depth_m,loss,value,storeys,wall,cellar,policy_no,amount paid,street,area
1,Elbe,0.5,100,1000,1,brick,yes,501,90,Hauptstraße,80
2,Elbe,1.5,400,1000,2,timber,no,502,350,Hauptstraße,95
3,Danube,2.5,900,1000,,brick,,503,800,Ring,120
"""


@pytest.fixture
def survey(ok, write):
    ok("load", "survey", write("s.csv", SURVEY), "--name", "s")


def roles(summary):
    return {column["name"]: (column["kind"], column["role"]) for column in summary["columns"]}


def predictors(summary):
    return {name: kind for name, (kind, role) in roles(summary).items() if role == "predictor"}


PREDICTORS = {
    **dict.fromkeys(("depth_m", "value", "storeys", "survey_area"), "number"),
    "wall": "category",
    "cellar": "boolean",
}


@pytest.mark.parametrize("source", [("--survey", "s"), ("--sql", "TABLE report.observations")])
def test_ids_addresses_and_outcomes_do_not_predict(survey, ok, source):
    summary = ok("dataset", "create", "d", *source)
    assert predictors(summary) == PREDICTORS
    assert roles(summary)["loss_ratio"] == ("number", "target")
    assert roles(summary)["event"] == ("category", "group")
    assert "street" not in roles(summary)


def test_a_query_inherits_types_and_roles(survey, ok):
    query = """SELECT loss_ratio, loss, lon, attributes ->> 'storeys' AS storeys,
        depth_m * 2 AS twice, attributes -> 'cellar' AS cellar,
        attributes ->> 'amount paid' AS "amount paid"
        FROM report.observations WHERE survey = 's'"""
    found = predictors(ok("dataset", "create", "d", "--sql", query))
    assert found == {"storeys": "number", "twice": "number", "cellar": "boolean"}


def test_options_choose_the_roles(ok):
    query = "SELECT n / 10.0 AS y, n AS a, n % 2 AS b, n % 3 AS town, n / 2 AS plot"
    options = ["--target", "y", "--features", "a", "--groups", "town", "--building", "plot"]
    summary = ok(
        "dataset", "create", "d", "--sql", f"{query} FROM generate_series(1, 9) n", *options
    )
    found = [role for _, role in roles(summary).values()]
    assert found == ["target", "predictor", "other", "group", "building"]


def test_the_hash_depends_on_the_rows_and_not_on_their_order(survey, ok):
    def hashed(name, ending):
        query = f"SELECT depth_m, loss_ratio FROM report.observations {ending}"
        return ok("dataset", "create", name, "--sql", query)["hash"]

    assert hashed("a", "ORDER BY 1") == hashed("b", "ORDER BY 1 DESC") != hashed("c", "LIMIT 2")


def test_the_order_and_the_hash_are_those_of_the_rows_as_json(ok, sql):
    """Seeded splits go by the order, so a change in it would change every result."""
    query = r"""SELECT * FROM (VALUES
        (1e22, true, 'Straße "1"', ARRAY['a', 'b, ü'], 0.5), (10, NULL, NULL, NULL, 0.5),
        (1, false, E'\\', ARRAY[]::text[], 1), (NULL, false, '', ARRAY[NULL], 0),
        (1.5e-7, true, 'a', ARRAY['a'], 0.1), (1, false, 'Z', ARRAY['a'], 0.1)
    ) AS given (n, cellar, wall, places, loss_ratio)"""
    summary = ok("dataset", "create", "d", "--sql", query)
    stored = sql("SELECT n, cellar, wall, places, loss_ratio FROM datasets.d ORDER BY _row")
    lines = [json.dumps(list(row.values())) for row in stored]
    assert lines == sorted(json.dumps(list(row.values())) for row in sql(query))
    columns = [Column(**column).model_dump() for column in summary["columns"]]
    assert summary["hash"] == sha256("".join([json.dumps(columns), *lines]).encode()).hexdigest()


def test_a_dataset_that_is_replaced_meanwhile_is_not_read_as_the_old_one(ok, db):
    ok("dataset", "create", "d", "--sql", "SELECT 1.25 AS depth_m, 0.125 AS loss_ratio")
    old = db.named("datasets", "dataset", "d")
    ok("dataset", "create", "d", "--sql", "SELECT 2 AS depth_m, 0.5 AS loss_ratio", "--replace")
    with pytest.raises(Failure, match="replaced"):
        store.read(db, old)


def test_a_dataset_is_frozen_and_readable_under_any_name(survey, ok, sql):
    name = '50% "wet"; DROP {x}'
    ok("dataset", "create", name, "--survey", "s")
    ok("survey", "delete", "s")
    rows = sql('SELECT storeys, cellar FROM datasets."50% ""wet""; DROP {x}" ORDER BY _row')
    assert [tuple(row.values()) for row in rows] == [(1, True), (2, False), (None, None)]
    assert ok("dataset", "show", name)["rows"] == 3
    ok("dataset", "delete", name)
    assert ok("dataset", "list") == []


def test_a_matched_survey_gives_its_matched_observations(ok, write):
    town = write("b.geojson", geojson(on_earth(box(0, 0, 9, 9))))
    ok("load", "buildings", town, "--name", "b", "--synthetic")
    ok("load", "survey", write("s.csv", survey_at((5, 5), (50, 5))), "--name", "s")
    ok("match", "s", "--buildings", "b")
    summary = ok("dataset", "create", "d", "--survey", "s")
    assert (summary["rows"], len(predictors(summary)), summary["synthetic"]) == (1, 10, True)
    assert ok("dataset", "create", "e", "--survey", "s", "--keep-unmatched")["rows"] == 2


def test_surveys_combine_and_clashes_are_named(survey, ok, refused, write):
    ok("load", "survey", write("t.csv", "depth_cm,rloss,Storeys\n50,0.1,3"), "--name", "t")
    ok("load", "survey", write("u.csv", "depth_m,rloss,storeys\n1,0.1,many"), "--name", "u")
    summary = ok("dataset", "create", "d", "--survey", "s", "t")
    [storeys] = [column for column in summary["columns"] if column["name"].lower() == "storeys"]
    assert (summary["rows"], storeys["missing"]) == (4, 1)
    message = refused("dataset", "create", "e", "--survey", "s", "--survey", "u")
    assert "'storeys' is a number in 's', and a category in 'u'" in message


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("SELECT 1 AS depth_m", "no loss_ratio"),
        ("SELECT 0.5 AS loss_ratio", "no predictor"),
        ("SELECT 1 AS depth_m, 50 AS loss_ratio", "outside 0 to 1 in 1 rows"),
        ("SELECT 1 AS a, unnest('{0.5,NULL}'::float8[]) AS loss_ratio", "missing or outside"),
        ("SELECT 'inf'::float8 AS depth_m, 0.5 AS loss_ratio", "infinity"),
        ("SELECT 1 WHERE false", "no rows"),
        ("SELECT loss_ratio, street FROM floodloss.observations", "permission denied"),
    ],
)
def test_unusable_queries_are_refused(ok, refused, query, cause):
    assert cause in refused("dataset", "create", "d", "--sql", query)
    assert ok("dataset", "list") == []


@pytest.mark.parametrize(
    ("source", "synthetic"),
    [
        ("report.observations WHERE survey <> 's'", True),
        ("report.observations WHERE NOT synthetic", False),
        ("report.observations WHERE event = 'Elbe'", False),
        ("report.observations", True),
        ('datasets."Made up"', True),
    ],
)
def test_the_synthetic_label_follows_the_rows(survey, ok, write, source, synthetic):
    ok("load", "survey", write("t.csv", "depth_m,rloss\n1,0.1"), "--name", "t", "--synthetic")
    ok("dataset", "create", "Made up", "--survey", "t")
    summary = ok("dataset", "create", "d", "--sql", f"SELECT depth_m, loss_ratio FROM {source}")
    assert summary["synthetic"] == synthetic


def test_a_recoded_column_does_not_keep_the_old_order(ok, write):
    mapping = write("m.toml", "[columns.age]\norder = ['old', 'new']")
    ok(
        "load",
        "survey",
        write("s.csv", "depth_m,rloss,age\n1,0.1,old"),
        "--name",
        "s",
        "--mapping",
        mapping,
    )
    for name, age, order in [
        ("a", "attributes ->> 'age'", ["old", "new"]),
        ("b", "'pre-war'", None),
    ]:
        summary = ok(
            "dataset", "create", name, "--sql", f"SELECT loss_ratio, {age} AS age FROM observations"
        )
        assert summary["columns"][1]["order"] == order
