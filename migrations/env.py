"""Runs the migrations on the connection that floodloss.db.engine provides."""

from alembic import context
from geoalchemy2 import alembic_helpers

from floodloss.db.tables import metadata

connection = context.config.attributes["connection"]
connection.dialect.default_schema_name = "floodloss"
context.configure(
    connection=connection,
    target_metadata=metadata,
    include_object=alembic_helpers.include_object,
    render_item=alembic_helpers.render_item,
    compare_server_default=True,
    version_table="floodloss_revision",
)
context.run_migrations()
