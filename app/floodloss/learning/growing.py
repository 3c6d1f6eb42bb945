"""Grow regression trees.

Each column is sorted once for the whole forest. A node owns one contiguous *block* that lists its
rows once per column, in that column's order. The best cut of a column is then one scan, and one
stable partition of the whole block yields both children's blocks, still sorted. A column with two
values has only one cut, so it needs no list. A bootstrap sample is a count per row.

Indexes in the inner loops are unsigned, which spares numba's check for negative ones.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy import uint32, uint64
from numpy.typing import NDArray

from floodloss.learning.kernel import HALF, NODE, Floats, Integers, Nodes, inner, kernel

# An entry holds a row's number in its low half and its rank in the list's column in its high half.
# It has 32 bits if both fit, so that twice as many stay in the processor's cache, and else 64.
Entries = NDArray[np.unsignedinteger[Any]]

# A row's response and bootstrap count, side by side because they are read together.
SAMPLE = np.dtype([("y", "f8"), ("count", "f8")])
Sample = NDArray[np.void]

NO_LIST = -1

# Gains that stand for "no cut". A real gain is never negative.
CONSTANT = -2.0
NO_CUT = -1.0

# Columns that cut a node alike sum its rows in different orders. Rounding must not pick the winner.
TIE = 1e-10


class Columns(NamedTuple):
    """The predictors, as ranks: X[row, column] is `values[column, ranks[column, row]]`."""

    values: Floats
    ranks: NDArray[uint32]
    place: Integers  # Which of a block's lists is each column's, or NO_LIST.
    block: Entries  # Of all rows.


class Rules(NamedTuple):
    """How many columns a node draws, and the fewest rows, with copies, in a split and a leaf."""

    mtry: int
    min_split: int
    min_leaf: int


class Scratch(NamedTuple):
    """Working memory, used again for each tree."""

    sample: Sample  # By row.
    blocks: Entries  # Two halves: children's blocks take their parent's place in the other one.
    goes_right: Integers  # By row.
    deck: Integers  # Column numbers, for drawing without replacement.
    pending: Integers  # A stack of: node, start of its block, number of distinct rows.


class Totals(NamedTuple):
    """What a node's cuts are measured against."""

    size: float  # Rows, with bootstrap copies.
    mean: float
    least_balance: float  # n_left · n_right when one side is the smallest leaf allowed.


def presort(X: Floats) -> Columns:
    """Rank and sort each column."""
    n, p = X.shape
    values, ranks = np.zeros((p, n)), np.empty((p, n), uint32)
    for column in range(p):
        distinct, ranks[column] = np.unique(X[:, column], return_inverse=True)
        values[column, : len(distinct)] = distinct
    listed = ranks.max(axis=1) > 1
    # A block's first list is also how a node knows its rows, so there is always one.
    keys = ranks[listed] if listed.any() else np.zeros((1, n), uint32)
    half, entry = (16, "uint32") if n <= 2**16 else (32, "uint64")
    block = np.sort(keys.astype(entry) << half | np.arange(n, dtype=entry))
    return Columns(values, ranks, np.where(listed, np.cumsum(listed) - 1, NO_LIST), block.ravel())


@inner
def _rank(entries: Entries, i: int) -> uint64:
    return uint64(entries[i]) >> uint64(np.iinfo(entries.dtype).bits // 2)


@inner
def _row(entries: Entries, i: int) -> uint64:
    return uint64(entries[i]) & uint64((1 << np.iinfo(entries.dtype).bits // 2) - 1)


@inner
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


@inner
def _partition(source: Entries, goes_right: Integers, target: Entries, n_left: int) -> None:
    """Copy `source` to `target` in order, the `n_left` entries that go left first."""
    left, right = uint64(0), uint64(n_left)
    for i in range(len(source)):
        entry, side = source[i], uint64(goes_right[_row(source, i)])
        target[right if side else left] = entry
        right += side
        left += uint64(1) - side


@inner
def _summarise(rows: Entries, sample: Sample) -> tuple[float, float, bool]:
    """The rows' number with copies, their mean response, and whether the responses differ."""
    # Summing differences keeps the mean of equal responses exact, and survives a huge offset.
    first = sample[_row(rows, 0)]["y"]
    size = excess = spread = 0.0
    for i in range(len(rows)):
        row = _row(rows, i)
        size += sample[row]["count"]
        excess += sample[row]["count"] * (sample[row]["y"] - first)
        spread += abs(sample[row]["y"] - first)
    return size, first + excess / size, spread > 0


@inner
def _gain(n_side: float, excess: float, totals: Totals) -> float:
    """A cut's fall in squared error over the node's size: excess² / (n_left · n_right).

    `excess` sums the differences from the node's mean on either one side, which has `n_side` rows.
    """
    balance = n_side * (totals.size - n_side)
    gain = excess * excess / balance
    return gain if balance >= totals.least_balance else NO_CUT


@inner
def _best_cut(ordered: Entries, sample: Sample, totals: Totals) -> tuple[float, uint64, uint64]:
    """The gain of a listed column's best cut, and the ranks on either side of it."""
    if _rank(ordered, 0) == _rank(ordered, -1):
        return CONSTANT, uint64(0), uint64(0)
    best_gain, best = NO_CUT, 0
    n_left = excess = 0.0
    for i in range(len(ordered) - 1):
        row = _row(ordered, i)
        n_left += sample[row]["count"]
        excess += sample[row]["count"] * (sample[row]["y"] - totals.mean)
        gain = _gain(n_left, excess, totals)
        gain = gain if _rank(ordered, i) != _rank(ordered, i + 1) else NO_CUT
        # Written so that no branch depends on the gain, which the processor cannot guess.
        best = i if gain > best_gain else best
        best_gain = gain if gain > best_gain else best_gain
    return best_gain, _rank(ordered, best), _rank(ordered, best + 1)


@inner
def _only_cut(
    rows: Entries, ranks: NDArray[uint32], sample: Sample, totals: Totals
) -> tuple[float, uint64, uint64]:
    """As `_best_cut`, for a column whose `ranks` are 0 and 1."""
    n_right = excess = 0.0
    for i in range(len(rows)):
        row = _row(rows, i)
        count = sample[row]["count"] * ranks[row]
        n_right += count
        excess += count * (sample[row]["y"] - totals.mean)
    gain = _gain(n_right, excess, totals) if 0 < n_right < totals.size else CONSTANT
    return gain, uint64(0), uint64(1)


@inner
def _choose_split(
    columns: Columns,
    block: Entries,
    m: int,
    sample: Sample,
    totals: Totals,
    mtry: int,
    deck: Integers,
    state: uint64,
) -> tuple[uint64, int, uint64, uint64]:
    """The generator's next state, and the best column (-1 if none) with the ranks at its cut.

    Columns are dealt from the shuffled `deck`, beyond `mtry` only while all have been constant.
    The first of equals wins, which is therefore a random one.
    """
    best_gain, best_column, best_low, best_high = CONSTANT, -1, uint64(0), uint64(0)
    for dealt in range(len(deck)):
        state, step = _draw(state, len(deck) - dealt)
        other = uint64(dealt) + step
        column = deck[other]
        deck[other], deck[dealt] = deck[dealt], column
        place = columns.place[column]
        if place == NO_LIST:
            gain, low, high = _only_cut(block[:m], columns.ranks[column], sample, totals)
        else:
            gain, low, high = _best_cut(block[place * m : (place + 1) * m], sample, totals)
        if gain > best_gain + TIE * abs(best_gain):
            best_gain, best_column, best_low, best_high = gain, column, low, high
        if dealt + 1 >= mtry and best_gain > CONSTANT:
            break
    return state, best_column if best_gain >= 0 else -1, best_low, best_high


@inner
def _take_sides(
    columns: Columns, block: Entries, m: int, column: int, low: uint64, goes_right: Integers
) -> int:
    """Mark the rows that `column` ranks above `low`, and count the others."""
    place = columns.place[column]
    rows = block[max(place, 0) * m :]
    m_right = 0
    for i in range(m):
        row = _row(rows, i)
        # The list has the rank at hand, where `ranks` would miss the processor's cache.
        rank = uint64(columns.ranks[column, row]) if place == NO_LIST else _rank(rows, i)
        goes_right[row] = rank > low
        m_right += int(rank > low)
    return m - m_right


@inner
def _both_small(rows: Entries, scratch: Scratch, min_split: int) -> bool:
    """Whether neither side has the rows to be split again."""
    size = n_right = 0.0
    for i in range(len(rows)):
        row = _row(rows, i)
        size += scratch.sample[row]["count"]
        n_right += scratch.sample[row]["count"] * scratch.goes_right[row]
    return max(n_right, size - n_right) < min_split


@inner
def _threshold(low: float, high: float) -> float:
    """Halfway, unless the two are adjacent floats and halfway rounds up to `high`."""
    middle = low / 2 + high / 2
    return middle if low <= middle < high else low


@inner
def _grow_tree(
    columns: Columns,
    y: Floats,
    counts: Floats,
    state: uint64,
    rules: Rules,
    scratch: Scratch,
    nodes: Nodes,
) -> int:
    """Write one tree to the start of `nodes`, and return how many it took."""
    sample, blocks, goes_right, deck, pending = scratch
    half = len(columns.block)
    n_lists = half // len(y)
    for column in range(len(deck)):
        deck[column] = column
    m = 0
    for row in range(len(y)):
        sample[row]["y"], sample[row]["count"] = y[row], counts[row]
        goes_right[row] = counts[row] == 0
        m += counts[row] != 0
    _partition(columns.block, goes_right, blocks, m * n_lists)
    pending[0] = 0, 0, m
    n_pending = n_nodes = 1
    while n_pending:
        n_pending -= 1
        node = nodes[pending[n_pending, 0]]
        start, m = pending[n_pending, 1], pending[n_pending, 2]
        block = blocks[start:]
        size, mean, varies = _summarise(block[:m], sample)
        node["value"], node["column"], node["left"] = mean, 0, 0
        if size < rules.min_split or not varies:
            continue
        totals = Totals(size, mean, rules.min_leaf * (size - rules.min_leaf))
        state, column, low, high = _choose_split(
            columns, block, m, sample, totals, rules.mtry, deck, state
        )
        if column < 0:
            continue
        node["value"] = _threshold(columns.values[column, low], columns.values[column, high])
        node["column"], node["left"] = column, n_nodes
        m_left = _take_sides(columns, block, m, column, low, goes_right)
        start += half if start < half else -half
        # Two leaves need only their first list, which tells them their rows.
        is_last = size < 2 * rules.min_split and _both_small(block[:m], scratch, rules.min_split)
        entries = m if is_last else m * n_lists
        _partition(block[:entries], goes_right, blocks[start:], m_left * n_lists)
        pending[n_pending] = n_nodes + 1, start + m_left * n_lists, m - m_left
        pending[n_pending + 1] = n_nodes, start, m_left
        n_pending += 2
        n_nodes += 2
    return n_nodes


@kernel
def grow(
    columns: Columns, y: Floats, counts: Floats, seeds: NDArray[uint64], rules: Rules
) -> tuple[Nodes, Integers]:
    """Grow a tree per seed and row of `counts`: their nodes end to end, and how many each has."""
    p, n = columns.ranks.shape
    scratch = Scratch(
        np.empty(n, SAMPLE),
        np.empty(2 * len(columns.block), columns.block.dtype),
        np.empty(n, np.uint8),
        np.empty(p, np.int64),
        np.empty((n, 3), np.int64),
    )
    nodes, n_nodes = np.empty(len(seeds) * 2 * n, NODE), np.empty(len(seeds), np.int64)
    root = 0
    for tree in range(len(seeds)):
        free = nodes[root:]
        n_nodes[tree] = _grow_tree(columns, y, counts[tree], seeds[tree], rules, scratch, free)
        root += n_nodes[tree]
    return nodes[:root].copy(), n_nodes
