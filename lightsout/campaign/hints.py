"""The next move of a finish that the real rules have confirmed."""

from dataclasses import dataclass

from lightsout.campaign.moves import Hold, Move, Press
from lightsout.campaign.pieces import piece_name
from lightsout.campaign.plans import EFFORT, best_finish
from lightsout.campaign.run import Ghost, Run
from lightsout.i18n import _, ngettext


@dataclass(frozen=True)
class Hint:
    hold: Hold | None  # to be made first, when the piece is not in the tray
    press: Press
    piece: str
    ghost: Ghost
    text: str  # what to do
    result: str  # what to expect

    @property
    def moves(self) -> tuple[Move, ...]:
        return (self.hold, self.press) if self.hold else (self.press,)


def find_hint(run: Run, effort: int = EFFORT) -> Hint | None:
    """None when no move is known to help. This is free: `Career.buy_hint` charges."""
    if not (end := best_finish(run, effort)):
        return None
    ahead = end.moves[len(run.moves) :]
    hold = ahead[0] if isinstance(ahead[0], Hold) else None
    press = next(move for move in ahead if isinstance(move, Press))
    ready = run.play(hold) if hold else run
    piece, ghost = ready.position.tray[press.slot], ready.ghost(press)
    assert ghost
    if hold:
        text = _("Hold the {held}, then place the {piece} on row {row}, column {column}.")
    elif run.level.has_tray:
        text = _("Place the {piece} on row {row}, column {column}.")
    else:
        text = _("Press row {row}, column {column}.")
    text = text.format(
        held=piece_name(run.position.tray[press.slot]),
        piece=piece_name(piece),
        row=press.cell[0] + 1,
        column=press.cell[1] + 1,
    )
    return Hint(hold, press, piece, ghost, text, _expected(ghost))


def why_no_hint(run: Run) -> str:
    if run.level.sparks and not run.is_over:
        return _("No press helps right now, so this hint is free.")
    return _("No way to win was found from here, so this hint is free. Try starting again.")


def _expected(ghost: Ghost) -> str:
    parts = []
    if ghost.lines:
        parts.append(ngettext("{n} line", "{n} lines", ghost.lines).format(n=ghost.lines))
    if ghost.points:
        parts.append(_("+{n:,} points").format(n=ghost.points))
    if ghost.wins or ghost.perfect_clear:
        parts.append(_("wins the level") if ghost.wins else _("perfect clear"))
    return " · ".join(parts) or _("Sets up the next move")
