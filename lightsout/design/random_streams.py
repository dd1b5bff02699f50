"""Random numbers that depend on a name and a position alone.

numpy's Generator does not promise the same stream in every release, and built levels must never
change by themselves. SplitMix64 is whole-number arithmetic, so it is the same everywhere.
"""

from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray

STEP = np.uint64(0x9E3779B97F4A7C15)


def mix(value: NDArray[np.uint64]) -> NDArray[np.uint64]:
    value = (value ^ (value >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    value = (value ^ (value >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return value ^ (value >> np.uint64(31))


def draws(count: int, *name: int | str) -> NDArray[np.uint64]:
    """The first `count` numbers of the stream called `name`."""
    digest = blake2b("/".join(map(str, name)).encode(), digest_size=8).digest()
    start = np.uint64(int.from_bytes(digest, "little"))
    return mix(start + STEP * np.arange(1, count + 1, dtype=np.uint64))
