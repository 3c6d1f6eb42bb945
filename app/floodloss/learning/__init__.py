"""Numerics only: nothing here knows of databases, jobs or files."""

from floodloss.learning.forest import Forest

__all__ = ["Forest"]
