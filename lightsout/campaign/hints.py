"""The next move of a finish that the real rules have confirmed."""

from dataclasses import dataclass

from lightsout.campaign.moves import Hold, Move, Press
from lightsout.campaign.plans import EFFORT, best_finish
from lightsout.campaign.run import Ghost, Run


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
