"""Temporary folders that go even when their process is killed."""

import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def folder(within: Path | None = None) -> Iterator[Path]:
    """A shell removes it when a pipe from this process closes, whatever closes it."""
    path = tempfile.mkdtemp(prefix=".floodloss-", dir=within)
    remover = ["/bin/sh", "-c", 'read _; /bin/rm -rf -- "$0"', path]
    with subprocess.Popen(remover, stdin=subprocess.PIPE, start_new_session=True):
        yield Path(path)
