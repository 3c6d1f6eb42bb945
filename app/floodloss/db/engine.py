"""SQLAlchemy's connection to the database, as Alembic needs it."""

from collections.abc import Iterator
from contextlib import contextmanager

import psycopg
from alembic.config import Config
from sqlalchemy import NullPool, create_engine

from floodloss.db.connection import libpq_url


@contextmanager
def alembic_config(url: str) -> Iterator[Config]:
    """A configuration whose commands all run in one transaction."""
    engine = create_engine(
        "postgresql+psycopg://",
        creator=lambda: psycopg.connect(libpq_url(url), client_encoding="utf8"),
        poolclass=NullPool,
    )
    with engine.begin() as connection:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", "floodloss.migrations:.")
        yield config
