"""Campaign runs in playtest logs."""

from typing import Any

from lightsout.campaign.level import CampaignLevel
from lightsout.campaign.moves import Bomb, HintBought, Press, Tick
from lightsout.campaign.run import Run
from lightsout.formats.playlog import Outcome
from lightsout.ui.state.recorder import Recorder
from lightsout.ui.state.session import Session


class RunRecorder(Recorder):
    def __init__(self, session: Session, level: CampaignLevel) -> None:
        level_id = f"campaign_{level.id:02}"
        super().__init__(session, "campaign", level_id, level.board, level.fingerprint)
        self._level = level

    def _setup(self) -> dict[str, Any]:
        return self._level.setup

    def note_run(self, run: Run, outcome: Outcome = "playing") -> None:
        """Log how `run` stands. Time that passes is logged with the next move, or the ending."""
        moves = run.moves
        if moves and isinstance(moves[-1], Tick) and not run.is_over:
            if outcome == "playing":
                return
            moves = moves[:-1]  # the last wait may yet grow, and what is logged must not change
        if run.is_over and outcome == "playing":
            outcome = "won" if run.won else "lost"
        clicks = sum(isinstance(move, Press | Bomb) for move in moves)
        self.note_moves([str(move) for move in moves], outcome, clicks, moves.count(HintBought()))
