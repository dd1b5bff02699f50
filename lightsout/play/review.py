"""What each press of a winning attempt was good for, exactly and under any rules.

Presses commute, so the attempt is sorted as a heap, in this order:

1. `undone`: taken back, and not redone.
2. `cancelled`: as many presses of one cell as there are states. They change nothing.
3. `quiet`: the largest set of those left that changes nothing. Every quiet pattern is tried.
4. `needed`: what the rest shares with the shortest solution that is most like it.
5. `detour`: what remains. The presses which that solution has instead do the same, and are fewer.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import reduce
from itertools import product
from math import prod
from typing import Literal, TypeAlias

import numpy as np

from lightsout.board import Board
from lightsout.errors import InputError
from lightsout.linear import Matrix, modulo, span, system
from lightsout.play.attempt import REDO, UNDO, Attempt, Move, read_moves
from lightsout.rules import Cell, Rules
from lightsout.solver import optimal_clicks, shortest_plans

Verdict: TypeAlias = Literal["needed", "cancelled", "quiet", "detour", "undone"]
VERDICTS: tuple[Verdict, ...] = ("needed", "cancelled", "quiet", "detour", "undone")

_PLANS_AT_ONCE = 2**12


@dataclass(frozen=True)
class Step:
    """One counted move. `group` has the indices of the steps that earn the verdict together."""

    cell: Cell
    board: Board  # after the press
    distance: int  # the par of that board
    verdict: Verdict
    group: tuple[int, ...]


@dataclass(frozen=True)
class Review:
    """`solution` is a shortest one: the needed presses as they were made, then the `shortcut`."""

    start: Board
    steps: tuple[Step, ...]
    solution: tuple[Cell, ...]
    shortcut: tuple[Cell, ...]  # does what the detour did

    @property
    def distances(self) -> list[int]:
        """The par at the start, and after each move."""
        return [len(self.solution), *(step.distance for step in self.steps)]

    @property
    def first_slip(self) -> int | None:
        """The index of the first step after which the board could no longer be won in par."""
        par = len(self.solution)
        return next((n for n, step in enumerate(self.steps) if n + 1 + step.distance > par), None)

    def before_slip(self) -> Attempt:
        """A new attempt, with the presses made that came before the first slip."""
        presses = (Move("press", step.cell) for step in self.steps[: self.first_slip or 0])
        return reduce(Attempt.push, presses, replace(Attempt.begin(self.start), reviewed=True))


def review(attempt: Attempt) -> Review:
    """Judge every press of a won attempt.

    >>> run = review(Attempt.replay(Board.parse("010/111/010"), "p0.0p0.0p1.1"))
    >>> [step.verdict for step in run.steps], run.distances, run.first_slip
    (['cancelled', 'cancelled', 'needed'], [1, 2, 1, 0], 0)
    """
    if not attempt.is_won:
        raise InputError("only an attempt that was won can be reviewed")
    start, rules = attempt.start, attempt.start.rules
    cells, boards, standing = _retrace(attempt)
    judged: dict[int, tuple[Verdict, tuple[int, ...]]] = {}

    def judge(verdict: Verdict, indices: list[int]) -> None:
        judged.update(dict.fromkeys(indices, (verdict, tuple(sorted(indices)))))

    left: dict[int, list[int]] = defaultdict(list)  # by cell number, the steps not yet judged
    for index in standing:
        same = left[cells[index][0] * rules.width + cells[index][1]]
        same.append(index)
        if len(same) == rules.states:
            judge("cancelled", same)
            same.clear()

    def take_latest(counts: Matrix) -> list[int]:
        return [left[n].pop() for n, count in enumerate(counts.tolist()) for _ in range(count)]

    plan = np.array([len(left[number]) for number in range(rules.cell_count)], np.uint8)
    quiet = _largest_quiet_part(rules, plan)
    judge("quiet", take_latest(quiet))
    plan -= quiet
    shortest = shortest_plans(start)
    nearest = shortest[np.minimum(shortest, plan).sum(axis=1).argmax()]
    shared = np.minimum(nearest, plan)
    judge("detour", take_latest(plan - shared))
    needed = sorted(take_latest(shared))
    judge("needed", needed)

    missed = enumerate((nearest - shared).tolist())
    shortcut = tuple(divmod(n, rules.width) for n, count in missed for _ in range(count))
    grids = np.array([board.cells for board in boards], np.uint8)
    distances = optimal_clicks(grids.reshape(-1, rules.height, rules.width), rules=rules).tolist()
    steps = tuple(
        Step(cell, boards[n], distances[n], *judged.get(n, ("undone", (n,))))
        for n, cell in enumerate(cells)
    )
    return Review(start, steps, (*(cells[n] for n in needed), *shortcut), shortcut)


def _retrace(attempt: Attempt) -> tuple[list[Cell], list[Board], list[int]]:
    """Each press, the board after it, and the indices of those that stood at the end."""
    cells: list[Cell] = []
    boards: list[Board] = []
    line: list[int] = []
    cursor = 0
    for move in read_moves(attempt.log):
        if move in (UNDO, REDO):
            cursor += 1 if move == REDO else -1
            continue
        before = boards[line[cursor - 1]] if cursor else attempt.start
        line[cursor:] = [len(cells)]
        cursor += 1
        cells.append(move.cell)
        boards.append(before.press(*move.cell))
    return cells, boards, line


def _largest_quiet_part(rules: Rules, plan: Matrix) -> Matrix:
    """The longest plan that changes nothing, and presses no cell more often than `plan` does."""
    largest = np.zeros_like(plan)
    for patterns in _quiet_plans(rules):
        fitting = np.vstack([largest, patterns[(patterns <= plan).all(axis=1)]])
        largest = fitting[fitting.sum(axis=1).argmax()]
    return largest


def _quiet_plans(rules: Rules) -> Iterator[Matrix]:
    """Every plan that changes nothing, in batches, since there may be millions."""
    basis, orders = system(rules).null_space, system(rules).orders
    split = max(n for n in range(len(orders) + 1) if prod(orders[:n]) <= _PLANS_AT_ONCE)
    batch = span(basis[:split], rules.states, orders[:split])
    for multiples in product(*map(range, orders[split:])):
        shift = modulo(np.array(multiples, int) @ basis[split:], rules.states)
        yield modulo(batch + shift, rules.states)
