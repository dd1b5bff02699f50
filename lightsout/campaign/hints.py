"""Help with a run: the next move of a finish that the real rules have confirmed, and a review."""

from dataclasses import dataclass, replace
from functools import lru_cache

from lightsout.board import Board
from lightsout.campaign.moves import Hold, Move, Press
from lightsout.campaign.plans import EFFORT, best_finish
from lightsout.campaign.run import Ghost, Run
from lightsout.errors import InputError
from lightsout.linear import system
from lightsout.play.attempt import Attempt

_MOST_PLANS = 2**16  # as many as a browser can search after each press


@dataclass(frozen=True)
class Advice:
    """The next press toward a win, and what it would do."""

    hold: Hold | None  # to be made first, when the piece is not in the tray
    press: Press
    piece: str
    ghost: Ghost

    @property
    def moves(self) -> tuple[Move, ...]:
        return (self.hold, self.press) if self.hold else (self.press,)


@lru_cache(maxsize=4)  # a screen asks before it sells a hint
def advise(run: Run, effort: int = EFFORT) -> Advice | None:
    """The move to make, or None when none is known to help. `Career.buy_advice` charges for it."""
    if not (end := best_finish(run, effort)):
        return None
    ahead = end.moves[len(run.moves) :]
    hold = ahead[0] if isinstance(ahead[0], Hold) else None
    press = next(move for move in ahead if isinstance(move, Press))
    ready = run.play(hold) if hold else run
    ghost = ready.ghost(press)
    assert ghost
    return Advice(hold, press, ready.position.tray[press.slot], ghost)


def as_attempt(run: Run) -> Attempt | None:
    """A won run of plain presses, as an attempt at the level's aim, which can be reviewed.

    None where the run is more than the clearing of one board: with pieces, waves, sparks or bombs,
    or when it won short of the aim or went on past it. Undone presses were refunded.
    """
    level, moves = run.level, run.standing
    is_plain = not (level.has_tray or level.sparks or run.position.wave or run.position.bombs)
    # A star may ask for a dark board where the win asks only for one colour to go out.
    rules = replace(level.rules, goal=level.aim if run.position.lit else None)
    if not (run.won and is_plain) or system(rules).quiet_count > _MOST_PLANS:
        return None
    cells = (rules.layout.places.index(move.cell) for move in moves)
    try:
        attempt = Attempt.pressed(Board(rules, level.board.cells), cells)
    except InputError:
        return None
    return attempt if attempt.is_won else None
