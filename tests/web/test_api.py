import io
from concurrent.futures import ThreadPoolExecutor

import geopandas
import pandas as pd
import pytest
import shapely
from serving import DESIGN, HOUSES, MARKUP, QUOTED, houses, problem, survey
from support import geojson, on_earth

from floodloss.reporting import views

STUDY = {"name": "again", "dataset": MARKUP, "design": DESIGN}
FORM = {"Content-Type": "application/x-www-form-urlencoded"}  # As `curl -d` sends.


def test_the_same_results_as_the_command_line(api, ok, write, sql):
    ok("load", "buildings", write("h.geojson", houses()), "--name", "b")
    ok("load", "survey", write("s.csv", survey()), "--name", "s")
    ok("match", "s", "--buildings", "b")
    columns = "record_id, source_id, depth_m, loss_ratio, area, unmatched_reason"
    rows = sql(f"SELECT DISTINCT {columns} FROM report.observations")
    assert len(rows) == HOUSES + 1

    for path, command in {
        "buildings": "buildings",
        "datasets": "dataset",
        "models": "models",
    }.items():
        assert api.read(f"/{path}/{QUOTED}") == ok(command, "show", MARKUP)
    assert api.read(f"/studies/{QUOTED}")["scores"] == ok("study", "show", MARKUP)["scores"]
    assert api.read(f"/assessments/{QUOTED}") == ok("assessment", "show", MARKUP)
    predicted = api.post("/predictions", json={"model": MARKUP, "dataset": MARKUP}).json()
    assert predicted == ok("predict", MARKUP, "--dataset", MARKUP)


def test_every_view_is_paged_in_a_fixed_order_and_filtered(api, sql):
    assert {row["view"] for row in sql("dictionary")} == views.KEYS.keys()
    for view in views.KEYS:
        keys, path = views.filters(view), f"/report/{view}"
        expected = sql(views.select(view, {}, 1000, 0).replace("*", ", ".join(keys), 1))
        first = api.read(path, limit=2)
        assert first["next_offset"] == (2 if len(expected) > 2 else None)
        rows = first["items"] + api.read(path, limit=998, offset=2)["items"]
        assert [{key: row[key] for key in keys} for row in rows] == expected, view
        for row in [row for row in rows if None not in map(row.get, keys)][-1:]:
            assert api.read(path, **{key: row[key] for key in keys})["items"] == [row]
    wet = api.read("/report/losses", hazard="h10", exposure="wet")["items"]
    assert (len(wet), wet[0]["geom"]["type"]) == (30, "Polygon")


def test_results_download_whole(api, reader):
    def get(path, **query):
        return io.BytesIO(api.get(path, params=query).raise_for_status().content)

    total = api.read("/report/loss_totals", hazard="h100")["items"][0]["loss"]
    losses = geopandas.read_parquet(get("/report/losses", hazard="h100", format="parquet"))
    assert (len(losses), losses["loss"].sum()) == (HOUSES, pytest.approx(total))
    assert len(pd.read_csv(get("/report/losses", format="csv"))) == 2 * HOUSES
    assert len(pd.read_csv(get(f"/dataset-rows/{QUOTED}", format="csv"))) == HOUSES
    sheet = get(f"/assessment-files/{QUOTED}", table="totals", format="xlsx")
    totals = pd.read_excel(sheet, engine="openpyxl")
    assert totals["hazard"].tolist() == ["h10", "h100"]
    assert b"Findings" in get(f"/documents/study/{QUOTED}").read()

    many = {"query": "SELECT generate_series(1, 100001) AS n"}
    assert "100,000" in problem(reader.post("/sql", json=many), 422)
    assert reader.post("/sql", json=many | {"format": "csv"}).text.count("\n") == 100_002
    late = {"query": "SELECT 1 / (20000 - generate_series(1, 20000))", "format": "csv"}
    assert "division by zero" in problem(reader.post("/sql", json=late), 422)
    private = "TABLE floodloss.observations"
    for path, request in {
        "sql": {"query": private},
        "datasets": {"name": "d", "sql": private},
    }.items():
        assert "permission denied" in problem(api.post(f"/{path}", json=request), 422)


def test_what_results_rest_on_is_not_deleted(api):
    for path in (f"buildings/{QUOTED}", f"datasets/{QUOTED}", f"models/{QUOTED}", "hazards/h10"):
        assert MARKUP in problem(api.delete(f"/{path}"), 409).replace(repr(MARKUP), "")
    api.read("/maps/buildings", collection=MARKUP)
    api.read("/maps/losses", assessment=MARKUP, hazard="h10")

    for folder in ("assessments", "models", "studies", "datasets", "surveys", "buildings"):
        assert api.delete(f"/{folder}/{QUOTED}").status_code == 204
        problem(api.get(f"/{folder}/{QUOTED}"), 404)
        problem(api.delete(f"/{folder}/{QUOTED}"), 404)
    assert api.delete("/hazards/h10").status_code == 204


def test_a_submission_with_a_key_is_made_once(api):
    def submit(request=STUDY, key="k"):
        return api.post("/studies", json=request, headers={"Idempotency-Key": key})

    problem(submit(STUDY | {"dataset": "typo"}), 404)
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda _: submit(), range(4)))
    assert {(answer.status_code, answer.text) for answer in answers} == {(202, answers[0].text)}
    assert len(api.read("/jobs", status="queued")["items"]) == 1
    assert "another request" in problem(submit(STUDY | {"name": "other"}), 422)
    assert "add `replace`" in problem(submit(key="new"), 422)


def test_a_study_is_planned_cancelled_and_retried(api, write):
    plan = api.post("/studies", json=STUDY | {"design": "footprints", "dry_run": True})
    assert (plan.status_code, plan.json()["rows"]) == (200, HOUSES)
    problem(api.post("/studies", json=STUDY | {"design": str(write("s.toml", DESIGN))}), 422)

    job = api.queue("/studies", **STUDY, seed=7)
    problem(api.post(f"/jobs/{job}/retry"), 409)
    assert api.post(f"/jobs/{job}/cancel").json()["status"] == "cancelled"
    problem(api.post(f"/jobs/{job}/cancel"), 409)
    assert api.post(f"/jobs/{job}/retry").status_code == 202
    assert api.finish(job)["status"] == "succeeded"
    assert {row["seed"] for row in api.read("/report/scores", study="again")["items"]} == {7}


def test_models_travel_and_apply_to_uploads(api):
    exported = api.get(f"/model-files/{QUOTED}").content
    imported = api.post(
        "/model-files", json={"upload": api.upload("m.model", exported), "name": "m"}
    )
    assert (imported.status_code, imported.headers["location"]) == (201, "/api/v1/models/m")
    table = api.upload("t.csv", "record_id,depth_cm\nx,100")
    one, other = (
        api.post("/predictions", json={"model": name, "upload": table}).json()["predictions"]
        for name in ("m", MARKUP)
    )
    assert one == other
    assert one[0]["ratio_mean"] == pytest.approx(0.27, abs=0.05)

    curve = api.post("/curve-files", json={"model": "jrc-europe", "format": "damagescanner"})
    request = {"upload": api.upload("c.csv", curve.content), "format": "damagescanner", "unit": "m"}
    assert api.post("/curves", json=request | {"name": "c"}).json()["learner"] == "table"
    recalibrated = api.post("/recalibrations", json={"model": "c", "dataset": MARKUP, "name": "r"})
    assert recalibrated.json()["recalibrations"][0]["rows"] == HOUSES


def test_a_reader_predicts_rows(api, reader):
    def predict(*rows, **more):
        return reader.post("/predictions", json={"model": MARKUP, "rows": rows, **more})

    table = api.upload("t.csv", "record_id,depth_cm,value\n7,100,2000\n8,,")
    of_file = api.post("/predictions", json={"model": MARKUP, "upload": table}).json()
    of_rows = predict({"record_id": 7, "depth_m": 1, "value": 2000}, {"record_id": 8}).json()
    assert of_rows == of_file
    assert [row["loss"] for row in of_rows["predictions"]] == [pytest.approx(540, abs=100), None]

    assert "rows.1 has 'depth_cm'" in problem(predict({"depth_m": 1}, {"depth_cm": 100}), 422)
    assert "Give metres" in problem(predict({"depth_m": 100}), 422)
    assert "must be a number" in problem(predict({"depth_m": True}), 422)
    assert "rows.0.value: must be" in problem(predict({"depth_m": 1, "value": 1e300}), 422)
    assert "needs 'depth_m'" in problem(predict({}), 422)
    assert "one of" in problem(predict({"depth_m": 1}, dataset=MARKUP), 422)
    assert "at most 1000" in problem(predict(*[{"depth_m": 1}] * 1001), 422)


def test_attributes_corrections_and_a_flood_extent(api):
    storeys = api.upload("a.csv", "source_id,storeys\n3,2")
    assert api.run("/attributes", upload=storeys, buildings=MARKUP)["buildings"] == 1
    assert api.get(f"/reviews/{QUOTED}").content.startswith(b"SQLite")
    api.run("/corrections", upload=api.upload("c.csv", "record_id,source_id\nfar,0"), survey=MARKUP)
    first_row = api.upload("f.geojson", geojson(on_earth(shapely.box(0, 0, 300, 5))))
    extent = {"upload": first_row, "distance_m": 1}
    matched = api.run("/matches", survey=MARKUP, buildings=MARKUP, flood_extent=extent)
    assert (matched["matched"], matched["flood_extent"]["upload"]) == (11, first_row)

    problem(api.delete(f"/corrections/{QUOTED}"), 422)
    assert api.delete(f"/corrections/{QUOTED}?record_id=far").status_code == 204
    assert api.read(f"/corrections/{QUOTED}")["items"] == []


def test_every_error_is_a_problem(api, server, db):
    assert "stduy: there is no such setting" in problem(api.get("/report/scores?stduy=t"), 422)
    problem(api.get("/jobs/99"), 404)
    problem(api.get("/nowhere"), 404)
    problem(api.put("/jobs"), 405)
    assert api.put("/surveys").headers["Allow"] == "GET, POST"
    assert api.put("/surveys/a").headers["Allow"] == "DELETE, GET"
    problem(api.get("/report/scores?study=%00"), 422)
    problem(api.post("/sql", content="{", headers={"Content-Type": "application/json"}), 422)
    assert "Content-Type" in problem(
        api.post("/sql", content='{"query": "SELECT 1"}', headers=FORM), 422
    )
    assert "address" in problem(
        api.post("/datasets", json={"name": "..", "surveys": [MARKUP]}), 422
    )
    problem(api.post("/sql", json={"query": " " * 1_000_000}), 413)

    others = "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = %s"
    server.execute(others, [db.info.dbname])
    assert api.get("/jobs").status_code == 200
