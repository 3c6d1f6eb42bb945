"""The tables, by topic. Each constraint's name says what it keeps true."""

from importlib import import_module
from pkgutil import iter_modules

from floodloss.db.tables.base import metadata

for _topic in iter_modules(__path__):
    import_module(f"{__name__}.{_topic.name}")

__all__ = ["metadata"]
