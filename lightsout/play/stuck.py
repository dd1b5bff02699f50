"""When a player is plainly stuck on a board, and which lessons would help."""

from itertools import pairwise

from lightsout.play.attempt import Attempt, prospect
from lightsout.play.method import (
    being_mended,
    has_method,
    is_chase,
    mending_table,
    needs_mending,
)

_FEWEST_MOVES = 20
_TIMES_PAR = 3
_NEARLY_WON = 2  # moves from the goal
_PLAIN_TO_SEE = 4  # the highest par at which spotting the presses is quicker than the method


def is_stuck(attempt: Attempt, par: int, moves: int) -> bool:
    """`moves` counts those of earlier attempts at this sitting too."""
    if moves < max(_FEWEST_MOVES, _TIMES_PAR * par):
        return False
    return prospect(attempt.board).par > _NEARLY_WON and not _follows_method(attempt)


def _follows_method(attempt: Attempt) -> bool:
    """The method takes many moves. It has gone wrong only when a second chase leaves lights."""
    if not has_method(attempt.start.rules):
        return False
    presses = list(pairwise(attempt.trail[: attempt.cursor + 1]))
    failed_chases = sum(
        needs_mending(after) and is_chase(before, after) for before, after in presses
    )
    is_chasing = any(is_chase(*press) for press in presses[-1:])
    return failed_chases < 2 and (is_chasing or bool(being_mended(attempt)))


def helpful_lessons(attempt: Attempt, par: int) -> list[str]:
    """The lessons that bear on this attempt, the most fitting first."""
    rules = attempt.start.rules
    if not has_method(rules):
        return ["twice"] if rules.states == 2 and not rules.lit_only else []
    has_chased = any(map(needs_mending, attempt.trail[1:]))
    lessons = (
        (par <= _PLAIN_TO_SEE, "overlap" if rules.states == 2 else "three"),
        (not has_chased, "chase"),
        (bool(mending_table(rules)), "mend"),
        (rules.states == 3, "three"),
    )
    return [lesson for helps, lesson in lessons if helps]
