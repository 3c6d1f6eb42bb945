import numpy as np
import pytest
from floods import over

from floodloss.assessment.annual import Convention
from floodloss.errors import BadInput

YEARS, LOSSES = [10, 50, 100, 500], [20, 60, 80, 100]
CONVENTIONS = [
    ((), 4.82, "more frequent than 1 in 10 years count for nothing"),
    (("--no-tail",), 4.62, "rarer than 1 in 500 years count for nothing"),
    (("--interpolation", "log"), 4.376, "logarithm"),
    (("--no-loss-at", 1), 13.82, "rising from 0 at 1 in 1 year"),
    (("--protection", 50), 1.62, "protection level of 1 in 50 years"),
]


def test_the_conventions(town):
    town.build(over(0, worth=100))
    for years, depth in zip(YEARS, [0.4, 2, 3.5, 6], strict=True):
        town.flood([[depth]], "--return-period", years, name=f"in{years}")
    hazards = ["in100", "in10", "in500", "in50"]
    for options, expected, words in CONVENTIONS:
        found = town.assess("--value-column", "worth", *options, hazards=hazards)
        assert [total["loss"] for total in found["totals"]] == pytest.approx(LOSSES)
        assert [found["ead"], *town.column("ead", "annual_losses")] == pytest.approx(
            [expected] * 2, 1e-4
        )
        assert words in found["ead_convention"]


@pytest.mark.parametrize("interpolation", ["linear", "log"])
@pytest.mark.parametrize("protection", [1, 3, 25, 100, 500])
def test_weights_give_the_area_under_the_curve(interpolation, protection):
    convention = Convention(interpolation=interpolation, no_loss_at=2, protection=protection)
    scale = np.log if interpolation == "log" else np.positive
    p = np.linspace(1e-12, 1 / protection, 200_001)
    curve = np.interp(scale(p), scale(1 / np.array([2, *YEARS]))[::-1], [0, *LOSSES][::-1])
    assert np.dot(convention.weights(YEARS), LOSSES) == pytest.approx(np.trapezoid(curve, p), 1e-5)


@pytest.mark.parametrize("option", [{"no_loss_at": 10}, {"protection": 501}])
def test_a_convention_must_suit_the_maps(option):
    with pytest.raises(BadInput):
        Convention(**option).weights(YEARS)


def test_return_periods_may_be_fractional(town):
    town.build(over(0))
    for years in (0.5, 2.5):
        town.flood([[1]], "--return-period", years, name=f"in{years}")
    assert town.assess(hazards=["in0.5", "in2.5"])["ead"] == pytest.approx(400 / 0.5)


def test_no_map_gets_a_default_frequency(town):
    town.build(over(0))
    town.flood([[1]], name="member")
    for name in ("first", "second"):
        town.flood([[1]], "--return-period", 100, name=name)
    for hazards, why in {("member", "first"): "no return", ("first", "second"): "same"}.items():
        found = town.assess(hazards=hazards)
        assert found["ead"] is None
        assert why in found["notes"][-1]
        assert town.column("ead", "annual_losses") == []


def test_falling_and_unknown_losses_are_reported(town):
    town.build(over(0), over(1), over(2))
    town.flood([[6, np.nan, 1]], "--return-period", 10)
    town.flood([[0, 1, 1]], "--return-period", 100, name="rare")
    found = town.assess(hazards=["flood", "rare"])
    assert town.column("falls", "annual_losses") == [True, False, False]
    assert town.column("ead", "annual_losses") == pytest.approx([45, None, 40])
    assert sum(town.column("ead_at_least", "annual_losses")) == pytest.approx(found["ead"])
    assert (found["ead_falling"], found["ead_incomplete"]) == (1, 1)
    assert "falls from flood to the rarer rare" in found["notes"][-1]
