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
NODE = np.dtype([("value", "<f8"), ("column", "<u4"), ("left", "<u4")], align=True)

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile on first use, keep the result on disk, and release the GIL while it runs.

    Never `parallel=True`: numba's thread pool does not survive the fork of a worker process.
    """
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))
