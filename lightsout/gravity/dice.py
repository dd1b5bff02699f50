"""Random numbers for compiled code."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from lightsout.compiling import compilable, int64

Dice: TypeAlias = NDArray[np.uint64]  # one number: the state of a random generator


@compilable
def roll(dice: Dice, sides: int) -> int:
    """0 to `sides` − 1, by SplitMix64: unlike a library's generator, it can never change."""
    dice[0] += np.uint64(0x9E3779B97F4A7C15)
    bits = (dice[0] ^ dice[0] >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return int64(bits >> np.uint64(32)) * sides >> 32
