import numpy as np
import pandas as pd
import pytest
from floods import over

from floodloss.models import store

FIAT = "#UNIT=feet\n#method,mean,max\nwater depth,cellar,slab\n-2,0,\n0,0.2,0\n10,0.7,0.5\n"
SUFFIXES = {"fiat": "csv", "damagescanner": "csv", "climada": "xlsx"}


def ratios(db, name, depths):
    model = store.load(db, name)
    frame = pd.DataFrame({model.card.predictors[0].name: depths})
    return model.predict(frame)["ratio_mean"].tolist()


def test_water_below_the_floor_still_floods_a_cellar(town, ok, write, refused):
    ok(
        "curves",
        "import",
        write("v.csv", FIAT),
        "--name",
        "c",
        "--format",
        "fiat",
        "--curve",
        "cellar",
    )
    town.flood([[0.6952, 0]])
    town.build(over(0), over(1))
    assert "floor_height_m is needed" in refused(*town.command(model="c"))
    town.assess("--set", "floor_height_m=1", model="c")
    assert town.column("ratio_mean") == pytest.approx([0.1, 0])


@pytest.mark.parametrize(
    "text",
    [
        "depth (cm),home\n0,0\n50,0.25\n200,0.6\n",
        "\ufeffCurves of 2020\r\n\r\nDepth [m];home\r\n0;0\r\n0,5;0,25\r\n2;0,6\r\n;\r\n",
        "#UNIT=m\n,home\n0,0%\n0.5,25%\n2,60%",
    ],
)
def test_a_curve_as_users_save_it(ok, db, write, text):
    command = ("curves", "import", write("c.csv", text), "--name", "c", "--curve", "Home")
    ok(*command, "--format", "damagescanner")
    assert ratios(db, "c", [0.5, 2]) == pytest.approx([0.25, 0.6])


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("d,home\n0,0\n1,40", ("--unit", "m"), "row 3: '40' is no ratio"),
        ("d,home\n0,-0.1\n1,0.4", ("--unit", "m"), "between 0 and 1"),
        ("d,home\n0,0\n1,0.4", (), "--unit"),
        ("d,home\n0,0\n600,0.4", ("--unit", "m"), "reaches 600 m"),
        ("d,home\n1,0\n0,0.4", ("--unit", "m"), "must rise"),
        ("d,home\n0,0\n,0.2\n1,0.4", ("--unit", "m"), "empty cell"),
        ("d,home\n0,0\n1,0,4", ("--unit", "m"), "more cells"),
        ("0,0\n1,0.4\n2,0.6", ("--unit", "m"), "needs a header"),
        (FIAT, (), "--curve"),
        (FIAT, ("--curve", "slap"), "Did you mean 'slab'"),
        (FIAT, ("--curve", "slab", "--unit", "m"), "in ft, not m"),
    ],
)
def test_a_faulty_curve_is_refused(refused, write, text, options, cause):
    command = ("curves", "import", write("c.csv", text), "--name", "c", "--format", "fiat")
    assert cause in refused(*command, *options)


def test_climadas_two_factors_are_interpolated_apart(ok, db, refused, tmp_path):
    flood = {"impact_fun_id": 1, "intensity": [0, 2], "mdd": [0, 1], "paa": [0, 1], "name": "home"}
    flood |= {"peril_id": "RF", "intensity_unit": "m"}
    storm = flood | {"peril_id": "TC", "intensity_unit": "m/s", "name": "roof"}
    rows = pd.concat(map(pd.DataFrame, (flood, storm)))
    rows.to_excel(tmp_path / "c.xlsx", sheet_name="impact_functions", index=False)
    command = ("curves", "import", tmp_path / "c.xlsx", "--name", "c", "--format", "climada")
    assert "RF/1 or TC/1" in refused(*command, "--curve", 1)
    assert "no curve named '7'" in refused(*command, "--curve", 7)
    assert "which is no length" in refused(*command, "--curve", "roof")
    ok(*command, "--curve", "home")
    depths = np.linspace(0, 2, 37)
    assert ratios(db, "c", depths) == pytest.approx((depths / 2) ** 2, abs=1.01e-4)


@pytest.mark.parametrize("tool", SUFFIXES)
def test_a_curve_comes_back_as_it_left_and_spares_the_dry(ok, db, tmp_path, tool):
    path = tmp_path / f"c.{SUFFIXES[tool]}"
    ok("curves", "export", "jrc-north-america", "--format", tool, "-o", path)
    ok("curves", "import", path, "--name", "back", "--format", tool)
    depths = [0.01, 0.3, 1, 5.5, 9]
    expected = [0, *ratios(db, "jrc-north-america", depths)]
    assert ratios(db, "back", [0, *depths]) == pytest.approx(expected, abs=1e-6)


def test_depths_move_to_the_other_tools_datum(ok, write, refused, tmp_path):
    ok(
        "curves",
        "import",
        write("v.csv", FIAT),
        "--name",
        "c",
        "--format",
        "fiat",
        "--curve",
        "cellar",
    )
    export = ("curves", "export", "c", "--format", "damagescanner", "-o", tmp_path / "c.csv")
    assert "--floor-height" in refused(*export)
    written = ok(*export, "--floor-height", 1)
    assert (written["depth_m"], written["ratio"]) == ([0, 0.3904, 1, 4.048], [0, 0, 0.2, 0.7])
    assert "no name for a curve" in refused(*export, "--floor-height", 1, "--curve", "=1+1")
    ok(
        "curves",
        "export",
        "jrc-europe",
        "--format",
        "fiat",
        "-o",
        export[-1],
        "--floor-height",
        0.5,
    )
    assert (
        export[-1]
        .read_text()
        .startswith("#UNIT=meter\n#METHOD,mean\nwater depth,jrc-europe\n-0.5,0.0\n0.0,0.25\n")
    )
