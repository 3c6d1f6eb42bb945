"""Seeds that depend on a study's seed and a place in its plan, and on nothing else."""

import hashlib


def seed_for(seed: int, *place: object) -> int:
    """A 32-bit seed.

    >>> seed_for(1, "compare", 0) == seed_for(1, "compare", 0) != seed_for(1, "compare", 1)
    True
    """
    return int.from_bytes(hashlib.sha256(repr((seed, *place)).encode()).digest()[:4])
