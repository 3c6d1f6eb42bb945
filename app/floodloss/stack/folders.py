"""The private folders of one home."""

import hashlib
import os
from pathlib import Path

from floodloss.errors import Failure
from floodloss.settings import home


def private(name: str) -> Path:
    """A folder in the home that only its owner can open."""
    home().mkdir(parents=True, exist_ok=True)
    folder = home() / name
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder


def sockets(service: str) -> Path:
    """Where a service's socket lies: outside the home, whose path may be too long for one."""
    digest = hashlib.sha256(os.fsencode(home())).hexdigest()[:12]
    return Path("/tmp") / f"floodloss-{os.geteuid()}-{digest}" / service


def make_sockets(service: str) -> Path:
    folder = sockets(service)
    folder.parent.mkdir(exist_ok=True)
    if folder.parent.is_symlink() or folder.parent.stat().st_uid != os.geteuid():
        raise Failure(f"{folder.parent} belongs to another user. Have it removed.")
    folder.parent.chmod(0o711)
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder
