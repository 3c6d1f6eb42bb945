"""Expected annual damage, as one weight for the loss of each return period."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Annotated, Literal

from pydantic import Field

from floodloss.errors import BadInput
from floodloss.requests import Request

Years = Annotated[float, Field(gt=0)]


class Convention(Request):
    """How the loss runs between the maps and beyond them. The probability p is 1 / years."""

    interpolation: Literal["linear", "log"] = "linear"
    tail: bool = True
    no_loss_at: Years | None = None
    protection: Years | None = None

    def weights(self, return_periods: Sequence[float]) -> list[float]:
        """The area under the curve of loss against p is the sum of weight × loss.

        >>> [round(weight, 3) for weight in Convention().weights([10, 50, 100, 500])]
        [0.04, 0.045, 0.009, 0.006]
        """
        years = sorted(return_periods)
        if self.no_loss_at and self.no_loss_at >= years[0]:
            raise BadInput(f"--no-loss-at must be below the first map's {years[0]:g} years.")
        if self.protection and self.protection > years[-1]:
            raise BadInput(f"--protection lies beyond the rarest map, of {years[-1]:g} years.")
        knots = [self.no_loss_at, *years] if self.no_loss_at else years
        weights = dict.fromkeys(knots, 0.0)
        for frequent, rare in pairwise(knots):
            high, low = 1 / frequent, 1 / rare
            if (cut := min(high, 1 / (self.protection or frequent))) <= low:
                continue
            if self.interpolation == "linear":
                share = (cut - low) ** 2 / (2 * (high - low))
            else:
                share = (cut * math.log(cut / low) - (cut - low)) / math.log(high / low)
            weights[frequent] += share
            weights[rare] += cut - low - share
        weights[years[-1]] += self.tail / years[-1]
        return [weights[period] for period in return_periods]

    def describe(self, return_periods: Sequence[float]) -> str:
        first, last = self.no_loss_at or min(return_periods), max(return_periods)
        scale = "probability" if self.interpolation == "linear" else "the logarithm of probability"
        rising = f", rising from 0 at {_years(first)}" if self.no_loss_at else ""
        rarer = "lose as much as that map" if self.tail else "count for nothing"
        protected = self.protection and self.protection > first
        start = (
            f"the protection level of {_years(self.protection or 0)}"
            if protected
            else _years(first)
        )
        return (
            f"Loss is linear in {scale} between the maps{rising}. Floods more frequent than "
            f"{start} count for nothing. Floods rarer than {_years(last)} {rarer}."
        )


def _years(period: float) -> str:
    return f"1 in {period:,g} year{'s' * (period != 1)}"
