"""A faulty option is named in the user's words."""

from support import EXAMPLES


def test_a_percentage_given_as_a_probability(refused):
    what = ("--buildings", "b", "--hazard", "h", "--model", "m", "--value-per-m2", 1)
    message = refused("assess", "a", *what, "--damage-probability", 80)
    assert message == "Error: damage_probability: must be less than or equal to 1\n"


def test_a_box_with_a_side_missing(refused):
    load = ("load", "buildings", EXAMPLES / "homes.csv", "--name", "b")
    assert "four numbers" in refused(*load, "--bbox", "6,50,7")
