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
def find_leaves(nodes: Nodes, roots: Integers, X: Floats) -> Integers:
    """Each row's leaf in each tree, as an index into `nodes`: rows × trees."""
    leaves = np.empty((len(X), len(roots)), np.int64)
    at, moving = np.empty(len(X), uint32), np.empty(len(X), uint64)
    for tree in range(len(roots)):
        _descend(nodes[roots[tree] :], X, at, moving)
        for row in range(len(X)):
            leaves[row, tree] = roots[tree] + at[row]
    return leaves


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
    tree: Nodes, X: Floats, y: Floats, groups: NDArray[np.bool_], orders: Integers
) -> Floats:
    """The rise in one tree's mean squared error when each group of columns is put in its order.

    `groups` is groups × columns, true for the members; `orders` is groups × rows.
    """
    at, moving = np.empty(len(X), uint32), np.empty(len(X), uint64)
    baseline = _squared_error(tree, X, y, at, moving)
    rises = np.empty(len(groups))
    permuted = X.copy()
    for group in range(len(groups)):
        for column in range(X.shape[1]):
            if groups[group, column]:
                for row in range(len(X)):
                    permuted[row, column] = X[orders[group, row], column]
        rises[group] = _squared_error(tree, permuted, y, at, moving) - baseline
        for column in range(X.shape[1]):
            if groups[group, column]:
                for row in range(len(X)):
                    permuted[row, column] = X[row, column]
    return rises
