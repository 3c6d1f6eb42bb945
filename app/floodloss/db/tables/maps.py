"""What maps show from afar, worked out when a layer is first asked for."""

from sqlalchemy import BigInteger, Column, Double, ForeignKey, Integer, Table, Text
from sqlalchemy.dialects.postgresql import ARRAY, JSON

from floodloss.db.tables.base import identity, metadata, owned_by, required

# Neither a version of a collection nor a job's results ever change, so these are never stale.
overviews = Table(
    "overviews",
    metadata,
    identity(),
    required("layer", Text, unique=True),
    Column("collection_id", BigInteger, ForeignKey("collections.id", ondelete="CASCADE")),
    Column("job_id", BigInteger, ForeignKey("jobs.id", ondelete="CASCADE")),
    Column("summary", JSON),
)

# A row is one tile, with the squares that it shows: their places in it, counts and mean values.
overview_tiles = Table(
    "overview_tiles",
    metadata,
    owned_by("overview_id", "overviews.id", primary_key=True),
    *(Column(name, Integer, primary_key=True) for name in "zxy"),
    *(required(name, ARRAY(Integer)) for name in ("columns", "rows", "buildings")),
    required("means", ARRAY(Double)),
)
