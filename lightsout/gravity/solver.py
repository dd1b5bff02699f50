"""Breadth-first search for the fewest moves.

The visited set holds whole positions, and a hash only says where to start looking, so a collision
costs a step and cannot change an answer. Gravity is no part of a position: after a move all is at
rest, so repeating the move changes nothing. Only the start, which may be neither settled nor
matched, differs, and so it stays out of the set.
"""

import threading
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple, Self, TypeVar

import numba
import numpy as np
from numpy.typing import NDArray

from lightsout.compiling import compilable, compiled, int64
from lightsout.errors import InputError
from lightsout.gravity.bits import WORD_BITS, Bits, count_bits, load, mix, no_bits, store
from lightsout.gravity.level import MAX_SIDE, Direction, GravityLevel
from lightsout.gravity.physics import State, four_moves, four_pulls, four_states, state_in, unpack

MAX_MOVES = 64
MAX_STATES = 10_000_000
ANY_FIRST_MOVE = -1

_WIDE = -(-((MAX_SIDE - 2) ** 2) // WORD_BITS)
_FIRST_TABLE_BITS = 10  # the table grows with the search, so that a small one stays in the cache

Job = TypeVar("Job")
Result = TypeVar("Result")

MEMORY_BUDGET = 600 * 2**20  # for all workspaces together
_QUICK_STATES = 100_000  # enough for nearly every search
DEFAULT_MOVES = 15
DEFAULT_STATES = 2_000_000

_LETTERS = [direction.letter for direction in Direction]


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

    @classmethod
    def holding(cls, states: int, cells: int) -> Self:
        """Room for `states` positions of an interior of up to `cells`."""
        words = words_for(cells)
        return cls(
            (0,) * words,
            np.empty(3 * words * states, np.uint64),
            np.empty(states, np.int32),
            np.empty(1 << max(_FIRST_TABLE_BITS, (2 * states).bit_length()), np.int32),
            np.empty(MAX_MOVES, np.uint8),
        )

    @property
    def nbytes(self) -> int:
        return self.states.nbytes + self.links.nbytes + self.table.nbytes


def words_for(cells: int) -> int:
    return 1 if cells <= WORD_BITS else _WIDE


@compilable
def is_dead_end(state: State) -> bool:
    """Whether some colour is down to one gem, which nothing can match."""
    _, low, high = state
    counts = count_bits(low & ~high), count_bits(high & ~low), count_bits(low & high)
    return bool((counts[0] == 1) | (counts[1] == 1) | (counts[2] == 1))


@compilable
def _stored(states: NDArray[np.uint64], number: int, none: Bits) -> State:
    at = 3 * number
    return load(states, at, none), load(states, at + 1, none), load(states, at + 2, none)


@compilable
def _slot(state: State, states: NDArray[np.uint64], table: NDArray[np.int32], bits: int) -> int:
    """Where `state` is in a table of 2 ** `bits` slots, or else the free slot where it belongs."""
    pieces, low, high = state
    slot = int64(mix(mix(mix(0, pieces), low), high) >> np.uint64(WORD_BITS - bits))
    while table[slot]:
        other = _stored(states, int64(table[slot]), pieces)
        if not bool(pieces ^ other[0] | low ^ other[1] | high ^ other[2]):
            break
        slot = slot + 1 & (1 << bits) - 1
    return slot


@compiled
def search(
    cells: NDArray[np.uint8],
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
    maze, start = unpack(cells, width, height, none)
    if not bool(start[1] | start[2]):
        return Outcome.SOLVED.value, 0, 1
    if is_dead_end(start):
        return Outcome.UNSOLVABLE.value, 0, 1

    pulls, bits = four_pulls(maze, int64(0)), _FIRST_TABLE_BITS
    for slot in range(1 << bits):
        table[slot] = 0
    outcome = Outcome.UNSOLVABLE.value
    parent, found, moves, layer_end = 0, 1, 1, 1
    while parent < found:
        if parent == layer_end:
            moves, layer_end = moves + 1, found
        before = _stored(states, parent, none) if parent else start
        skipped = links[parent] & 3 if parent else barred
        after = four_moves(four_states(before), maze, pulls)
        for direction in range(4):
            if direction == skipped:
                continue
            state = state_in(after, direction)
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
    work: Callable[[Job, Workspace], Result | None],
    jobs: Sequence[Job],
    cells: int,
    max_states: int,
) -> list[Result]:
    """The result of each job, on interiors of up to `cells`.

    Every job first gets a small workspace. `work` returns None if it outgrew one that holds fewer
    than `max_states`, and then starts again in a full one, on as many cores as memory allows.
    """
    results: dict[int, Result] = {}
    for states in (min(_QUICK_STATES, max_states), max_states):
        if waiting := {n: job for n, job in enumerate(jobs) if n not in results}:
            results |= _run_pass(work, waiting, cells, states)
    return [results[number] for number in range(len(jobs))]


def _run_pass(
    work: Callable[[Job, Workspace], Result | None], jobs: dict[int, Job], cells: int, states: int
) -> dict[int, Result]:
    results: dict[int, Result] = {}
    queue, interrupted = iter(list(jobs.items())), threading.Event()

    def drain(space: Workspace) -> None:
        for number, job in queue:
            if interrupted.is_set():
                return
            if (result := work(job, space)) is not None:
                results[number] = result

    own = Workspace.holding(states, cells)
    others = min(numba.config.NUMBA_NUM_THREADS, len(jobs), MEMORY_BUDGET // own.nbytes) - 1
    with ThreadPoolExecutor(max(others, 1)) as pool:
        try:
            running = [pool.submit(drain, Workspace.holding(states, cells)) for _ in range(others)]
            drain(own)
            for thread in running:
                thread.result()
        finally:
            interrupted.set()
    return results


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
    (answer,) = solve_all(
        [level], max_moves=max_moves, max_states=max_states, any_first_move=any_first_move
    )
    return answer


def solve_all(
    levels: Iterable[GravityLevel],
    *,
    max_moves: int = DEFAULT_MOVES,
    max_states: int = DEFAULT_STATES,
    any_first_move: bool = False,
) -> list[Answer]:
    """Solve each level as `solve` does, on all cores."""
    limits = (("max_moves", max_moves, MAX_MOVES), ("max_states", max_states, MAX_STATES))
    for name, value, most in limits:
        if not 1 <= value <= most:
            raise InputError(f"{name} must be from 1 to {most:,}, not {value:,}")

    def work(level: GravityLevel, space: Workspace) -> Answer | None:
        cells = np.frombuffer(bytearray(level.interior), np.uint8)
        barred = ANY_FIRST_MOVE if any_first_move else int(level.gravity)
        outcome, moves, states = search(
            cells, level.width - 2, level.height - 2, barred, max_moves, max_states, space
        )
        if outcome == Outcome.GAVE_UP and states < max_states:
            return None
        solution = letters(space, moves) if outcome == Outcome.SOLVED else None
        return Answer(Outcome(outcome), solution, states)

    by_width: dict[int, dict[int, GravityLevel]] = {}
    for number, level in enumerate(levels):
        by_width.setdefault(words_for(_area(level)), {})[number] = level
    answers: dict[int, Answer] = {}
    for group in by_width.values():
        jobs = list(group.values())
        found = run_searches(work, jobs, max(map(_area, jobs)), max_states)
        answers.update(zip(group, found, strict=True))
    return [answers[number] for number in range(len(answers))]


def letters(space: Workspace, moves: int) -> str:
    """The solution that the last search left in `space`."""
    return "".join(_LETTERS[move] for move in space.path[:moves].tolist())


def _area(level: GravityLevel) -> int:
    return (level.width - 2) * (level.height - 2)
