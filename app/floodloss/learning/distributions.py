"""Means, quantiles and CRPS of predicted distributions: equal members, or weighted responses."""

from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy import uint64

from floodloss.learning.kernel import Floats, Integers, inner, kernel

# Weights that add up to a quantile's level exactly on paper may fall short of it by rounding.
ROUNDING = 1e-12


class LeafResponses(NamedTuple):
    """The training responses by leaf: node i has `values[ranks[starts[i] : starts[i + 1]]]`."""

    values: Floats  # Distinct and ascending.
    ranks: Integers  # Ascending in each leaf.
    starts: Integers


@kernel
def ensemble_mean(members: Floats) -> Floats:
    """Each row's mean, which is exact when its members agree."""
    mean = np.empty(len(members))
    for row, values in enumerate(members):
        excess = 0.0
        for value in values:
            excess += value - values[0]
        mean[row] = values[0] + excess / len(values)
    return mean


def ensemble_summary(members: Floats, levels: Floats, observed: Floats) -> tuple[Floats, Floats]:
    """Quantiles and CRPS of rows × equally likely members, which are sorted in place.

    Quantiles are interpolated linearly, as by default in numpy and R.
    """
    members.sort(axis=1)
    position = levels * (members.shape[1] - 1)
    below = members[:, np.floor(position).astype(np.intp)]
    above = members[:, np.ceil(position).astype(np.intp)]
    return below + (above - below) * (position % 1), _ensemble_crps(members, observed)


@inner
def _crps(ascending: Floats, weights: Floats, observed: float) -> float:
    """∫ (F(x) − [x ≥ observed])² dx for a step function F, as a sum in which nothing cancels."""
    total = below = 0.0
    for i in range(len(ascending)):
        error = ascending[i] - observed
        total += weights[i] * error * ((error > 0) - below - weights[i] / 2)
        below += weights[i]
    return 2 * total


@kernel
def _ensemble_crps(ascending: Floats, observed: Floats) -> Floats:
    """The CRPS of each sorted row of equally likely members."""
    weights = np.full(ascending.shape[1], 1 / ascending.shape[1])
    crps = np.empty(len(observed))
    for row in range(len(observed)):
        crps[row] = _crps(ascending[row], weights, observed[row])
    return crps


@kernel
def file_by_leaf(leaves: Integers, ranks: Integers, starts: Integers, filed: Integers) -> None:
    """Stable counting sort of the rows' `ranks` into `filed`, by their trees × rows of `leaves`.

    On entry `starts` holds where each leaf's run ends; on return, where it starts.
    """
    for tree in leaves:
        for row in range(len(tree) - 1, -1, -1):
            starts[tree[row]] -= 1
            filed[starts[tree[row]]] = ranks[row]


@kernel
def weighted_summary(
    responses: LeafResponses, leaves: Integers, levels: Floats, observed: Floats
) -> tuple[Floats, Floats]:
    """Quantiles and CRPS of Meinshausen's distribution, for trees × rows of `leaves`.

    Each tree shares an equal weight among the responses in the row's leaf. A quantile is the least
    response at which the cumulative weight reaches its level.
    """
    values, ranks, starts = responses
    n_trees, n_rows = leaves.shape
    quantiles, crps = np.empty((n_rows, len(levels))), np.empty(n_rows)
    weight_of = np.zeros(len(values))
    # One bit a response: reading the set bits lists a row's responses in order without a sort.
    seen = np.zeros(len(values) // 64 + 1, uint64)
    support, weights = np.empty(len(values)), np.empty(len(values))
    for row in range(n_rows):
        for tree in range(n_trees):
            start, stop = starts[leaves[tree, row]], starts[leaves[tree, row] + 1]
            share = 1 / (n_trees * (stop - start))
            for i in range(uint64(start), uint64(stop)):
                rank = uint64(ranks[i])
                weight_of[rank] += share
                seen[rank >> uint64(6)] |= uint64(1) << (rank & uint64(63))
        size = 0
        for word in range(len(seen)):
            bits, seen[word] = seen[word], 0
            while bits:
                rank = uint64(64 * word) + trailing_zeros(bits)  # type: ignore[call-arg]
                bits &= bits - uint64(1)
                support[size], weights[size] = values[rank], weight_of[rank]
                weight_of[rank] = 0
                size += 1
        i, reached = 0, weights[0]
        for k in range(len(levels)):
            if levels[k] < levels[k - 1]:
                i, reached = 0, weights[0]
            while reached < levels[k] - ROUNDING and i < size - 1:
                i += 1
                reached += weights[i]
            quantiles[row, k] = support[i]
        crps[row] = _crps(support[:size], weights[:size], observed[row])
    return quantiles, crps
