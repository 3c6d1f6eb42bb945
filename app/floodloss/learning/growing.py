"""Grow regression trees.

Each column is sorted once for the whole forest. A node owns one contiguous *block* that lists its
rows once per column, in that column's order. The best cut of a column is then one scan, and one
stable partition of the whole block yields both children's blocks, still sorted. A bootstrap sample
is a count per row, so copies cost nothing.

Indexes in the inner loops are unsigned, which spares numba's check for negative ones.
"""

import numpy as np
from numpy import uint32, uint64
from numpy.typing import NDArray

from floodloss.learning.kernel import NODE, Floats, Integers, Nodes, kernel

# An entry holds a row's number in its low half and its rank in one column in its high half.
Entries = NDArray[uint64]
HALF = uint64(32)
ONE = uint64(1)


def presort(X: Floats) -> Entries:
    """The block of all rows. Equal values share a rank."""
    entries = np.empty(X.shape[::-1], uint64)
    rows = np.arange(len(X), dtype=uint64)
    for column, values in enumerate(X.T):
        ranks = np.unique(values, return_inverse=True)[1].astype(uint64)
        entries[column] = np.sort(ranks << HALF | rows)
    return entries.ravel()


@kernel
def _draw(state: uint64, below: int) -> tuple[uint64, uint64]:
    """Advance a SplitMix64 generator: its next state, and an integer from 0 up to `below`."""
    state += uint64(0x9E3779B97F4A7C15)
    bits = (state ^ state >> uint64(30)) * uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> uint64(27)) * uint64(0x94D049BB133111EB)
    return state, (bits >> HALF) * uint64(below) >> HALF


@kernel
def bootstrap_counts(seeds: NDArray[uint64], n_rows: int) -> Floats:
    """How often each tree draws each row: trees × rows."""
    counts = np.zeros((len(seeds), n_rows))
    for tree in range(len(seeds)):
        state = ~seeds[tree]  # Not the stream that draws this tree's columns.
        for _ in range(n_rows):
            state, row = _draw(state, n_rows)
            counts[tree, row] += 1
    return counts


@kernel
def _partition(
    source: Entries,
    start: int,
    stop: int,
    goes_right: Integers,
    target: Entries,
    left: uint64,
    right: uint64,
) -> None:
    """Deal entries, in order, to the places from `left` on and from `right` on."""
    for i in range(uint64(start), uint64(stop)):
        entry = source[i]
        side = uint64(goes_right[uint32(entry)])
        target[right if side else left] = entry
        right += side
        left += ONE - side


@kernel
def _summarise(
    entries: Entries, start: int, stop: int, y: Floats, counts: Floats
) -> tuple[float, float, bool]:
    """The rows' number with copies, their mean response, and whether the responses differ."""
    # Summing differences keeps the mean of equal responses exact, and survives a huge offset.
    first = y[uint32(entries[start])]
    size = excess = 0.0
    varies = False
    for i in range(uint64(start), uint64(stop)):
        row = uint32(entries[i])
        size += counts[row]
        excess += counts[row] * (y[row] - first)
        varies |= y[row] != first
    return size, first + excess / size, varies


@kernel
def _best_cut(
    entries: Entries,
    start: int,
    stop: int,
    y: Floats,
    counts: Floats,
    size: float,
    mean: float,
    min_leaf: int,
) -> tuple[float, int]:
    """The gain of one column's best cut (negative if none), and the first entry to its right.

    A cut lowers the squared error by size · excess² / (n_left · n_right), where `excess` sums the
    left side's differences from the node's mean. The gain leaves out the common factor `size`.
    """
    best_gain, best = -1.0, uint64(0)
    least_balance = min_leaf * (size - min_leaf)
    n_left = excess = 0.0
    entry = entries[start]
    for i in range(uint64(start + 1), uint64(stop)):
        row = uint32(entry)
        n_left += counts[row]
        excess += counts[row] * (y[row] - mean)
        balance = n_left * (size - n_left)
        gain = excess * excess / balance
        allowed = (entries[i] >> HALF != entry >> HALF) & (balance >= least_balance)
        gain = gain if allowed else -1.0
        best = i if gain > best_gain else best
        best_gain = gain if gain > best_gain else best_gain
        entry = entries[i]
    return best_gain, np.int64(best)


@kernel
def _threshold(low: float, high: float) -> float:
    """Halfway, unless the two are adjacent floats and halfway rounds up to `high`."""
    middle = low / 2 + high / 2
    return middle if low <= middle < high else low


@kernel
def grow(
    X: Floats,
    y: Floats,
    presorted: Entries,
    samples: Floats,
    seeds: NDArray[uint64],
    mtry: int,
    min_split: int,
    min_leaf: int,
) -> tuple[Nodes, Integers]:
    """Grow a tree per seed and row of `samples`: their nodes end to end, and each tree's number."""
    n, p = X.shape
    nodes = np.empty(len(seeds) * 2 * n, NODE)
    n_nodes = np.empty(len(seeds), np.int64)
    # Two halves: children's blocks take their parent's place in the other half.
    entries = np.empty(2 * n * p, uint64)
    goes_right = np.empty(n, np.uint8)
    columns = np.empty(p, np.int64)
    pending = np.empty((n + 1, 3), np.int64)
    root = 0
    for tree in range(len(seeds)):
        counts, state = samples[tree], seeds[tree]
        for column in range(p):
            columns[column] = column
        m = 0
        for row in range(n):
            goes_right[row] = counts[row] == 0
            m += counts[row] != 0
        _partition(presorted, np.int64(0), n * p, goes_right, entries, uint64(0), uint64(m * p))
        pending[0, 0], pending[0, 1], pending[0, 2] = 0, 0, m
        n_pending = used = 1
        while n_pending:
            n_pending -= 1
            node = nodes[root + pending[n_pending, 0]]
            block, m = pending[n_pending, 1], pending[n_pending, 2]
            size, mean, varies = _summarise(entries, block, block + m, y, counts)
            node["value"], node["column"], node["left"] = mean, 0, 0
            if not varies or size < min_split or size < 2 * min_leaf:
                continue
            best_gain, best_column, cut = -1.0, 0, 0
            any_varies = False
            for drawn in range(p):
                if drawn >= mtry and any_varies:
                    break
                state, step = _draw(state, p - drawn)
                other = drawn + np.int64(step)
                column = columns[other]
                columns[other], columns[drawn] = columns[drawn], column
                start = block + column * m
                if entries[start] >> HALF == entries[start + m - 1] >> HALF:
                    continue
                any_varies = True
                gain, at = _best_cut(entries, start, start + m, y, counts, size, mean, min_leaf)
                if gain > best_gain:
                    best_gain, best_column, cut = gain, column, at
            if best_gain < 0:
                continue
            low, high = uint32(entries[cut - 1]), uint32(entries[cut])
            node["value"] = _threshold(X[low, best_column], X[high, best_column])
            node["column"], node["left"] = best_column, used
            start = block + best_column * m
            for i in range(uint64(start), uint64(start + m)):
                goes_right[uint32(entries[i])] = i >= uint64(cut)
            m_left = cut - start
            left = block + n * p if block < n * p else block - n * p
            right = left + m_left * p
            _partition(
                entries, block, block + m * p, goes_right, entries, uint64(left), uint64(right)
            )
            pending[n_pending, 0], pending[n_pending, 1] = used + 1, right
            pending[n_pending, 2] = m - m_left
            pending[n_pending + 1, 0], pending[n_pending + 1, 1] = used, left
            pending[n_pending + 1, 2] = m_left
            n_pending += 2
            used += 2
        n_nodes[tree] = used
        root += used
    return nodes[:root].copy(), n_nodes
