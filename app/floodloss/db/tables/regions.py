"""Named areas, which may nest."""

from sqlalchemy import CheckConstraint, Double, Index, Table, Text

from floodloss.db.tables.base import created_at, identity, lon_lat, metadata, owned_by, required

regions = Table(
    "regions",
    metadata,
    identity(),
    required("name", Text, unique=True),
    required("source", Text),
    required("area_km2", Double),
    required("geom", lon_lat("GEOMETRY")),
    created_at(),
    CheckConstraint("area_km2 > 0", name="area_is_positive"),
)

# A catchment has very many vertices. Cut up, it answers "is this point inside?" quickly.
region_pieces = Table(
    "region_pieces",
    metadata,
    owned_by("region_id", "regions.id", index=True),
    required("geom", lon_lat("GEOMETRY")),
    Index(None, "geom", postgresql_using="gist"),
)
