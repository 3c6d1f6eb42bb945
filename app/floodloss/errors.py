"""The errors that users are meant to read: one message, no traceback."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches


class Failure(Exception):
    """The request was sound, but could not be carried out."""


class BadInput(Failure):
    """The user's file, option or name is at fault."""


class NotFound(BadInput):
    """Nothing has the name or id that the user gave."""


class BadSettings(BadInput):
    """Each fault is a setting's path in the request, and what is wrong with it."""

    def __init__(self, faults: Iterable[tuple[Sequence[str], str]]) -> None:
        super().__init__(list(faults))

    def __str__(self) -> str:
        each = (f"{'.'.join(at)}: {problem}" if at else problem for at, problem in self.faults)
        return "; ".join(dict.fromkeys(each))

    @property
    def faults(self) -> list[tuple[Sequence[str], str]]:
        return list(self.args[0])


def unknown(what: str, name: str, known: Iterable[str]) -> NotFound:
    """The error for a name that does not exist, with the likeliest ones that do."""
    names = sorted(known)
    if close := get_close_matches(name, names, n=1):
        hint = f"Did you mean {close[0]!r}?"
    elif names:
        hint = f"Choose from: {', '.join(names[:30])}{', …' if len(names) > 30 else ''}."
    else:
        hint = "There are none yet."
    return NotFound(f"There is no {what} named {name!r}. {hint}")
