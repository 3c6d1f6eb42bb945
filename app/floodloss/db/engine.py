"""SQLAlchemy's connection to the database, as Alembic needs it."""

from collections.abc import Iterator
from contextlib import contextmanager

from alembic.config import Config
from psycopg.rows import tuple_row
from sqlalchemy import NullPool, create_engine

from floodloss.db.connection import Database, connect


@contextmanager
def alembic_config(url: str) -> Iterator[Config]:
    """A configuration whose commands all run in one transaction."""

    def plain() -> Database:
        db = connect(url)
        db.autocommit, db.row_factory = False, tuple_row  # type: ignore[assignment]
        return db

    engine = create_engine("postgresql+psycopg://", creator=plain, poolclass=NullPool)
    with engine.begin() as connection:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", "floodloss.migrations:.")
        yield config
