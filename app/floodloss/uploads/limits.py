"""How large an upload may be, packed and unpacked."""

from pathlib import Path

from floodloss.errors import BadInput, Failure
from floodloss.settings import setting

MEGABYTE = 1_000_000
DEFAULT_MB = 2000
UNPACKED_ON_DISK = 5
UNPACKED_IN_MEMORY = 0.25


class TooLarge(BadInput):
    """The file is past a stated limit."""


def most_bytes() -> int:
    megabytes = setting("MAX_UPLOAD_MB") or str(DEFAULT_MB)
    if not megabytes.isdecimal():
        raise Failure("FLOODLOSS_MAX_UPLOAD_MB must be a whole number.")
    return int(megabytes) * MEGABYTE


def check_sent(path: Path, size: int) -> None:
    _check(size, most_bytes(), f"{path.name} is")


def check_unpacked(path: Path, size: int, in_memory: bool = False) -> None:
    factor = UNPACKED_IN_MEMORY if in_memory else UNPACKED_ON_DISK
    _check(size, most_bytes() * factor, f"The contents of {path.name} are")


def _check(size: int, most: float, subject: str) -> None:
    if size > most:
        raise TooLarge(
            f"{subject} over the limit of {most / MEGABYTE:,g} MB. Load it from the command line, "
            "or raise the server's FLOODLOSS_MAX_UPLOAD_MB."
        )
