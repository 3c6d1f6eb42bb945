"""The tables, by topic. Each constraint's name says what it keeps true."""

from floodloss.db.tables import access, buildings, datasets, jobs, regions, studies, surveys
from floodloss.db.tables.base import metadata

__all__ = ["access", "buildings", "datasets", "jobs", "metadata", "regions", "studies", "surveys"]
