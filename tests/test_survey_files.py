"""A survey as people save it gives the same observations as a clean one."""

import io

import geopandas
import pandas as pd
import pytest

CLEAN = """\
record_id,event,depth_m,loss_ratio,value,storeys,wall,cellar,district,lon,lat
a1,Müglitz,0.35,0.12,250000,1,brick,true,01067,13.73812,51.05041
a2,Müglitz,1.2,0.4,1250000.5,2,timber,false,01069,13.7411,51.0523
a3,Donau,-0.5,0,180000,,brick,,94032,13.4701,48.5744
"""
ROWS = [
    ("a1", "Müglitz", 0.35, 0.12, 250000, 13.73812, 51.05041),
    ("a2", "Müglitz", 1.2, 0.4, 1250000.5, 13.7411, 51.0523),
    ("a3", "Donau", -0.5, 0, 180000, 13.4701, 48.5744),
]
ATTRIBUTES = [
    {"storeys": 1, "wall": "brick", "cellar": True, "district": "01067"},
    {"storeys": 2, "wall": "timber", "cellar": False, "district": "01069"},
    {"wall": "brick", "district": "94032"},
]
GERMAN = CLEAN.replace(",", ";").replace(".", ",")


def retyped(*changes, text=CLEAN):
    for old, new in changes:
        assert old in text
        text = text.replace(old, new)
    return text


def frame():
    return pd.read_csv(io.StringIO(CLEAN), dtype={"district": str, "cellar": "boolean"})


@pytest.fixture
def check(ok, sql):
    def check(path, *options):
        assert ok("load", "survey", path, "--name", "s", *options)["set_aside"] == 0
        columns = "record_id, event, depth_m, loss_ratio, value, lon, lat, attributes"
        rows = sql(f"SELECT {columns} FROM report.observations ORDER BY 1")
        assert [row.pop("attributes") for row in rows] == ATTRIBUTES
        assert [tuple(row.values()) for row in rows] == [pytest.approx(row) for row in ROWS]

    return check


TEXTS = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "semicolons and decimal commas": GERMAN,
    "thousands": retyped(("250000,5", ".250.000,5"), ("250000", "250.000"), text=GERMAN),
    "currency": retyped((",250000,", ',"$250,000",'), ("1250000.5", '"$1,250,000.50"')),
    "title and blank rows": "Depth survey, 2002\n,,\n\n" + CLEAN.replace("\n", "\n\n,,,\n"),
    "excel's separator line": "sep=;\r\n" + GERMAN.replace("\n", ";;\r\n"),
    "header case and spacing": retyped(("record_id", " Record ID"), ("loss_ratio", "LOSS RATIO ")),
    "unit in the header": retyped(
        ("depth_m", "Water depth (cm)"), ("0.35", "35"), ("1.2,", "120,"), ("-0.5", "−50")
    ),
    "units in the cells": retyped(("0.35", "35 cm"), ("0.12", "12 %"), ("0.4,", "40%,")),
    "percent in the header": retyped(("loss_ratio", "Loss [%]"), ("0.12", "12"), ("0.4,", "40,")),
    "yes, no and NA": retyped(("true", "Yes"), ("false", "no"), (",,", ",NA,")),
    "padding": CLEAN.replace(",", " , "),
}


@pytest.mark.parametrize("form", TEXTS)
def test_text_files(check, write, form):
    check(write("s.csv", TEXTS[form]))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16"])
def test_encodings(check, write, encoding):
    check(write("s.csv", GERMAN, encoding))


def test_parquet(check, tmp_path):
    frame().astype({"depth_m": "float32", "wall": "category"}).to_parquet(tmp_path / "s.parquet")
    check(tmp_path / "s.parquet")


@pytest.mark.parametrize(("suffix", "engine"), [("xlsx", "openpyxl"), ("ods", "odf")])
def test_workbooks_with_a_cover_sheet_and_a_title(check, tmp_path, suffix, engine):
    with pd.ExcelWriter(path := tmp_path / f"s.{suffix}", engine) as book:
        pd.DataFrame({"About": ["A synthetic survey"]}).to_excel(book, sheet_name="Cover")
        frame().to_excel(book, sheet_name="Data", index=False, startrow=3, startcol=1)
    check(path)


def test_merged_cells_and_a_choice_of_sheets(check, refused, tmp_path):
    with pd.ExcelWriter(path := tmp_path / "s.xlsx") as book:
        frame().head(1).to_excel(book, sheet_name="Draft", index=False)
        frame().to_excel(book, sheet_name="Final", index=False)
        book.sheets["Final"].merge_cells("B2:B3")
    assert "Draft, Final. Choose with --sheet" in refused("load", "survey", path, "--name", "s")
    check(path, "--sheet", "Final")


@pytest.mark.parametrize(
    ("suffix", "crs"), [("gpkg", 25833), ("geojson", 4326), ("shp", 31469), ("parquet", 3035)]
)
def test_point_files_in_any_crs(check, tmp_path, suffix, crs):
    table = frame().astype({"cellar": "string"})
    points = geopandas.points_from_xy(table.pop("lon"), table.pop("lat"), crs=4326)
    layer = geopandas.GeoDataFrame(table, geometry=points).to_crs(crs)
    (layer.to_parquet if suffix == "parquet" else layer.to_file)(tmp_path / f"s.{suffix}")
    check(tmp_path / f"s.{suffix}")


def test_x_and_y_in_a_crs_that_lists_northing_first(check, refused, write):
    table = frame()
    points = geopandas.points_from_xy(table.pop("lon"), table.pop("lat"), crs=4326).to_crs(31469)
    path = write("s.csv", table.assign(x=points.x, y=points.y).to_csv(index=False))
    assert "--crs" in refused("load", "survey", path, "--name", "s")
    check(path, "--crs", "EPSG:31469")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("s.csv", "", "no rows"),
        ("s.csv", "depth_m,loss_ratio\n", "no rows"),
        ("s.csv", 'depth_m,loss_ratio\n1,0.5\n2,"0.5\n3,0.5\n', "line 3: a quotation mark"),
        ("s.csv", "depth_m,loss_ratio,Depth_M\n1,0.5,2\n", "Two columns are named"),
        ("s.csv", "depth_m,loss_ratio\n1,5,0,5\n2,5,0,7\n", "Decimal commas need"),
        ("s.parquet", "not Parquet", "cannot be read"),
        ("s.xlsx", "not a workbook", "cannot be read"),
        ("s.gpkg", "not a GeoPackage", "damaged, or not a .gpkg file"),
        ("s.pdf", "a report", "no known format"),
    ],
)
def test_unreadable_files_are_refused(refused, write, name, content, cause):
    assert cause in refused("load", "survey", write(name, content), "--name", "s")


@pytest.mark.parametrize("suffix", ["xlsx", "parquet"])
def test_text_among_stored_numbers_may_have_thousands_points(ok, refused, sql, tmp_path, suffix):
    path = tmp_path / f"s.{suffix}"
    frame = pd.DataFrame({"depth_m": [1.125], "loss": [125.0], "value": ["250.000"]})
    (frame.to_excel if suffix == "xlsx" else frame.to_parquet)(path, index=False)
    command = "load", "survey", path, "--name", "s"
    assert "'250.000' may be 250 or 250000" in refused(*command)
    ok(*command, "--decimal", ",")
    [row] = sql("TABLE report.observations")
    assert (row["depth_m"], row["loss_ratio"]) == (1.125, 0.0005)


def test_an_option_for_another_kind_of_file_is_not_ignored(refused, write, tmp_path):
    path = write("s.csv", "depth_m,loss_ratio\n1,0.5")
    for option in ("sheet", "layer"):
        message = refused("load", "survey", path, "--name", "s", f"--{option}", "2013")
        assert f"`{option}` is only for" in message
    pd.read_csv(path).to_parquet(typed := tmp_path / "s.parquet")
    mapping = write("m.toml", "encoding = 'cp1250'")
    assert "`encoding`" in refused("load", "survey", typed, "--name", "s", "--mapping", mapping)
