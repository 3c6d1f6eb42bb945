"""Numerics only: nothing here knows of databases, jobs or files."""

from typing import TYPE_CHECKING

__all__ = ["Forest"]

if TYPE_CHECKING:
    from floodloss.learning.forest import Forest
else:

    def __getattr__(name: str) -> type:
        """A stored model predicts without scikit-learn, which takes most of a second to import."""
        if name not in __all__:
            raise AttributeError(name)
        from floodloss.learning.forest import Forest

        return Forest
