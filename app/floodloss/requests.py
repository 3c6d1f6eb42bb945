"""What the request models of all operations share."""

import tomllib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, ValidationError

from floodloss.errors import BadInput, BadSettings
from floodloss.text import decode

# PostgreSQL cuts longer identifiers, and names become those of tables and columns.
MAX_NAME_BYTES = 63

Progress = Callable[[str], None]
"""Told, in a few words, what a long operation is doing now."""


def _checked_name(name: str) -> str:
    if not name or name != name.strip() or not name.isprintable():
        raise ValueError("must be printable text with no space at either end")
    if name in (".", ".."):
        raise ValueError("cannot be . or .., which a web address cannot hold")
    if len(name.encode()) > MAX_NAME_BYTES:
        raise ValueError(f"must be at most {MAX_NAME_BYTES} bytes long")
    return name


Name = Annotated[str, AfterValidator(_checked_name)]


def defaulting(**defaults: str) -> BeforeValidator:
    """Lets a table leave out the key that says which member of a union it is."""
    return BeforeValidator(lambda given: defaults | given if isinstance(given, dict) else given)


class Request(BaseModel):
    """Users' settings. An unknown key is refused, so that a typing slip is never ignored."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    @classmethod
    def of(cls, **values: Any) -> Self:
        """Build the request, or raise BadInput naming each setting at fault."""
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            faults = [fault for fault in error.errors() if not _is_other_form(fault)]
            raise BadSettings(map(_explained, faults or error.errors())) from error

    @classmethod
    def from_toml(cls, path: Path) -> Self:
        try:
            return cls.of(**tomllib.loads(decode(path.read_bytes())))
        except (tomllib.TOMLDecodeError, BadInput) as error:
            raise BadInput(f"{path.name}: {error}") from error


def _is_other_form(fault: Mapping[str, Any]) -> bool:
    """A setting with two forms is also faulted for not having the form that was not meant."""
    return fault["type"].endswith("_type") and any(map(_names_a_form, fault["loc"]))


def _names_a_form(part: int | str) -> bool:
    return str(part).startswith(("constrained-", "tuple["))


def in_words(fault: Mapping[str, Any]) -> str:
    """The setting and what is wrong with it, without pydantic's own terms."""
    return str(BadSettings([_explained(fault)]))


def _explained(fault: Mapping[str, Any]) -> tuple[list[str], str]:
    place = [str(part) for part in fault["loc"] if not _names_a_form(part)]
    about = fault.get("ctx", {})
    match fault["type"]:
        case "union_tag_invalid":
            place.append(about["discriminator"].strip("'"))
            problem = f"must be one of {about['expected_tags']}, not {about['tag']!r}"
        case "literal_error":
            problem = f"must be {about['expected']}, not {fault['input']!r}"
        case "float_parsing":
            problem = f"must be a number, such as 0.5, not {fault['input']!r}"
        case "extra_forbidden":
            problem = "there is no such setting"
        case "missing":
            problem = "is missing"
        case _:
            problem = fault["msg"].removeprefix("Value error, ").replace("Input should", "must")
    return place, problem
