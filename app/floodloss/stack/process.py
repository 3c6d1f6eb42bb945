"""A background process that outlives the command that started it.

The process inherits a file lock, which the kernel frees when it and its children have gone.
So a process id left over from before a reboot or a kill is never mistaken for the service.
"""

import fcntl
import json
import os
import signal
import subprocess
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from floodloss.errors import Failure
from floodloss.stack import folders

START_LIMIT_S = 120
STOP_LIMIT_S = 30


def wait_until(condition: Callable[[], object], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.03)
    return True


@dataclass(frozen=True)
class Process:
    name: str
    stop_signal: signal.Signals = signal.SIGTERM

    @property
    def log(self) -> Path:
        return folders.private("logs") / f"{self.name}.log"

    @property
    def _lock(self) -> Path:
        return folders.private("run") / f"{self.name}.lock"

    def notes(self) -> dict[str, Any]:
        """The process id, and whatever else was noted at the last start."""
        with suppress(FileNotFoundError, json.JSONDecodeError):
            return dict(json.loads(self._lock.read_text()))
        return {}

    def pid(self) -> int | None:
        return self.notes().get("pid") if self.alive() else None

    def alive(self) -> bool:
        with self._lock.open("a") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
            except BlockingIOError:
                return True
        return False

    def start(
        self,
        command: list[str],
        ready: Callable[[], object],
        notes: dict[str, Any] | None = None,
        **options: Any,
    ) -> None:
        with self._lock.open("w") as lock, self.log.open("ab") as log:
            fcntl.flock(lock, fcntl.LOCK_EX)
            child = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                pass_fds=[lock.fileno()],
                start_new_session=True,
                **options,
            )
            json.dump({"pid": child.pid, **(notes or {})}, lock)
        threading.Thread(target=child.wait, daemon=True).start()  # Leaves no zombie.
        settled = wait_until(lambda: child.poll() is not None or ready(), START_LIMIT_S)
        if not settled or child.poll() is not None:
            last_lines = "\n".join(self.log.read_text(errors="replace").splitlines()[-5:])
            raise Failure(f"The local {self.name} did not start. {self.log} ends:\n{last_lines}")

    def stop(self) -> None:
        """Ask the process to stop, then insist, and wait for its children too."""
        for send, signal_ in ((os.kill, self.stop_signal), (os.killpg, signal.SIGKILL)):
            if pid := self.pid():
                with suppress(ProcessLookupError):
                    send(pid, signal_)
            if wait_until(lambda: not self.alive(), STOP_LIMIT_S):
                return
        raise Failure(f"The local {self.name} does not stop. See {self.log}.")
