"""Finds a run that earns three stars with no power-up, at a pace that a person can keep."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import product

from lightsout.campaign import CampaignLevel, Move, Press, Refused, Run, Tick
from lightsout.campaign.plans import MAX_DEPTH, algebraic_plan, best_finish, follow
from lightsout.design.campaign.search import Search
from lightsout.errors import InputError

SECONDS_A_MOVE = 2  # for a press or a hold

_WIDTHS = (200, 3000)
_FLAIRS = (0, 1.5, 5)


def find_run(level: CampaignLevel) -> tuple[Move, ...]:
    """Find a three-star run, or raise InputError, saying how near it came. One may still exist."""
    wins = []
    for run in _survivals(level) if level.sparks else map(_paced, _finishes(level)):
        if run.stars == 3:
            return run.moves
        wins += [run] * run.won
    if not wins:
        raise InputError(f"level {level.id}: no way to win was found")
    best = max(wins, key=lambda run: (run.stars, run.position.score))
    at = best.position
    raise InputError(
        f"level {level.id}: the best run found earns {best.stars} of 3 stars, with "
        f"{at.moves_used} moves, {at.score:,} points and a ×{at.best_combo} combo"
    )


def after_thought(run: Run, seconds: int) -> Run:
    """Thinking takes time only on a level that has a clock."""
    return run.play(Tick(seconds)) if run.level.seconds_allowed and not run.is_over else run


def _finishes(level: CampaignLevel) -> Iterator[Run]:
    """Runs of many styles, those that are quick to find first."""
    start = Run.start(level)
    choices: list[set[int]] = [set()]
    if not level.has_tray:
        yield follow(start, plan := algebraic_plan(start))
        if level.picture:
            yield follow(start, algebraic_plan(start, via_dark=True))
        choices.insert(0, {number for _, number in plan})
    depth = min(level.moves_allowed or MAX_DEPTH, MAX_DEPTH)
    holding = (False, True) if level.has_hold else (False,)
    for width, only, flair, holds in product(_WIDTHS, choices, _FLAIRS, holding):
        search = Search(level, holds=holds, flair=flair, only=only)
        for plan, wins in search.plans(start.position, depth, width):
            if wins:
                yield follow(start, plan)


def _paced(untimed: Run) -> Run:
    run = Run.start(untimed.level)
    with suppress(Refused):  # the clock ran out
        for move in untimed.moves:
            run = after_thought(run, SECONDS_A_MOVE).play(move)
    return run


def _survivals(level: CampaignLevel) -> Iterator[Run]:
    """Players who wait until a press puts out at least so many lights, for each such number."""
    for patience in range(7):
        run = Run.start(level)
        while not (run := run.play(Tick(SECONDS_A_MOVE))).is_over:
            if end := best_finish(run):
                run = _relieved(run, end, patience)
            if run.is_over:
                break
        yield run


def _relieved(run: Run, end: Run, patience: int) -> Run:
    move = end.moves[len(run.moves)]
    used = end.position.moves_used - run.position.moves_used
    worthwhile = not patience or run.position.lit - end.position.lit >= patience * used
    return run.play(move) if worthwhile or not isinstance(move, Press) else run
