"""The rules on bitboards. The solver compiles these functions, and the canvas interprets them."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from lightsout.compiling import compilable
from lightsout.gravity.bits import Bits
from lightsout.gravity.level import EMPTY, WALL

# Every piece, then the low and the high bit of its code: 1 red, 2 green, 3 blue, 0 a crate.
State: TypeAlias = tuple[Bits, Bits, Bits]
# The cells that have no wall to their right, those that have none below, and the row length.
Maze: TypeAlias = tuple[Bits, Bits, int]
# The cells that have no wall ahead, and the left and the right shift that make a step.
Pull: TypeAlias = tuple[Bits, int, int]


@compilable
def unpack(
    cells: bytes | NDArray[np.uint8], width: int, height: int, none: Bits
) -> tuple[Maze, State]:
    """`cells` is an interior of `width` × `height`, and `none` is an empty bitboard."""
    free = not_last = pieces = low = high = none
    for row in range(height - 1, -1, -1):
        for column in range(width - 1, -1, -1):
            content = cells[row * width + column]
            code = EMPTY if content == WALL else content
            free = free << 1 | (content != WALL)
            not_last = not_last << 1 | (column != width - 1)
            pieces = pieces << 1 | (code != EMPTY)
            low = low << 1 | code & 1
            high = high << 1 | code >> 1 & 1
    return (free & free >> 1 & not_last, free & free >> width, width), (pieces, low, high)


@compilable
def pull_of(maze: Maze, direction: int) -> Pull:
    across, down, width = maze
    if direction == 0:
        return down << width, 0, width
    if direction == 1:
        return across, 1, 0
    if direction == 2:
        return down, width, 0
    return across << 1, 0, 1


@compilable
def fall(state: State, pull: Pull) -> tuple[State, Bits]:
    """Each piece with an empty cell ahead takes one step. Also gives the cells that they left."""
    (pieces, low, high), (lanes, left, right) = state, pull
    falling = pieces & lanes & ~(pieces << right >> left)
    return (
        pieces ^ falling | falling << left >> right,
        low & ~falling | (low & falling) << left >> right,
        high & ~falling | (high & falling) << left >> right,
    ), falling


@compilable
def touching(gems: Bits, maze: Maze) -> Bits:
    """Those of `gems` that have another beside them: all the groups of two or more."""
    across, _, width = maze
    pairs, stacks = gems & gems >> 1 & across, gems & gems >> width
    return pairs | pairs << 1 | stacks | stacks << width


@compilable
def vanish(state: State, maze: Maze) -> tuple[State, Bits]:
    """Every group of one colour goes at once. Also gives the cells that they left."""
    pieces, low, high = state
    gone = touching(low & ~high, maze) | touching(high & ~low, maze) | touching(low & high, maze)
    return (pieces ^ gone, low & ~gone, high & ~gone), gone
