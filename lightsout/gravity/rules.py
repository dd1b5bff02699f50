"""Playing a level, move by move or step by step."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from lightsout.gravity.bits import Bits
from lightsout.gravity.level import CRATE, WALL, Direction, GravityLevel, Place, interior_places
from lightsout.gravity.physics import State, fall, pull_of, unpack, vanish


class Moment(NamedTuple):
    """A moment within a move: the position, and which of its pieces step or vanish next."""

    level: GravityLevel
    falling: frozenset[Place] = frozenset()
    vanishing: frozenset[Place] = frozenset()


def play(level: GravityLevel, moves: Iterable[Direction | str]) -> GravityLevel:
    """Play `moves`, such as "RU", to a new position. As in the game, any may come first."""
    for move in moves:
        *_, last = moments(level, Direction.parse(move) if isinstance(move, str) else move)
        level = last.level
    return level


def moments(level: GravityLevel, direction: Direction) -> Iterator[Moment]:
    """One move with its chain reactions. At the last moment, all is at rest."""
    places = interior_places(level.width, level.height)
    maze, state = unpack(level.interior, level.width - 2, level.height - 2, 0)
    pull = pull_of(maze, direction)

    def marked(bits: Bits) -> frozenset[Place]:
        return frozenset(place for n, place in enumerate(places) if bits >> n & 1)

    def position(state: State) -> GravityLevel:
        pieces, low, high = state
        cells = dict.fromkeys(level.walls, WALL)
        for n, place in enumerate(places):
            if pieces >> n & 1:
                cells[place] = (low >> n & 1) + 2 * (high >> n & 1) or CRATE
        return GravityLevel.from_cells(level.width, level.height, direction, cells)

    while True:
        after, falling = fall(state, pull)
        after, gone = (after, 0) if falling else vanish(state, maze)
        yield Moment(position(state), marked(falling), marked(gone))
        if after == state:
            return
        state = after
