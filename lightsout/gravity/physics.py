"""The rules on bitboards. The solver compiles these functions, and `play` interprets them.

One text serves Python's own integers, a compiled word (interiors up to 8×8), three words (up to
13×13), and four bitboards side by side, one for each direction. `compiling.wide` explains how.
"""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from lightsout.compiling import compilable
from lightsout.compiling.wide import lane, side_by_side
from lightsout.gravity.level import CRATE, EMPTY, WALL, Direction, GravityLevel, Spot

Bits: TypeAlias = int  # bit n stands for cell n, such as 0b0110
Cells: TypeAlias = NDArray[np.uint8]  # an interior, row by row
# Every piece, then the low and the high bit of its code: 1 red, 2 green, 3 blue, 0 a crate.
State: TypeAlias = tuple[Bits, Bits, Bits]
# The cells that have no wall to their right, those that have none below, and the row length.
Maze: TypeAlias = tuple[Bits, Bits, int]
# The cells that have no wall ahead, and the left and the right shift that make a step.
Pull: TypeAlias = tuple[Bits, int, int]


@compilable
def unpack(cells: bytes | Cells, width: int, height: int, none: Bits) -> tuple[Maze, State]:
    """`cells` is a grid of `width` × `height`, and `none` is an empty bitboard."""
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


# The same rules for four positions at once, a lane each. Only compiled code can call them.


@compilable
def _fourfold(bits: Bits) -> Any:
    return side_by_side(bits, (bits, bits, bits, bits))


@compilable
def four_states(state: State) -> State:
    return _fourfold(state[0]), _fourfold(state[1]), _fourfold(state[2])


@compilable
def state_in(states: State, number: int) -> State:
    return lane(states[0], number), lane(states[1], number), lane(states[2], number)


@compilable
def four_pulls(maze: Maze, first: int) -> Pull:
    """The pulls of the four directions, clockwise from `first`."""
    one, two = pull_of(maze, first & 3), pull_of(maze, first + 1 & 3)
    three, four = pull_of(maze, first + 2 & 3), pull_of(maze, first + 3 & 3)
    return (
        side_by_side(maze[0], (one[0], two[0], three[0], four[0])),
        side_by_side(maze[0], (one[1], two[1], three[1], four[1])),
        side_by_side(maze[0], (one[2], two[2], three[2], four[2])),
    )


@compilable
def four_moves(states: State, maze: Maze, pulls: Pull) -> State:
    """A move in each lane. A lane that is at rest first waits, unchanged."""
    mazes = _fourfold(maze[0]), _fourfold(maze[1]), maze[2]
    while True:
        states, changed = fall(states, pulls)
        if not changed:
            states, changed = vanish(states, mazes)
            if not changed:
                return states


class Instant(NamedTuple):
    """An instant within a move: the position, and which of its pieces step or vanish next."""

    level: GravityLevel
    falling: frozenset[Spot] = frozenset()
    vanishing: frozenset[Spot] = frozenset()


def play(level: GravityLevel, moves: Iterable[Direction | str]) -> GravityLevel:
    """Play `moves`, such as "RU", to a new position. As in the game, any may come first."""
    for move in moves:
        *_, last = instants(level, Direction.parse(move) if isinstance(move, str) else move)
        level = last.level
    return level


def instants(level: GravityLevel, direction: Direction) -> Iterator[Instant]:
    """One move with its chain reactions. At the last instant, all is at rest."""
    width, places = level.width, range(len(level.cells))
    maze, state = unpack(level.cells, width, level.height, 0)
    pull, bare = pull_of(maze, direction), [WALL * (content == WALL) for content in level.cells]

    def marked(bits: Bits) -> frozenset[Spot]:
        return frozenset((n % width, n // width) for n in places if bits >> n & 1)

    def position(pieces: Bits, low: Bits, high: Bits) -> GravityLevel:
        codes = ((low >> n & 1) + 2 * (high >> n & 1) or CRATE for n in places)
        cells = bytes(code if pieces >> n & 1 else bare[n] for n, code in enumerate(codes))
        return GravityLevel.from_cells(width, level.height, direction, cells)

    while True:
        after, falling = fall(state, pull)
        after, gone = (after, 0) if falling else vanish(state, maze)
        yield Instant(position(*state), marked(falling), marked(gone))
        if after == state:
            return
        state = after
