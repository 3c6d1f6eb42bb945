"""What the FLOODLOSS_* environment variables say."""

import os
from pathlib import Path

import platformdirs

from floodloss.errors import BadInput

# Root's own folders are closed to the unprivileged user who runs PostgreSQL.
FOLDERS = platformdirs.PlatformDirs("floodloss", use_site_for_root=True)


def setting(name: str) -> str | None:
    """The value of FLOODLOSS_<name>; an empty one counts as unset."""
    return os.environ.get(f"FLOODLOSS_{name}") or None


def home() -> Path:
    """The folder that holds the local stack's data."""
    return Path(setting("HOME") or FOLDERS.user_data_dir).expanduser().resolve()


def cores() -> int:
    """The cores that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def lease_s() -> int:
    """How long a worker may be silent before its units go to others."""
    seconds = setting("LEASE_S") or "30"
    if not seconds.isdecimal() or not 2 <= int(seconds) <= 3600:
        raise BadInput("FLOODLOSS_LEASE_S must be a whole number from 2 to 3600.")
    return int(seconds)


def beat_s() -> float:
    """How often a worker renews its leases, looks for cancellations, and sweeps."""
    return min(lease_s() / 10, 3)
