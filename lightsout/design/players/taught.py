"""The simulated player who has taken the lessons: chase, mend if lights are left, and chase again.

It follows the game's own method wherever the game teaches one. Under other rules it does the like.
A light's *chaser* is a button that changes it and no earlier light, so one pass in reading order
puts right every light that has one. Once the other buttons' presses are chosen, that pass is
forced, so pressing them as any solution does is a mend.
"""

from functools import lru_cache
from typing import NamedTuple

from lightsout import Board, Rules, solve
from lightsout.play import method
from lightsout.scoring import DEFAULT_THRESHOLDS, MAX_STARS, Thresholds, stars


class TaughtRun(NamedTuple):
    moves: int
    chases: int  # 1 where chasing alone wins, else 2


@lru_cache(maxsize=256)
def chasers(rules: Rules) -> dict[int, int]:
    """Each light's chaser, in reading order. Rules that cannot be chased have none.

    Those are rules under which a press may be forbidden, or where most lights have no chaser.
    """
    rows, found = [row for row, _ in rules.layout.places], dict[int, list[int]]()
    for button in rules.buttons:
        if rules.effects[button] and Board.dark(rules).can_press(button):
            found.setdefault(min(rules.effects[button]), []).append(button)
    if 2 * len(found) < len(rules.lights):
        return {}
    # People press below a light where they can.
    return {
        light: next((b for b in found[light] if rows[b] > rows[light]), found[light][-1])
        for light in sorted(found)
    }


def chased(board: Board) -> tuple[Board, int]:
    """The board after one chase, and the presses that it took."""
    rules, excess, presses = board.rules, list(board.excess), list[int]()
    for light, button in chasers(rules).items():
        if count := -excess[light] % rules.states:
            presses += [button] * count
            for cell in rules.effects[button]:
                excess[cell] += count
    return board.after(*presses), len(presses)


@lru_cache(maxsize=8192)
def taught_run(board: Board) -> TaughtRun | None:
    """How the taught player wins a solvable board; None if its rules cannot be chased.

    >>> taught_run(Board.parse("010/111/010")), taught_run(Board.parse("111/010/000"))
    (TaughtRun(moves=1, chases=1), TaughtRun(moves=7, chases=2))
    """
    rules = board.rules
    if not (forced := set(chasers(rules).values())):
        return None
    left, first = chased(board)
    if left.is_solved:
        return TaughtRun(first, 1)
    counts = method.mending_presses(left) if method.has_method(rules) else solve(left).counts
    # The lessons teach that a full round of presses on one cell changes nothing.
    mend = [
        n for n, count in enumerate(counts) if n not in forced for _ in range(count % rules.states)
    ]
    return TaughtRun(first + len(mend) + chased(left.after(*mend))[1], 2)


def falls_to_one_chase(board: Board, thresholds: Thresholds = DEFAULT_THRESHOLDS) -> bool:
    """Whether a single chase, with no thought at all, earns three stars."""
    run = taught_run(board)
    if not run or run.chases > 1:
        return False
    return stars(run.moves, solve(board).clicks, thresholds=thresholds) == MAX_STARS
