"""How the forest's inner loops are compiled, and the array types they share.

numba notices a change only in the file that holds a cached function, so a kernel never calls a
kernel of another file.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.integer[Any]]
Nodes = NDArray[np.void]

# A split sends a row to node `left` when its `column` is at most `value`, and else to `left + 1`.
# Nodes are numbered from their own tree's root, so `left == 0` is free to mark a leaf, whose
# `value` is its prediction.
NODE = np.dtype([("value", "<f8"), ("column", "<u4"), ("left", "<u4")])

# Two 32-bit numbers that travel together share one 64-bit word, so one read fetches both.
HALF = np.uint64(32)

Function = TypeVar("Function", bound=Callable[..., Any])


# Never `parallel=True`: numba's thread pool does not survive the fork of a worker process.
OPTIONS: dict[str, Any] = {"cache": True, "nogil": True, "error_model": "numpy"}
INNER_OPTIONS: dict[str, Any] = OPTIONS | {"_nrt": False, "forceinline": True}


def kernel(function: Function) -> Function:
    """Compile on first use, keep the result on disk, and release the GIL while it runs."""
    return cast(Function, numba.njit(**OPTIONS)(function))


def inner(function: Function) -> Function:
    """A kernel that only kernels call, and that allocates nothing.

    It can do without numba's reference counts, whose atomic updates cost more than a small node.
    """
    return cast(Function, numba.njit(**INNER_OPTIONS)(function))
