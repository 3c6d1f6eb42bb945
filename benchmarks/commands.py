"""Running `floodloss` as a user does, in a home that is thrown away afterwards."""

import json
import os
import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import httpx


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


def best(work: Callable[[], object], runs: int = 5) -> float:
    return min(timeit.repeat(work, number=1, repeat=runs))


def client_of_stack() -> httpx.Client:
    url, token = floodloss("up")["url"], floodloss("token", "create", "--role", "admin")["token"]
    headers = {"Authorization": f"Bearer {token}"}
    return httpx.Client(base_url=f"{url}/api/v1", headers=headers, timeout=600, trust_env=False)


def post(client: httpx.Client, path: str, file: Path | None = None, **request: Any) -> None:
    """Upload the file, send the request, and wait for its job if it makes one."""
    if file:
        sent = client.post("/uploads", params={"name": file.name}, content=file.read_bytes())
        request["upload"] = sent.raise_for_status().json()["id"]
    if (answer := client.post(path, json=request).raise_for_status()).status_code == 202:
        job = answer.json()
        while not job["finished_at"]:
            time.sleep(0.1)
            job = client.get(f"/jobs/{job['id']}").json()
        if job["error"]:
            sys.exit(job["error"])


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
