"""A leaf's losses as a few evenly spaced picks, so that a large leaf is as quick as a small one.

A row's distribution is the picks of all its leaves. Each tree picks at an offset of its own, so the
trees' errors cancel.
"""

import numpy as np
from numpy import uint16, uint32, uint64

from floodloss.learning.kernel import Floats, Integers, kernel

PICKS = 16
STEPS = 2000  # Of a loss ratio's square root: a bin is 0.001 wide at 1, and 0.0001 at 0.01.


def bin_losses(y: Floats) -> tuple[Floats, Integers]:
    """The middle loss of each bin, and the bin of each distinct loss.

    No loss and total loss, which are common, have bins of their own.
    """
    ascending = np.sort(y)
    steps = np.ceil(np.sqrt(ascending) * STEPS) + (ascending >= 1)
    _, firsts, counts = np.unique(steps, return_index=True, return_counts=True)
    bins = np.searchsorted(ascending[firsts], np.unique(y), side="right") - 1
    return ascending[firsts + counts // 2], bins.astype(uint16)


@kernel
def pick(
    bins: Integers, ranks: Integers, starts: Integers, leaves: Integers, offsets: Floats
) -> Integers:
    """Leaves × PICKS of bins. `ranks` and `starts` are those of `LeafResponses`."""
    picks = np.empty((len(leaves), PICKS), uint16)
    for number, leaf in enumerate(leaves):
        step = (starts[leaf + 1] - starts[leaf]) / PICKS
        for k in range(PICKS):
            picks[number, k] = bins[ranks[starts[leaf] + int((k + offsets[number]) * step)]]
    return picks


@kernel
def pooled_quantiles(losses: Floats, picks: Integers, levels: Floats) -> Floats:
    """Rows × ascending `levels`, for rows × trees × PICKS of places in `losses`.

    A quantile is the least loss at which the share of a row's picks reaches its level.
    """
    members = picks.reshape(len(picks), -1)
    needed = np.maximum(np.ceil(levels * members.shape[1] - 1e-6), 1)
    first_unmet = np.searchsorted(needed, np.arange(members.shape[1] + 1), "right").astype(uint32)
    quantiles = np.empty((len(members), len(levels)))
    counts, least_bin = np.zeros(len(losses), uint32), np.empty(len(levels) + 1, uint32)
    for row in range(len(members)):
        for member in range(uint64(members.shape[1])):
            counts[members[row, member]] += 1
        # A bin that leaves a level unmet puts that level, and all later ones, beyond itself.
        # Written so, no branch depends on the counts, which the processor cannot guess.
        least_bin[:] = 0
        reached = uint64(0)
        for here in range(uint64(len(counts))):
            reached += counts[here]
            least_bin[first_unmet[reached]] = here + uint64(1)
        counts[:] = 0
        least = uint32(0)
        for k in range(len(levels)):
            least = max(least, least_bin[k])
            quantiles[row, k] = losses[least]
    return quantiles
