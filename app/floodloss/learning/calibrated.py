"""A learner with all that its predictions pass through."""

from dataclasses import dataclass, field, replace
from typing import Annotated

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from floodloss.learning.calibration import Margins, unit, widened
from floodloss.learning.curves import Table
from floodloss.learning.encoding import Encoder
from floodloss.learning.grown import GrownForest
from floodloss.learning.kernel import Floats
from floodloss.learning.points import PointPredictor
from floodloss.learning.recalibration import Shift
from floodloss.learning.spread import Spread

Learner = Annotated[GrownForest | PointPredictor, Field(discriminator="kind")]


@dataclass(frozen=True, eq=False)
class Calibrated:
    encoder: Encoder
    learner: Learner
    within: Margins = field(default_factory=Margins)
    """For more rows of the floods that it learned from."""
    across: Margins | None = None
    """For another flood or region."""
    shifts: tuple[Shift, ...] = ()

    def spread(self, X: Floats, is_new: NDArray[np.bool_] | bool) -> Spread:
        across = self.across or self.within
        below = np.where(is_new, across.below, self.within.below)
        above = np.where(is_new, across.above, self.within.above)
        spread = self.learner.spread(self.encoder(X))
        spread = widened(spread, below * unit(spread), above * unit(spread))
        for shift in self.shifts:
            spread = shift(spread)
        return spread

    def recalibrated(self, X: Floats, observed: Floats) -> "Calibrated":
        """Fitted to local losses, and so for that place alone. They give a table its spread."""
        local = replace(self, across=None)
        table = getattr(self.learner, "function", None)
        if isinstance(table, Table) and not self.shifts:
            local = replace(local, learner=PointPredictor.of_table(table, X[:, 0], observed))
        return replace(local, shifts=(*self.shifts, Shift.fit(local.spread(X, False), observed)))
