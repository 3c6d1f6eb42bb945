"""The command line speaks in the user's words."""

import re
import subprocess
import sys

import pytest
from support import EXAMPLES

FILE = EXAMPLES / "homes.csv"
ASSESS = "assess a --buildings b --hazard h --model m --value-per-m2 1"


@pytest.mark.parametrize(
    ("command", "option", "value"),
    [
        (ASSESS, "--value-per-m2", -1),
        (ASSESS, "--value-per-m2", "1,800"),
        (ASSESS, "--raise-floors", 50),
        (ASSESS, "--protection", -1),
        (ASSESS, "--hazard", "."),
        (ASSESS, "--damage-probability", "0:0.3,1"),
        ("match s --buildings b", "--buffer", -1),
        ("match s --buildings b --flood-extent FILE", "--flood-distance", -1),
        ("match s --buildings b --geocoder-url x", "--geocoder", "atlas"),
        ("load survey FILE --name s", "--depth-unit", "inch"),
        ("load attributes FILE --buildings b", "--buffer", -1),
        ("load hazard FILE --name h --unit m", "--return-period", 0),
        ("dataset create d", "--survey", "."),
        ("study run events --dataset d --name s", "--min-group-rows", 0),
        ("curve export m -o c.csv", "--format", "hazus"),
        ("report r", "--output", "r.pdf"),
    ],
)
def test_the_option_is_named_as_it_was_typed(refused, command, option, value):
    words = [FILE if word == "FILE" else word for word in command.split()]
    assert re.search(f"Error: (Invalid value for )?{option}[: ]", refused(*words, option, value))


def test_a_key_of_a_file_is_not_called_an_option(refused, write):
    load = ("load", "survey", FILE, "--name", "s", "--mapping", write("m.toml", 'decimal = ";"'))
    assert refused(*load).startswith("Error: m.toml: decimal: must be")


@pytest.mark.parametrize(
    "command",
    ["assess --buildings b --hazard h10 h100 --model m", "dataset create --survey north south"],
)
def test_a_forgotten_name_is_not_taken_from_a_list(refused, command):
    assert "Missing argument NAME" in refused(*command.split())


def test_a_noun_works_in_either_number_and_a_verb_does_not(ok, refused):
    assert ok("models", "list") == ok("model", "list") != []
    assert ok("studies", "list") == ok("job", "list") == []
    assert "Missing argument FILE" in refused("load", "surveys")
    assert "No such command" in refused("backups")


def test_help_shows_no_python_types_and_imports_nothing_heavy(run):
    shown = run("assess", "--help").out
    assert "--hazard HAZARD..." in shown
    assert "<" not in shown
    command = [sys.executable, "-X", "importtime", "-m", "floodloss", "--help"]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    packages = set(re.findall(r"\| +(\w+)", imported))
    assert "typer" in packages
    assert not packages & {"rich", "pydantic", "psycopg", "numpy"}


def test_a_table_on_the_terminal_leaves_geometry_to_files(run, sql):
    query = "SELECT 'POINT(1 2)'::geometry AS geom"
    assert run("sql", query).out.split()[-1] == "(geometry)"
    assert sql(query)[0]["geom"].startswith("0101")


def test_a_percentage_given_as_a_probability(refused):
    what = ("--buildings", "b", "--hazard", "h", "--model", "m", "--value-per-m2", 1)
    message = refused("assess", "a", *what, "--damage-probability", 80)
    assert message == "Error: --damage-probability: must be less than or equal to 1\n"


def test_a_box_with_a_side_missing(refused):
    load = ("load", "buildings", FILE, "--name", "b")
    assert "four numbers" in refused(*load, "--bbox", "6,50,7")
