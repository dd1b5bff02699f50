"""Many boards at a time, and very large searches, with numpy. No player's Python imports this."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import pairwise
from math import isqrt
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lightsout.errors import InputError, SearchTooLarge
from lightsout.linear import Vector, system
from lightsout.lit_only import shortest_sequence
from lightsout.quiet import check_searchable, parts
from lightsout.rules import Rules

Matrix: TypeAlias = NDArray[np.uint8]
# Floats let BLAS do the sums; they stay far below 2^24, so they are exact.
_Sums: TypeAlias = NDArray[np.float32]

MAX_TABLE_CELLS = 25
_BOARDS_A_SEARCH = 2**14  # entries of the lit-only table that take as long as one search
_SMALL_TABLE = 2**8  # null spaces up to this size are tabulated whole
_BATCH_ENTRIES = 2**16  # a slice of a batch stays in the processor's cache


def matrix_of(rows: Sequence[Vector], width: int) -> Matrix:
    return np.frombuffer(b"".join(rows), np.uint8).reshape(len(rows), width).copy()


def press_matrix(rules: Rules) -> Matrix:
    """Build the matrix A, whose column j marks the lights that pressing cell j changes."""
    matrix = np.zeros((rules.cell_count, rules.cell_count), np.uint8)
    for pressed, changed in enumerate(rules.effects):
        matrix[list(changed), pressed] = 1
    return matrix


def span(basis: Matrix, n: int, orders: Sequence[int] = ()) -> Matrix:
    """Every sum of multiples of the rows, zero first. Each row has n multiples, or its order."""
    combinations = np.zeros((1, basis.shape[1]), np.uint8)
    for vector, order in zip(basis, orders or [n] * len(basis), strict=True):
        combinations = np.vstack([modulo(combinations + k * vector, n) for k in range(order)])
    return combinations


def modulo(values: NDArray[np.integer], n: int) -> Matrix:
    """`values % n`, several times faster: numpy vectorises division by a scalar, but not `%`."""
    return np.asarray(values - values // n * n, np.uint8)


class _Search:
    """Prices every plan that clears a board: one such plan, plus each plan that changes nothing.

    A plan's cost is a sum over cells, so pricing many plans against many quiet plans is a matrix
    product. A large null space is split into an inner and an outer half, whose product then holds
    the cost of every combination without the combinations ever being written out.
    """

    def __init__(self, rules: Rules) -> None:
        self.rules, self.system = rules, system(rules)
        largest_sum = rules.cell_count * (rules.states - 1) ** 2
        self.sum_type: type[np.integer] = np.uint16 if largest_sum < 2**16 else np.uint32

    @cached_property
    def transform(self) -> _Sums:
        return matrix_of(self.system.transform, self.rules.cell_count).astype(np.float32)

    @cached_property
    def halves(self) -> tuple[Matrix, Matrix]:
        check_searchable(self.system)
        count, orders = self.system.quiet_count, self.system.orders
        basis = matrix_of(self.system.null_space, self.rules.cell_count)
        split = parts(self.system, count if count <= _SMALL_TABLE else isqrt(count))[0].stop
        halves = slice(split), slice(split, None)
        inner, outer = (span(basis[rows], self.rules.states, orders[rows]) for rows in halves)
        return inner, outer

    @cached_property
    def batch_size(self) -> int:
        """How many boards to price at a time."""
        inner, outer = self.halves
        return max(1, _BATCH_ENTRIES // (len(outer) * max(len(inner) // 4, self.rules.cell_count)))

    @cached_property
    def prices(self) -> tuple[_Sums, list[_Sums]]:
        """Each inner plan's own cost, and what a count of 1, 2, ... on a cell adds to it."""
        p, inner = self.rules.states, self.halves[0]
        base = inner.astype(np.float32)
        extras = [modulo(inner + presses, p) - base for presses in range(1, p)]
        return base.sum(axis=1, keepdims=True), extras

    def reduce(self, excess: NDArray[np.integer]) -> tuple[Matrix, Matrix]:
        """For rows of `Board.excess`: each one's plan and its checks' remainders, in columns."""
        states, count, divisors = self.rules.states, self.rules.cell_count, self.system.divisors
        sums = (self.transform @ excess.astype(np.float32).T).astype(self.sum_type)
        plans, left, checks = np.split(modulo(sums, states), [count, count + len(divisors)])
        if divisors:
            times = modulo(states - left, states) // np.array(divisors)[:, None]
            plans = modulo(plans + matrix_of(self.system.divisor_plans, count).T @ times, states)
        return plans, checks

    def costs(self, plans: Matrix) -> _Sums:
        """The cost of plan + inner + outer, indexed [inner, outer, plan]."""
        (base, extras), outer = self.prices, self.halves[1]
        if len(outer) > 1:
            shifted = modulo(plans[:, None, :] + outer.T[:, :, None], self.rules.states)
            plans = shifted.reshape(len(plans), -1)
        total: _Sums = base + extras[0] @ (plans == 1).astype(np.float32)
        for presses, extra in enumerate(extras[1:], 2):
            total += extra @ (plans == presses).astype(np.float32)
        return total.reshape(len(base), len(outer), -1)

    def shortest(self, plans: Matrix) -> Matrix:
        """For each plan, given in a column, the cheapest with the same effect, in a column."""
        inner, outer = self.halves
        cheapest = self.costs(plans).T.reshape(plans.shape[1], -1).argmin(axis=1)
        outers, inners = np.divmod(cheapest, len(inner))
        return modulo(plans + (inner[inners] + outer[outers]).T, self.rules.states)

    def as_short(self, plans: Matrix) -> list[Matrix]:
        """For each plan, given in a column, all of the same effect and cost, in rows."""
        inner, outer = self.halves
        owners, outers, inners = np.nonzero((self.costs(plans) == plans.sum(axis=0)).T)
        found = modulo(plans.T[owners] + inner[inners] + outer[outers], self.rules.states)
        edges = np.searchsorted(owners, np.arange(plans.shape[1] + 1)).tolist()
        return [found[start:stop] for start, stop in pairwise(edges)]


_search = lru_cache(maxsize=16)(_Search)


def shortest(rules: Rules, plan: Vector) -> Vector:
    """As `QuietPlans.shortest`, where a large board has millions of plans."""
    return _search(rules).shortest(matrix_of([plan], len(plan)).T).tobytes()


def shortest_plans_of(rules: Rules, excess: NDArray[np.uint8]) -> list[Matrix]:
    """`shortest_plans` for many solvable boards, in rows of `Board.excess`."""
    search, found = _search(rules), []
    for start in range(0, len(excess), search.batch_size):
        plans = search.reduce(excess[start : start + search.batch_size])[0]
        found += search.as_short(search.shortest(plans))
    return found


def optimal_clicks(
    cells: ArrayLike, states: int = 2, *, rules: Rules | None = None
) -> NDArray[np.int64]:
    """Find the par of each board of an (n, height, width) array; -1 where it is unsolvable.

    `rules`, where given, settle the number of states and the goal, and then each board may also
    be flat, in an array of (n, cell count).

    >>> optimal_clicks([[[1] * 5] * 5]).tolist()
    [15]
    """
    boards, rules = _checked(cells, states, rules)
    search = _search(rules)
    step, clicks = search.batch_size, np.empty(len(boards), np.int64)
    for start in range(0, len(boards), step):
        batch = boards[start : start + step]
        # Read as unsigned, a negative cell is a huge one, so one pass finds both faults.
        if batch.view(batch.dtype.str.replace("i", "u")).max() >= rules.states:
            index = start + int(((batch < 0) | (batch >= rules.states)).any(axis=1).argmax())
            raise InputError(f"board {index} has a cell outside 0 to {rules.states - 1}")
        if rules.goal:
            rest = np.array([-(wanted or 0) % rules.states for wanted in rules.goal], np.uint8)
            batch = modulo(batch.astype(np.uint8) + rest, rules.states)
        if rules.lit_only:
            pars = _lit_only_pars(rules, batch, len(boards))
        else:
            plans, remainders = search.reduce(batch)
            pars = np.where(remainders.any(axis=0), -1, search.costs(plans).min(axis=(0, 1)))
        clicks[start : start + step] = pars
    return clicks


@lru_cache(maxsize=2)
def lit_only_table(rules: Rules) -> NDArray[np.int8]:
    """The par of every board, whose number has a bit for each light; -1 where it has none.

    The search runs backward from the dark board, so it presses lights that are off.
    """
    if rules.cell_count > MAX_TABLE_CELLS:
        raise SearchTooLarge(f"every lit-only board is searched on up to {MAX_TABLE_CELLS} cells")
    pars = np.full(2**rules.cell_count, -1, np.int8)
    pars[0], reached, par = 0, np.zeros(1, np.intp), 0
    while len(reached):
        par += 1
        for cell in rules.buttons:
            before = reached[reached >> cell & 1 == 0] ^ sum(1 << n for n in rules.effects[cell])
            pars[before[pars[before] < 0]] = par
        reached = np.flatnonzero(pars == par)
    return pars


def _lit_only_pars(rules: Rules, boards: NDArray[np.integer], total: int) -> ArrayLike:
    """From the table, if that is quicker than `total` searches."""
    if rules.cell_count <= MAX_TABLE_CELLS and 2**rules.cell_count <= total * _BOARDS_A_SEARCH:
        return lit_only_table(rules)[boards @ (1 << np.arange(rules.cell_count))]
    found = (shortest_sequence(rules, bytes(board)) for board in boards.tolist())
    return [-1 if sequence is None else len(sequence) for sequence in found]


def _checked(
    cells: ArrayLike, states: int, rules: Rules | None
) -> tuple[NDArray[np.integer], Rules]:
    wanted = "cells must be an integer array of shape (n, height, width)"
    try:
        array = np.asarray(cells)
    except ValueError:
        raise InputError(f"{wanted}, but its rows differ in length") from None
    if rules and array.shape[1:] == (rules.cell_count,) and array.dtype.kind in "biu":
        return array, rules
    if array.ndim != 3 or array.dtype.kind not in "biu":
        raise InputError(f"{wanted}, not {array.dtype} of shape {array.shape}")
    count, height, width = array.shape
    rules = rules or Rules(width, height, states)
    if not rules.is_grid or (width, height) != (rules.width, rules.height):
        raise InputError(f"the boards are {width}×{height}, the rules {rules.layout.title}")
    return array.reshape(count, rules.cell_count), rules
