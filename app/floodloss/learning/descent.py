"""Send rows down grown trees."""

import numpy as np
from numpy import uint32, uint64
from numpy.typing import NDArray

from floodloss.learning.kernel import HALF, Floats, Integers, Nodes, inner, kernel


@inner
def _descend(tree: Nodes, X: Floats, at: Integers, moving: NDArray[uint64]) -> None:
    """Set `at` to each row's leaf. `moving` is scratch space.

    All rows take one step before any takes the next, so the processor overlaps their memory reads
    and has no branch to guess.
    """
    for i in range(len(X)):
        moving[i] = i  # The low half is a row, and the high half the node it has reached.
    n_moving = uint64(len(X))
    while n_moving:
        kept = uint64(0)
        for i in range(n_moving):
            row, here = uint32(moving[i]), moving[i] >> HALF
            node = tree[here]
            left = uint64(node["left"])
            child = left + uint64(X[row, node["column"]] > node["value"])
            at[row], moving[kept] = here, child << HALF | row
            kept += uint64(left != 0)
        n_moving = kept


@kernel
def find_leaves(nodes: Nodes, roots: Integers, X: Floats) -> tuple[Integers, Floats]:
    """Each row's leaves, as trees × rows of places in `nodes`, and rows × trees of their values."""
    leaves, values = np.empty((len(roots), len(X)), np.int64), np.empty((len(X), len(roots)))
    moving = np.empty(len(X), uint64)
    for tree, root in enumerate(roots):
        _descend(nodes[root:], X, leaves[tree], moving)
        for row in range(len(X)):
            leaves[tree, row] += root
            values[row, tree] = nodes[uint64(leaves[tree, row])]["value"]
    return leaves, values


@inner
def _squared_error(
    tree: Nodes, X: Floats, y: Floats, at: Integers, moving: NDArray[uint64]
) -> float:
    _descend(tree, X, at, moving)
    total = 0.0
    for row in range(len(X)):
        total += (tree[at[row]]["value"] - y[row]) ** 2
    return total / len(X)


@kernel
def permutation_rises(
    tree: Nodes, X: Floats, y: Floats, groups: NDArray[np.bool_], order: Integers
) -> Floats:
    """The rise in one tree's mean squared error when each group of columns is permuted.

    `groups` is groups × columns, true for the members. Each takes the random `order` of the rows
    from another starting place, which is as random as a new shuffle and far cheaper.
    """
    at, moving = np.empty(len(X), uint32), np.empty(len(X), uint64)
    baseline = _squared_error(tree, X, y, at, moving)
    rises = np.empty(len(groups))
    permuted = X.copy()
    orders = np.concatenate((order, order))
    for group in range(len(groups)):
        own = orders[group % len(X) :]
        for column in range(X.shape[1]):
            if groups[group, column]:
                for row in range(len(X)):
                    permuted[row, column] = X[own[row], column]
        rises[group] = _squared_error(tree, permuted, y, at, moving) - baseline
        for column in range(X.shape[1]):
            if groups[group, column]:
                for row in range(len(X)):
                    permuted[row, column] = X[row, column]
    return rises
