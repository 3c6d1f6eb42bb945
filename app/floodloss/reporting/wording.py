"""How a report names and spells things."""

from collections.abc import Sequence

import numpy as np

from floodloss.columns import POOL
from floodloss.reporting.results import Experiment, Results

NOMINAL = 0.9
METRICS = {
    "mae": "Mean absolute error",
    "mse": "Mean squared error",
    "mbe": "Mean bias (predicted − observed)",
    "hit_rate": "Hit rate of the 90% interval",
    "qr": "Width of the 90% interval",
    "interval_score": "Interval score",
    "interval_score_relative": "Relative interval score",
    "crps": "CRPS",
}
SETS = {
    "@all": "all predictors",
    "@measures": "footprint measures",
    "@survey": "the survey's predictors",
    "@extra": "the survey's other predictors",
}


def number(value: float, digits: int = 3, signed: bool = False) -> str:
    """To significant digits, so that an interval's end is never rounded to zero.

    >>> number(0.05), number(-0.0000123, 2), number(0.25, 2, signed=True)
    ('0.0500', '−0.000012', '+0.25')
    """
    places = max(digits - 1 - int(np.floor(np.log10(abs(value)))), 0) if value else 0
    return f"{value:{'+' * signed}.{places}f}".replace("-", "−")


def span(low_m: float, high_m: float) -> str:
    """
    >>> span(0.3048, 0.3048), span(0.6096, 4.572)
    ('0.3 m', '0.61 to 4.57 m')
    """
    return " to ".join(dict.fromkeys(f"{round(end, 2):g}" for end in (low_m, high_m))) + " m"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def listed(names: Sequence[str], conjunction: str = "and") -> str:
    """
    >>> listed(["a"]), listed(["a", "b", "c"], "or")
    ('a', 'a, b or c')
    """
    return f" {conjunction} ".join(filter(None, (", ".join(names[:-1]), names[-1])))


def part(results: Results, name: str) -> str:
    return "all rows" if name == POOL else f"{results.group_by} {name}"


def variable(results: Results, name: str) -> str:
    column = results.columns[name]
    unit = "0 no, 1 yes" if column.kind == "boolean" else "level" if column.order else column.unit
    return f"{name} ({unit})" if unit else name


def variables(results: Results, features: Sequence[str]) -> str:
    return ", ".join(SETS.get(name, name) for name in results.spelled_out(features))


def splits(experiment: Experiment, count: int) -> str:
    splitter = experiment.settings["splitter"]
    match splitter["kind"]:
        case "random":
            return f"{counted(count, 'random split')} with {splitter['test_share']:.0%} held out"
        case "kfold":
            return f"{counted(count, 'fold')} of cross-validation"
        case "spatial-blocks":
            return f"{counted(count, 'fold')} of {splitter['size_m']:g} m blocks"
        case "leave-one-group-out":
            return f"{counted(count, 'split')} with one {splitter['column']} held out"
    return counted(count, "split")
