"""Ways of dividing rows into those learned from and those scored, building by building.

To add one, write its module and list it here.
"""

from typing import Annotated

from pydantic import Field

from floodloss.requests import defaulting
from floodloss.studies.splitters.blocks import SpatialBlocks
from floodloss.studies.splitters.folds import Folds
from floodloss.studies.splitters.groups import LeaveOneGroupOut
from floodloss.studies.splitters.shuffled import RandomSplits

Splitter = Annotated[
    RandomSplits | Folds | LeaveOneGroupOut | SpatialBlocks,
    Field(discriminator="kind"),
    defaulting(kind="random"),
]

__all__ = ["Folds", "RandomSplits", "Splitter"]
