"""What the FLOODLOSS_* environment variables say."""

import os
from pathlib import Path

import platformdirs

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
