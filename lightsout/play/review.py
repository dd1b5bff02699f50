"""What each press of a winning attempt was good for, exactly and under any rules.

Presses commute, so the attempt is sorted as a heap, in this order:

1. `undone`: taken back, and not redone.
2. `cancelled`: as many presses of one cell as there are states. They change nothing.
3. `needed`: presses that each brought the goal nearer, and that belong to one shortest solution.
   That solution has all that are left of the presses before the first slip, and most of the others.
4. `quiet`: the largest set of those left that changes nothing. Every quiet pattern is tried.
5. `detour`: what remains. The presses which that solution has instead do the same, and are fewer.

So the verdicts, the distances and the first slip agree: the distance falls at every needed press,
and the first slip is never one.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import product
from math import prod
from typing import Literal, TypeAlias

import numpy as np

from lightsout.board import Board
from lightsout.errors import InputError
from lightsout.linear import Matrix, modulo, span, system
from lightsout.play.attempt import REDO, UNDO, Attempt
from lightsout.rules import Rules
from lightsout.solver import optimal_clicks, shortest_plans

Verdict: TypeAlias = Literal["needed", "cancelled", "quiet", "detour", "undone"]
VERDICTS: tuple[Verdict, ...] = ("needed", "cancelled", "quiet", "detour", "undone")

_PLANS_AT_ONCE = 2**12


@dataclass(frozen=True)
class JudgedPress:
    """One counted move. `group` has the indices of the presses that earn the verdict together."""

    cell: int
    board: Board  # after the press
    distance: int  # the par of that board
    distance_before: int  # after an undo, this is not the distance of the press before
    verdict: Verdict = "undone"
    group: tuple[int, ...] = ()

    @property
    def helps(self) -> bool:
        return self.distance < self.distance_before


@dataclass(frozen=True)
class Review:
    """`solution` is a shortest one: the needed presses as they were made, then the `shortcut`."""

    start: Board
    presses: tuple[JudgedPress, ...]
    solution: tuple[int, ...]
    shortcut: tuple[int, ...]  # does what the detour did
    first_slip: int | None  # the index of the press that cost the win in par

    @property
    def distances(self) -> list[int]:
        """The par at the start, and after each move."""
        return [len(self.solution), *(press.distance for press in self.presses)]

    def before_slip(self) -> Attempt:
        """A new attempt, with the presses made that came before the first slip."""
        cells = (press.cell for press in self.presses[: self.first_slip or 0])
        return replace(Attempt.pressed(self.start, cells), reviewed=True)


def review(attempt: Attempt) -> Review:
    """Judge every press of a won attempt.

    >>> run = review(Attempt.replay(Board.parse("010/111/010"), "p0.0p0.0p1.1"))
    >>> [press.verdict for press in run.presses], run.distances, run.first_slip
    (['cancelled', 'cancelled', 'needed'], [1, 2, 1, 0], 0)
    """
    if not attempt.is_won:
        raise InputError("only an attempt that was won can be reviewed")
    start = attempt.start
    presses, standing = _retrace(attempt)
    slip = _first_slip(presses)
    cancelled, left = _cancel(presses, standing, start.rules.states)
    needed, quiet, detour, shortcut = _sort(start, presses, left, slip)
    # A detour that is no longer than its shortcut led away from the goal only because of idle
    # presses around it. They are its waste, so they belong to it.
    if detour and len(detour) == len(shortcut) and not quiet:
        left = sorted(left + cancelled.pop())
        needed, quiet, detour, shortcut = _sort(start, presses, left, slip)
    if detour and len(detour) == len(shortcut):
        detour, quiet = detour + quiet, []

    groups: list[tuple[Verdict, list[int]]] = [("cancelled", group) for group in cancelled]
    groups += [("needed", needed), ("quiet", quiet), ("detour", detour)]
    for verdict, group in groups:
        together = tuple(sorted(group))
        for index in group:
            presses[index] = replace(presses[index], verdict=verdict, group=together)
    solution = (*(presses[index].cell for index in needed), *shortcut)
    return Review(start, tuple(presses), solution, shortcut, slip)


def _retrace(attempt: Attempt) -> tuple[list[JudgedPress], list[int]]:
    """Each press, still to be judged, and the indices of those that stood at the end."""
    boards, made = [attempt.start], []
    line: list[int] = []
    cursor = 0
    for move in attempt.moves:
        if move in (UNDO, REDO):
            cursor += 1 if move == REDO else -1
            continue
        before = line[cursor - 1] + 1 if cursor else 0
        line[cursor:] = [len(made)]
        cursor += 1
        made.append((move.cell, before))
        boards.append(boards[before].after(move.cell))
    cells = np.array([board.cells for board in boards], np.uint8)
    distances = optimal_clicks(cells, rules=attempt.start.rules).tolist()
    presses = [
        JudgedPress(cell, boards[n + 1], distances[n + 1], distances[before], group=(n,))
        for n, (cell, before) in enumerate(made)
    ]
    return presses, line


def _first_slip(presses: list[JudgedPress]) -> int | None:
    """The first press that did not help, or the good one before it, if that was taken back."""
    for index, press in enumerate(presses):
        if index and press.distance_before != presses[index - 1].distance:
            return index - 1
        if not press.helps:
            return index
    return None


def _cancel(
    presses: list[JudgedPress], standing: list[int], states: int
) -> tuple[list[list[int]], list[int]]:
    """The groups that cancel, in order, and the presses left: each cell's earliest helpful ones."""
    by_cell: dict[int, list[int]] = defaultdict(list)
    for index in sorted(standing, key=lambda index: not presses[index].helps):
        by_cell[presses[index].cell].append(index)
    groups, left = [], []
    for same in by_cell.values():
        count = len(same) % states
        left += same[:count]
        spare = sorted(same[count:])
        groups += [spare[at : at + states] for at in range(0, len(spare), states)]
    return sorted(groups), sorted(left)


def _sort(
    start: Board, presses: list[JudgedPress], left: list[int], slip: int | None
) -> tuple[list[int], list[int], list[int], tuple[int, ...]]:
    """The needed presses among those `left`, the quiet ones and the detour; then the shortcut."""
    rules = start.rules

    def plan_of(indices: Iterable[int]) -> Matrix:
        cells = np.array([presses[index].cell for index in indices], np.intp)
        return np.bincount(cells, minlength=rules.cell_count).astype(np.uint8)

    def take(counts: Matrix, indices: list[int]) -> list[int]:
        """For each cell, the earliest so many of `indices` that press it."""
        return [
            index
            for cell in np.flatnonzero(counts)
            for index in [n for n in indices if presses[n].cell == cell][: counts[cell]]
        ]

    helpful = [index for index in left if presses[index].helps]
    early = [index for index in left if slip is None or index < slip]
    shortest = shortest_plans(start)
    shared = [np.minimum(shortest, plan_of(some)).sum(axis=1) for some in (left, helpful, early)]
    nearest = shortest[np.lexsort(shared)[-1]]
    needed = sorted(take(nearest, helpful))
    shortcut = np.repeat(np.arange(rules.cell_count), nearest - plan_of(needed))
    rest = [index for index in left if index not in needed]
    quiet = take(_largest_quiet_part(rules, plan_of(rest)), rest)
    return needed, quiet, [n for n in rest if n not in quiet], tuple(shortcut.tolist())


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
