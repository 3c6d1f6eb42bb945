"""Temporary folders and drafts, which go even when their process is killed."""

import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from floodloss.errors import BadInput


@contextmanager
def folder(within: Path | None = None) -> Iterator[Path]:
    """A shell removes it when a pipe from this process closes, whatever closes it."""
    path = tempfile.mkdtemp(prefix=".floodloss-", dir=within)
    remover = ["/bin/sh", "-c", 'read _; /bin/rm -rf -- "$0"', path]
    with subprocess.Popen(remover, stdin=subprocess.PIPE, start_new_session=True):
        yield Path(path)


@contextmanager
def drafting(path: Path, private: bool = False) -> Iterator[Path]:
    """A file to write, which takes the place of `path` only if nothing goes wrong."""
    if not path.parent.is_dir():
        raise BadInput(f"There is no folder {path.parent}.")
    with folder(path.parent) as closed:
        yield (draft := closed / path.name)
        if private:
            draft.chmod(0o600)
        draft.replace(path)
