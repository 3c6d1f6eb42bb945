import csv
import json
import os
import subprocess
import sys

import geopandas
import openpyxl
import pandas as pd
import pytest


def test_rows_come_as_objects_from_a_login_of_their_own(sql):
    [row] = sql("SELECT 1.5 AS n, 'a%' AS t, 'NaN'::float8 AS nan, session_user AS login;")
    assert row.pop("login").startswith("floodloss_reader_")
    assert row == {"n": 1.5, "t": "a%", "nan": None}


@pytest.mark.parametrize(
    "query",
    [
        "DELETE FROM floodloss.jobs",
        "CREATE TABLE public.t ()",
        "SELECT 1 INTO TEMP t",
        "SELECT 1; SELECT 2",
        "SELECT 1; COMMIT; CREATE TEMP TABLE t ()",
        "WITH gone AS (DELETE FROM report.jobs RETURNING id) SELECT * FROM gone",
        "SELECT * FROM floodloss.tokens",
        "SELECT street FROM floodloss.observations",
        "SELECT * FROM floodloss.set_aside",
        "SELECT * FROM floodloss.installation",
        "SELECT set_config('role', 'admin', false)",
        "SELECT set_config('transaction_read_only', 'off', false)",
        "SELECT pg_read_file('PG_VERSION')",
        "SELECT lo_create(0)",
        "SELECT pg_logical_emit_message(false, 'a', 'b')",
        "SELECT 1 AS a, 2 AS a",
        "",
    ],
)
def test_only_reading_the_reports_is_allowed(refused, query):
    assert refused("sql", query).startswith("Error: The query")


def test_a_query_cannot_lift_the_time_limit(run):
    query = "SELECT set_config('statement_timeout', '0', false), pg_sleep(600)"
    outcome = run("sql", query, "--timeout", "0.3")
    assert (outcome.code, outcome.err) == (1, "Error: The query was stopped after 0.3 s.\n")


def test_text_stays_text_in_the_terminal(run):
    out = run("sql", r"SELECT E'[red]\x1b[2J' AS t").out
    assert out.splitlines()[-1] == r"[red]\x1b[2J"


def test_text_never_becomes_a_formula(ok, tmp_path):
    query = "SELECT '=1+1' AS \"@name\", -2.5 AS number"
    ok("sql", query, "-o", tmp_path / "t.csv")
    ok("sql", query, "-o", tmp_path / "t.xlsx")
    lines = (tmp_path / "t.csv").read_text().splitlines()
    assert list(csv.reader(lines)) == [["'@name", "number"], ["'=1+1", "-2.5"]]
    cells = openpyxl.load_workbook(tmp_path / "t.xlsx").active[2]
    assert [(cell.value, cell.data_type) for cell in cells] == [("=1+1", "s"), (-2.5, "n")]


def test_a_csv_file_has_no_formula_when_split_at_semicolons_either(ok, tmp_path):
    ok("sql", r"SELECT 1 AS n, E'a;=1+1;\n@b' AS t, '-3' AS kept", "-o", tmp_path / "t.csv")
    lines = (tmp_path / "t.csv").read_text().splitlines()
    cells = [cell for row in csv.reader(lines[1:], delimiter=";") for cell in row]
    assert cells == ['1,"a', "'=1+1", "", "'@b\",-3"]


def test_text_too_long_for_a_sheet_is_refused_and_not_cut(refused, tmp_path):
    assert "32,767" in refused("sql", "SELECT repeat('x', 32768)", "-o", tmp_path / "t.xlsx")


@pytest.mark.parametrize("read", [geopandas.read_parquet, geopandas.read_file])
def test_geometry_exports_with_its_crs(ok, tmp_path, read):
    path = tmp_path / ("t.gpkg" if read is geopandas.read_file else "t.parquet")
    query = "SELECT n, ST_Point(n, 2, 25832) AS geom FROM generate_series(1, 10001) AS n"
    assert ok("sql", query, "-o", path)["rows"] == 10_001
    frame = read(path)
    assert frame.crs.to_epsg() == 25832
    assert frame.geometry.x.tolist() == frame["n"].tolist() == list(range(1, 10_002))


@pytest.mark.parametrize("suffix", ["gpkg", "parquet"])
def test_no_shape_is_labelled_with_a_crs_that_is_not_its_own(refused, tmp_path, suffix):
    for shape, cause in {
        "ST_Point(500000, 5600000)": "has no CRS",
        "ST_Point(1, 2, CASE n WHEN 2 THEN 25832 ELSE 4326 END)": "EPSG:25832",
        "CASE WHEN n > 10000 THEN ST_Point(1, 2, 25832) END": "EPSG:25832",
        "ST_Point(1, 2, 900001)": "no EPSG code",
    }.items():
        query = f"SELECT {shape} AS geom FROM generate_series(1, 10001) AS n"
        assert cause in refused("sql", query, "-o", tmp_path / f"t.{suffix}")
    assert not list(tmp_path.iterdir())


def test_a_geopackage_takes_any_column_names(ok, refused, tmp_path):
    ok(
        "sql",
        "SELECT 'way/1' AS fid, 1 AS geom, ST_Point(1, 2, 4326) AS shape",
        "-o",
        tmp_path / "t.gpkg",
    )
    assert geopandas.read_file(tmp_path / "t.gpkg")["fid"].tolist() == ["way/1"]
    assert "case" in refused("sql", 'SELECT 1 AS a, 2 AS "A"', "-o", tmp_path / "t.gpkg")


def test_an_empty_result_keeps_its_columns(ok, tmp_path):
    ok("sql", "SELECT id, name, created_at FROM report.jobs", "-o", tmp_path / "t.parquet")
    assert list(pd.read_parquet(tmp_path / "t.parquet")) == ["id", "name", "created_at"]


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "parquet", "gpkg"])
def test_a_query_that_fails_half_way_leaves_the_old_file(refused, write, tmp_path, suffix):
    path = write(f"t.{suffix}", "old")
    query = "SELECT 1 / (10005 - n) AS x FROM generate_series(1, 10010) AS n"
    assert "division by zero" in refused("sql", query, "-o", path)
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])


def test_text_is_printed_whole_in_an_ascii_locale(url):
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    command = [sys.executable, "-m", "floodloss", "sql", "SELECT 'm' || chr(178) AS unit", "--json"]
    assert json.loads(subprocess.check_output(command, env=ascii_only)) == [{"unit": "m²"}]
