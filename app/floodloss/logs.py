"""The logs of workers and servers: one JSON object a line, on stderr."""

import json
import logging
import re
import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import UTC, datetime
from types import MappingProxyType

_PASSWORD = re.compile(r"(://[^\s/:@]*:)\S+(?=@)|(password\s*=\s*)(?:'(?:\\.|[^'])*'|[^\s&]+)")

_subject: ContextVar[Mapping[str, object]] = ContextVar("subject", default=MappingProxyType({}))


def configure() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Json())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("floodloss").setLevel(logging.INFO)
    logging.captureWarnings(True)


@contextmanager
def about(**fields: object) -> Iterator[None]:
    """Add these fields to every line that is logged meanwhile, by libraries too."""
    token = _subject.set(fields)
    try:
        yield
    finally:
        _subject.reset(token)


class _Json(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "pid": record.process,
            "message": _PASSWORD.sub(r"\1\2***", record.getMessage().strip()),
            **_subject.get(),
        }
        # An exception's text may quote a survey's cells. Its type and its place cannot.
        if record.exc_info and (error := record.exc_info[1]):
            line["error"] = type(error).__name__
            line["traceback"] = [
                f"{frame.filename}:{frame.lineno} in {frame.name}"
                for frame in traceback.extract_tb(error.__traceback__)
            ]
        return json.dumps(line)
