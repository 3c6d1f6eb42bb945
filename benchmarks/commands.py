"""Running `floodloss` as a user does, in a home that is thrown away afterwards."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any


def floodloss(*words: object) -> Any:
    command = [sys.executable, "-m", "floodloss", *map(str, words), "--json"]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return json.loads(done.stdout)


def timed(*words: object) -> tuple[float, Any]:
    """The wall-clock seconds of a command, start-up included, and its result."""
    start = time.perf_counter()
    result = floodloss(*words)
    return time.perf_counter() - start, result


@contextmanager
def scratch_home() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        for name in ("DATABASE_URL", "BROKER_URL", "READER_URL"):
            os.environ.pop(f"FLOODLOSS_{name}", None)
        os.environ["FLOODLOSS_HOME"] = folder
        try:
            yield Path(folder)
        finally:
            floodloss("down")
