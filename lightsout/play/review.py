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

In lit-only play the order matters, so presses are judged where they stand. Those that bring the
goal nearer than it has been are `needed`. A run of others is `quiet` if it comes back to the board
from which it left, and a `detour` if not.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from operator import sub
from typing import Literal, TypeAlias

from lightsout import Board, InputError
from lightsout.linear import system
from lightsout.play.attempt import REDO, UNDO, Attempt
from lightsout.quiet import quiet_plans
from lightsout.solver import Solution, Unsolvable, shortest_plans, solve

Verdict: TypeAlias = Literal["needed", "cancelled", "quiet", "detour", "undone"]


@dataclass(frozen=True)
class JudgedPress:
    """One counted move. `group` has the indices of the presses that earn the verdict together."""

    cell: int
    board: Board  # after the press
    distance: int  # the par of that board
    distance_before: int  # after an undo, this is not the distance of the press before
    verdict: Verdict = "undone"
    group: tuple[int, ...] = ()
    better: int | None = None  # in a lit-only detour, a press to make in place of its first
    is_dead_end: bool = False  # if so, its distance is only a step up for the chart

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
    if start.rules.lit_only:
        return _in_order(start, presses, standing, slip)
    cancelled, left = _cancel(presses, standing, start.rules.states)
    needed, quiet, detour, shortcut = _sort(start, presses, left, slip)
    # A detour that is no longer than its shortcut led away from the goal only because of idle
    # presses around it. They are its waste, so they belong to it.
    if detour and len(detour) == len(shortcut) and not quiet:
        left = sorted(left + cancelled.pop())
        needed, quiet, detour, shortcut = _sort(start, presses, left, slip)
    if detour and len(detour) == len(shortcut):
        detour, quiet = detour + quiet, []

    for group in cancelled:
        _judge(presses, group, "cancelled")
    _judge(presses, needed, "needed")
    _judge(presses, quiet, "quiet")
    _judge(presses, detour, "detour")
    solution = (*(presses[index].cell for index in needed), *shortcut)
    return Review(start, tuple(presses), solution, shortcut, slip)


def _judge(
    presses: list[JudgedPress], group: list[int], verdict: Verdict, better: int | None = None
) -> None:
    together = tuple(sorted(group))
    for index in group:
        presses[index] = replace(presses[index], verdict=verdict, group=together, better=better)


def _in_order(
    start: Board, presses: list[JudgedPress], standing: list[int], slip: int | None
) -> Review:
    nearest, board, needed, astray = solve(start).clicks, start, [], list[int]()
    for index in standing:
        if presses[index].distance >= nearest:
            astray.append(index)
            continue
        if not astray or presses[astray[-1]].board == board:
            _judge(presses, astray, "quiet")
        else:
            _judge(presses, astray, "detour", better=solve(board).order[0])
        nearest, board, astray = presses[index].distance, presses[index].board, []
        needed.append(index)
    _judge(presses, needed, "needed")
    sound = [press.cell for press in presses[:slip]]
    shortcut = tuple(solve(start.after(*sound)).order)
    return Review(start, tuple(presses), (*sound, *shortcut), shortcut, slip)


def _retrace(attempt: Attempt) -> tuple[list[JudgedPress], list[int]]:
    """Each press, still to be judged, and the indices of those that stood at the end."""
    presses: list[JudgedPress] = []
    line: list[int] = []
    cursor = 0
    for move in attempt.moves:
        if move in (UNDO, REDO):
            cursor += 1 if move == REDO else -1
            continue
        last = presses[line[cursor - 1]] if cursor else None
        board = (last.board if last else attempt.start).after(move.cell)
        before, own = last.distance if last else solve(attempt.start).clicks, (len(presses),)
        try:
            press = JudgedPress(move.cell, board, solve(board).clicks, before, group=own)
        except Unsolvable:
            press = JudgedPress(move.cell, board, before + 1, before, group=own, is_dead_end=True)
        line[cursor:] = own
        cursor += 1
        presses.append(press)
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

    def plan_of(indices: Iterable[int]) -> bytes:
        counts = Counter(presses[index].cell for index in indices)
        return bytes(counts[cell] for cell in range(rules.cell_count))

    def take(counts: Iterable[int], indices: list[int]) -> list[int]:
        """For each cell, the earliest so many of `indices` that press it."""
        return [
            index
            for cell, count in enumerate(counts)
            for index in [n for n in indices if presses[n].cell == cell][:count]
        ]

    helpful = [index for index in left if presses[index].helps]
    early = [index for index in left if slip is None or index < slip]
    made = [plan_of(some) for some in (early, helpful, left)]
    shortest = reversed(shortest_plans(start))
    nearest = max(shortest, key=lambda plan: [sum(map(min, plan, some)) for some in made])
    needed = sorted(take(nearest, helpful))
    shortcut = Solution(start, tuple(map(sub, nearest, plan_of(needed)))).order
    rest = [index for index in left if index not in needed]
    telling = quiet_plans(system(rules)).shortest_within(plan_of(rest))
    quiet = take(map(sub, plan_of(rest), telling), rest)
    return needed, quiet, [n for n in rest if n not in quiet], tuple(shortcut)
