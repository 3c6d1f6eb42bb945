"""Send rows down grown trees."""

import numpy as np
from numpy import uint64
from numpy.typing import NDArray

from floodloss.learning.kernel import Floats, Integers, Nodes, kernel


@kernel
def _descend(tree: Nodes, X: Floats, at: Integers, moving: Integers) -> None:
    """Set `at` to each row's leaf. `moving` is scratch space.

    All rows take one step before any takes the next, so the processor overlaps their memory reads
    and has no branch to guess.
    """
    for row in range(len(X)):
        at[row], moving[row] = 0, row
    n_moving = uint64(len(X) if tree[0]["left"] else 0)
    while n_moving:
        kept = uint64(0)
        for i in range(n_moving):
            row = moving[i]
            node = tree[at[row]]
            child = uint64(node["left"]) + uint64(X[row, node["column"]] > node["value"])
            at[row], moving[kept] = child, row
            kept += uint64(tree[child]["left"] != 0)
        n_moving = kept


@kernel
def find_leaves(nodes: Nodes, roots: Integers, X: Floats) -> Integers:
    """Each row's leaf in each tree, as an index into `nodes`: rows × trees."""
    leaves = np.empty((len(X), len(roots)), np.int64)
    at, moving = np.empty(len(X), np.uint32), np.empty(len(X), np.uint32)
    for tree in range(len(roots)):
        _descend(nodes[roots[tree] :], X, at, moving)
        for row in range(len(X)):
            leaves[row, tree] = roots[tree] + at[row]
    return leaves


@kernel
def _squared_error(tree: Nodes, X: Floats, y: Floats, at: Integers, moving: Integers) -> float:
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
    at, moving = np.empty(len(X), np.uint32), np.empty(len(X), np.uint32)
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
