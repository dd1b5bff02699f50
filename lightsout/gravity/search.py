"""Breadth-first search for the fewest moves.

The visited set holds whole positions, and a hash only says where to start looking, so a collision
costs a step and cannot change an answer. Gravity is no part of a position: after a move all is at
rest, so repeating the move changes nothing. Only the start, which may be neither settled nor
matched, differs, and so it stays out of the set.
"""

from enum import IntEnum
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from lightsout.compiling import compilable, compiled, int64
from lightsout.gravity.bits import WORD_BITS, Bits, count_bits, load, mix, no_bits, store
from lightsout.gravity.lanes import four_moves, four_pulls, four_states, state_in
from lightsout.gravity.level import MAX_SIDE
from lightsout.gravity.physics import State, unpack

MAX_MOVES = 64
MAX_STATES = 10_000_000
ANY_FIRST_MOVE = -1

_WIDE = -(-((MAX_SIDE - 2) ** 2) // WORD_BITS)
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
