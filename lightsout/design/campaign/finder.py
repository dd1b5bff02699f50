"""Finds a run that earns three stars with no power-up, at a pace that a person can keep."""

from collections.abc import Iterator
from itertools import product

from lightsout.campaign import CampaignLevel, Move, Press, Refused, Run, Tick
from lightsout.campaign.plans import MAX_DEPTH, algebraic_plan, best_finish, follow
from lightsout.campaign.search import Search
from lightsout.errors import InputError

SECONDS_A_MOVE = 2  # for a press or a hold

_WIDTHS = (200, 3000)
_FLAIRS = (0, 1.5, 5)


def find_run(level: CampaignLevel) -> tuple[Move, ...]:
    """Find a three-star run, or raise InputError, saying how near it came. One may still exist."""
    run = best_run(level)
    if run is None:
        raise InputError(f"level {level.id}: no way to win was found")
    if run.stars < 3:
        at = run.position
        raise InputError(
            f"level {level.id}: the best run found earns {run.stars} of 3 stars, with "
            f"{at.moves_used} moves, {at.score:,} points and a ×{at.best_combo} combo"
        )
    return run.moves


def best_run(level: CampaignLevel) -> Run | None:
    """The first three-star run found, or else the best win."""
    best = None
    for run in winning_runs(level):
        if run.stars == 3:
            return run
        best = max(best or run, run, key=lambda r: (r.stars, r.position.score))
    return best


def winning_runs(level: CampaignLevel) -> Iterator[Run]:
    """Wins of many styles, those that are quick to find first."""
    runs = _survivals(level) if level.sparks else map(_paced, _finishes(level))
    return (run for run in runs if run.won)


def _finishes(level: CampaignLevel) -> Iterator[Run]:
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
    if not untimed.level.seconds_allowed:
        return untimed
    return _play_slowly(Run.start(untimed.level), untimed.moves)


def _play_slowly(run: Run, moves: tuple[Move, ...]) -> Run:
    try:
        for move in moves:
            run = run.play(Tick(SECONDS_A_MOVE))
            run = run.play(move)
    except Refused:  # the clock ran out
        pass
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
