"""The fewest moves that solve a board, proved by searching the whole null space."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise
from math import isqrt, prod
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lightsout.board import Board, Rows
from lightsout.errors import InputError, SearchTooLarge
from lightsout.layout import Place
from lightsout.linear import Matrix, modulo, span, system
from lightsout.rules import Rules

# Floats let BLAS do the sums; they stay far below 2^24, so they are exact.
Floats: TypeAlias = NDArray[np.float32]

MAX_COMBINATIONS = 2**24
_SMALL_TABLE = 2**8  # null spaces up to this size are tabulated whole
_PART_TABLE = 2**12  # quiet plans tried at a time, where a plan need not be the shortest
_SMALL_GRID = 2**8  # cells up to which a matrix is kept in numpy's own integers, for speed
_BATCH_ENTRIES = 2**16  # a slice of a batch stays in the processor's cache


@dataclass(frozen=True)
class Solution:
    """A shortest plan. `counts` holds how often to press each cell, and `presses` that in rows."""

    board: Board
    counts: tuple[int, ...]

    @property
    def clicks(self) -> int:
        return sum(self.counts)

    @property
    def presses(self) -> Rows:
        return self.board.rules.layout.rows(self.counts)

    @property
    def order(self) -> list[int]:
        """The plan press by press, as cell indexes."""
        return [cell for cell, count in enumerate(self.counts) for _ in range(count)]

    @property
    def cells(self) -> list[Place]:
        """The plan press by press, as (row, column) pairs."""
        return [self.board.rules.layout.places[cell] for cell in self.order]

    def _repr_svg_(self) -> str:
        return self.board.picture(self.counts).svg()


class Unsolvable(InputError):
    """No plan solves the board. `weights` is the proof, and `pattern` has it in rows.

    Weigh each light by its entry in `weights`. No press changes that total, modulo the number of
    states, and this board's total is `remainder` more than its goal's.
    """

    def __init__(self, board: Board, weights: tuple[int, ...], remainder: int) -> None:
        self.board, self.weights, self.remainder = board, weights, remainder
        rules = board.rules
        self.pattern = rules.layout.rows(weights)
        quiet = f"the quiet pattern {rules.layout.text(weights)}"
        if rules.states == 2:
            fault, end = (
                ("differ from the goal", "match it") if rules.goal else ("are on", "be off")
            )
            super().__init__(
                f"an odd number of lights {fault} under {quiet}, and every press changes an even "
                f"number of them, so they can never all {end}"
            )
        else:
            wanted = int(np.dot(weights, board.goal.cells)) % rules.states
            super().__init__(
                f"weighted by {quiet}, the lights add up to {(wanted + remainder) % rules.states} "
                f"modulo {rules.states}; no press changes that total, and "
                f"{'the goal' if rules.goal else 'a dark board'} has {wanted}"
            )

    def __reduce__(self) -> tuple[type, tuple[Board, tuple[int, ...], int]]:
        return type(self), (self.board, self.weights, self.remainder)

    def _repr_svg_(self) -> str:
        return self.board.picture(self.weights).svg()


class _Search:
    """Prices every plan that clears a board: one such plan, plus each plan that changes nothing.

    A plan's cost is a sum over cells, so pricing many plans against many quiet plans is a matrix
    product. A large null space is split into an inner and an outer half, whose product then holds
    the cost of every combination without the combinations ever being written out.
    """

    def __init__(self, rules: Rules) -> None:
        self.rules, self.system = rules, system(rules)
        # The checks are scaled like the plan, so that one division serves both.
        rows = np.vstack([self.system.clearing, self.system.checks * self.system.scale])
        self.exact_transform = rows.astype(int) if rules.cell_count <= _SMALL_GRID else rows
        largest_sum = rules.cell_count * (rules.states - 1) * rules.states * self.system.scale
        self.sum_type: type[np.integer] = np.uint16 if largest_sum < 2**16 else np.uint32
        self.ones = np.ones(rules.cell_count, int)
        self.residues = (np.arange(3 * rules.states) % rules.states).astype(np.uint8)

    @cached_property
    def transform(self) -> Floats:
        return self.exact_transform.astype(np.float32)

    def parts(self, size: int) -> list[slice]:
        """The null space's rows in runs, each of which spans `size` plans at most."""
        orders, starts = self.system.orders, [0]
        for row in range(1, len(orders)):
            if prod(orders[starts[-1] : row + 1]) > size:
                starts.append(row)
        return [slice(*ends) for ends in pairwise([*starts, len(orders)])]

    def quiet_plans(self, rows: slice) -> Matrix:
        return span(self.system.null_space[rows], self.rules.states, self.system.orders[rows])

    @cached_property
    def halves(self) -> tuple[Matrix, Matrix]:
        count = self.system.quiet_count
        if count > MAX_COMBINATIONS:
            powers = sorted(Counter(self.system.orders).items())
            raise SearchTooLarge(
                "these rules give a solvable board "
                f"{' × '.join(f'{order}^{times}' for order, times in powers)} solutions, and the "
                f"search for the shortest is limited to 2^{MAX_COMBINATIONS.bit_length() - 1}"
            )
        split = self.parts(count if count <= _SMALL_TABLE else isqrt(count))[0].stop
        return self.quiet_plans(slice(split)), self.quiet_plans(slice(split, None))

    @cached_property
    def batch_size(self) -> int:
        """How many boards to price at a time."""
        inner, outer = self.halves
        return max(1, _BATCH_ENTRIES // (len(outer) * max(len(inner) // 4, self.rules.cell_count)))

    @cached_property
    def prices(self) -> tuple[Floats, list[Floats]]:
        """Each inner plan's own cost, and what a count of 1, 2, ... on a cell adds to it."""
        p, inner = self.rules.states, self.halves[0]
        base = inner.astype(np.float32)
        extras = [modulo(inner + presses, p) - base for presses in range(1, p)]
        return base.sum(axis=1, keepdims=True), extras

    def reduce(self, boards: NDArray[np.integer]) -> tuple[Matrix, Matrix]:
        """For boards in rows: a plan for each, and its checks' remainders, both in columns."""
        states, scale = self.rules.states, self.system.scale
        if goal := self.rules.goal:
            rest = np.array([-(wanted or 0) % states for wanted in goal], np.uint8)
            boards = modulo(boards.astype(np.uint8) + rest, states)
        sums = (self.transform @ boards.astype(np.float32).T).astype(self.sum_type)
        result = modulo(sums if scale == 1 else sums // scale, states)
        return result[: self.rules.cell_count], result[self.rules.cell_count :]

    def costs(self, plans: Matrix) -> Floats:
        """The cost of plan + inner + outer, indexed [inner, outer, plan]."""
        (base, extras), outer = self.prices, self.halves[1]
        if len(outer) > 1:
            shifted = modulo(plans[:, None, :] + outer.T[:, :, None], self.rules.states)
            plans = shifted.reshape(len(plans), -1)
        total: Floats = base + extras[0] @ (plans == 1).astype(np.float32)
        for presses, extra in enumerate(extras[1:], 2):
            total += extra @ (plans == presses).astype(np.float32)
        return total.reshape(len(base), len(outer), -1)

    def shortest(self, plan: Matrix) -> Matrix:
        """The cheapest plan with the same effect as `plan`."""
        if not self.system.orders:
            return plan
        inner, outer = self.halves
        if len(outer) > 1:
            plan = plan + outer[self.costs(plan[:, None]).min(axis=0).argmin()]
        # For one small board the time goes on calls, and these are numpy's quickest mod and sum.
        candidates = self.residues.take(inner + plan)
        best: Matrix = candidates[candidates.dot(self.ones).argmin()]
        return best

    def as_short(self, plans: Matrix) -> list[Matrix]:
        """For each plan, given in a column, all of the same effect and cost, in rows."""
        inner, outer = self.halves
        owners, outers, inners = np.nonzero((self.costs(plans) == plans.sum(axis=0)).T)
        found = self.residues.take(plans.T[owners] + inner[inners] + outer[outers])
        edges = np.searchsorted(owners, np.arange(plans.shape[1] + 1)).tolist()
        return [found[start:stop] for start, stop in pairwise(edges)]

    def short(self, plan: Matrix) -> Matrix:
        """A cheap plan with the same effect, from one part of the null space after another."""
        for rows in self.parts(_PART_TABLE):
            candidates = self.residues.take(self.quiet_plans(rows) + plan)
            plan = candidates[candidates.dot(self.ones).argmin()]
        return plan


_search = lru_cache(maxsize=16)(_Search)


def solve(board: Board, *, shortest: bool = True) -> Solution:
    """Find a plan with the fewest moves that turns every light off, or reaches the rules' goal.

    Raises Unsolvable, with a proof. Where the shortest plan is beyond the search it raises
    SearchTooLarge; `shortest=False` settles for a short one.

    >>> solve(Board.parse("010/111/010")).cells
    [(1, 1)]
    >>> solve(Board.dark(Rules(3, 3, goal=(1, 1, 1) + (None,) * 6))).cells
    [(0, 1)]
    """
    rules, excess = board.rules, board.excess
    if not any(excess):
        return Solution(board, excess)
    search = _search(rules)
    sums, scale = search.exact_transform.dot(np.fromiter(excess, int)), search.system.scale
    sums = (sums if scale == 1 else sums // scale) % rules.states
    plan, remainders = sums[: len(excess)], sums[len(excess) :]
    if any(remainders.tolist()):
        checks, failed = search.system.checks, np.flatnonzero(remainders)
        simplest = min(failed, key=lambda check: np.count_nonzero(checks[check]))
        raise Unsolvable(board, tuple(checks[simplest].tolist()), int(remainders[simplest]))
    improve = search.shortest if shortest else search.short
    return Solution(board, tuple(improve(plan.astype(np.uint8)).tolist()))


def shortest_plans(board: Board) -> Matrix:
    """Every plan that solves the board in the fewest moves, a row each."""
    plan = np.array(solve(board).counts, np.uint8).reshape(-1, 1)
    return plan.T if board.is_solved else _search(board.rules).as_short(plan)[0]


def shortest_plans_of(rules: Rules, excess: NDArray[np.uint8]) -> list[Matrix]:
    """`shortest_plans` for many solvable boards, in rows of `Board.excess`."""
    search, found = _search(rules), []
    inner, outer = search.halves
    boards = modulo(excess + np.array(Board.dark(rules).goal.cells, np.uint8), rules.states)
    for start in range(0, len(boards), search.batch_size):
        plans = search.reduce(boards[start : start + search.batch_size])[0]
        cheapest = search.costs(plans).T.reshape(plans.shape[1], -1).argmin(axis=1)
        outers, inners = np.divmod(cheapest, len(inner))
        found += search.as_short(search.residues.take(plans + (inner[inners] + outer[outers]).T))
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
        plans, remainders = search.reduce(batch)
        fewest = search.costs(plans).min(axis=(0, 1))
        clicks[start : start + step] = np.where(remainders.any(axis=0), -1, fewest)
    return clicks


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
    if (width, height) != (rules.width, rules.height):
        raise InputError(f"the boards are {width}×{height}, the rules {rules.layout.title}")
    return array.reshape(count, rules.cell_count), rules


def quiet_patterns(rules: Rules) -> list[Rows]:
    """List plans whose sums give every plan that changes nothing: a basis, for prime states."""
    return [rules.layout.rows(plan.tolist()) for plan in system(rules).null_space]
