"""Breadth-first search for the fewest moves.

The visited set holds whole positions, and a hash only says where to start looking, so a collision
costs a step and cannot change an answer. Gravity is no part of a position: after a move all is at
rest, so repeating the move changes nothing. Only the start, which may be neither settled nor
matched, differs, and so it stays out of the set.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from threading import get_ident
from typing import NamedTuple, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

from lightsout.compiling import compilable, compiled, int64, shared_map
from lightsout.compiling.wide import WORD_BITS, count_bits, load_like, no_bits, stirred, store
from lightsout.errors import check_whole
from lightsout.gravity import physics
from lightsout.gravity.level import GravityLevel
from lightsout.gravity.physics import Bits, Cells, State

T = TypeVar("T")
R = TypeVar("R")

DEFAULT_MOVES, MAX_MOVES = 15, 64
DEFAULT_STATES, MAX_STATES = 2_000_000, 10_000_000
ANY_FIRST_MOVE = -1
MEMORY_BUDGET = 600 * 2**20  # for all workspaces together
_QUICK_STATES = 100_000  # enough for nearly every search
_FIRST_TABLE_BITS = 10  # the table grows with the search, so that a small one stays in the cache


class Outcome(IntEnum):
    SOLVED = 0
    UNSOLVABLE = 1  # proven: no position is left to try
    TOO_DEEP = 2  # not within the limit on moves; there may be a longer solution
    GAVE_UP = 3  # the limit on positions came first

    def __str__(self) -> str:
        return self.name.lower().replace("_", " ")


class Workspace(NamedTuple):
    """The memory of one search at a time. Pages that a search never touches cost nothing."""

    words: tuple[int, ...]  # as long as a bitboard, for which numba then compiles
    states: NDArray[np.uint64]  # three bitboards each, in the order that they were found
    links: NDArray[np.int32]  # for each state, 4 × its parent + the move from there
    table: NDArray[np.int32]  # state numbers by hash; 0 is a free slot
    path: NDArray[np.uint8]  # the solution

    def letters(self, moves: int) -> str:
        """The solution that the last search left here."""
        return "".join("URDL"[move] for move in self.path[:moves].tolist())


def _words_for(area: int) -> tuple[int, ...]:
    """Three hold the largest interior. Each other length would have to be compiled too."""
    return (0,) if area <= WORD_BITS else (0, 0, 0)


@compilable
def is_dead_end(state: State) -> bool:
    """Whether some colour is down to one gem, which nothing can match."""
    _, low, high = state
    counts = count_bits(low & ~high), count_bits(high & ~low), count_bits(low & high)
    return bool((counts[0] == 1) | (counts[1] == 1) | (counts[2] == 1))


@compilable
def _stored(states: NDArray[np.uint64], number: int, none: Bits) -> State:
    pieces, low = load_like(states, 3 * number, none), load_like(states, 3 * number + 1, none)
    return pieces, low, load_like(states, 3 * number + 2, none)


@compilable
def _slot(state: State, states: NDArray[np.uint64], table: NDArray[np.int32], bits: int) -> int:
    """Where `state` is in a table of 2 ** `bits` slots, or else the free slot where it belongs."""
    pieces, low, high = state
    digest = stirred(stirred(stirred(0, pieces), low), high)
    slot = int64(digest >> np.uint64(WORD_BITS - bits))
    while table[slot]:
        other = _stored(states, int64(table[slot]), pieces)
        if not bool(pieces ^ other[0] | low ^ other[1] | high ^ other[2]):
            break
        slot = slot + 1 & (1 << bits) - 1
    return slot


@compiled
def search(
    cells: Cells,
    width: int,
    height: int,
    barred: int,
    max_moves: int,
    max_states: int,
    space: Workspace,
) -> tuple[int, int, int]:
    """The outcome, the length of the solution in `space.path`, and the positions visited.

    `cells` is an interior of `width` × `height`. The first move may not be `barred`.
    """
    words, states, links, table, path = space
    none = no_bits(words)
    maze, start = physics.unpack(cells, width, height, none)
    if not bool(start[1] | start[2]):
        return Outcome.SOLVED.value, 0, 1
    if is_dead_end(start):
        return Outcome.UNSOLVABLE.value, 0, 1

    pulls, bits = physics.four_pulls(maze, int64(0)), _FIRST_TABLE_BITS
    for slot in range(1 << bits):
        table[slot] = 0
    outcome = Outcome.UNSOLVABLE.value
    parent, found, moves, layer_end = 0, 1, 1, 1
    while parent < found:
        if parent == layer_end:
            moves, layer_end = moves + 1, found
        before = _stored(states, parent, none) if parent else start
        skipped = links[parent] & 3 if parent else barred
        after = physics.four_moves(physics.four_states(before), maze, pulls)
        for direction in range(4):
            if direction == skipped:
                continue
            state = physics.state_in(after, direction)
            if not bool(state[1] | state[2]):
                link = 4 * parent + direction
                for step in range(moves - 1, -1, -1):
                    path[step], link = link & 3, links[link >> 2]
                return Outcome.SOLVED.value, moves, found
            if outcome == Outcome.TOO_DEEP.value or is_dead_end(state):
                continue
            slot = _slot(state, states, table, bits)
            if table[slot]:
                continue
            if moves == max_moves:  # the last layer is the largest, and is never expanded
                outcome = Outcome.TOO_DEEP.value
                continue
            if found == min(max_states, len(links)):
                return Outcome.GAVE_UP.value, 0, found
            for plane in range(3):
                store(states, 3 * found + plane, state[plane])
            table[slot], links[found] = found, 4 * parent + direction
            found += 1
            if found << 2 > 1 << bits and 1 << bits < len(table):
                bits += 2 if 4 << bits <= len(table) else 1
                for slot in range(1 << bits):
                    table[slot] = 0
                for number in range(1, found):
                    table[_slot(_stored(states, number, none), states, table, bits)] = number
        parent += 1
    return outcome, 0, found


def run_searches(
    work: Callable[[T, Workspace], R | None], jobs: Sequence[T], area: int, max_states: int
) -> list[R]:
    """Each job's result, for interiors of up to `area`.

    Every job first gets a small workspace, so that memory allows every core one. `work` returns
    None if it outgrew that, and then starts again in a full one.
    """
    quick = _run_pass(work, jobs, area, min(_QUICK_STATES, max_states))
    outgrown = [job for job, result in zip(jobs, quick, strict=True) if result is None]
    again = iter(_run_pass(work, outgrown, area, max_states) if outgrown else [])
    return cast(list[R], [next(again) if result is None else result for result in quick])


def _run_pass(
    work: Callable[[T, Workspace], R], jobs: Sequence[T], area: int, max_states: int
) -> list[R]:
    """On as many cores as memory allows."""
    words, slots = _words_for(area), 1 << max(_FIRST_TABLE_BITS, (2 * max_states).bit_length())

    @cache
    def space_of(thread: int) -> Workspace:
        states = np.empty(3 * len(words) * max_states, np.uint64)
        links, table = np.empty(max_states, np.int32), np.empty(slots, np.int32)
        return Workspace(words, states, links, table, np.empty(MAX_MOVES, np.uint8))

    size = sum(array.nbytes for array in space_of(get_ident())[1:])
    threads = min(numba.config.NUMBA_NUM_THREADS, max(1, MEMORY_BUDGET // size))
    return shared_map(lambda job: work(job, space_of(get_ident())), jobs, threads)


@dataclass(frozen=True)
class Answer:
    """What a search found."""

    outcome: Outcome
    solution: str | None  # such as "RU"
    states: int  # positions visited

    @property
    def optimal(self) -> int | None:
        return None if self.solution is None else len(self.solution)


def solve(
    level: GravityLevel,
    *,
    max_moves: int = DEFAULT_MOVES,
    max_states: int = DEFAULT_STATES,
    any_first_move: bool = False,
) -> Answer:
    """Find a shortest solution. Unless `any_first_move`, its first move turns gravity.

    >>> solve(GravityLevel.parse("#####/#r.r#/#####")).solution
    'R'
    """
    return solve_all(
        [level], max_moves=max_moves, max_states=max_states, any_first_move=any_first_move
    )[0]


def solve_all(
    levels: Iterable[GravityLevel],
    *,
    max_moves: int = DEFAULT_MOVES,
    max_states: int = DEFAULT_STATES,
    any_first_move: bool = False,
) -> list[Answer]:
    """Solve each level as `solve` does, on all cores."""
    check_whole(max_moves, "max_moves", 1, MAX_MOVES)
    check_whole(max_states, "max_states", 1, MAX_STATES)

    def work(level: GravityLevel, space: Workspace) -> Answer | None:
        cells = np.frombuffer(bytearray(level.interior), np.uint8)
        barred = ANY_FIRST_MOVE if any_first_move else int(level.gravity)
        space = space._replace(words=_words_for(len(cells)))
        outcome, moves, states = search(
            cells, level.width - 2, level.height - 2, barred, max_moves, max_states, space
        )
        if outcome == Outcome.GAVE_UP and states < max_states:
            return None
        solution = space.letters(moves) if outcome == Outcome.SOLVED else None
        return Answer(Outcome(outcome), solution, states)

    levels = list(levels)
    area = max((len(level.interior) for level in levels), default=0)
    return run_searches(work, levels, area, max_states)
