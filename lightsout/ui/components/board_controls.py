"""An attempt on the table: its board and tools, wherever a board is played."""

from collections.abc import Callable
from dataclasses import replace

from lightsout.formats.playlog import Outcome
from lightsout.i18n import _, ngettext
from lightsout.play.attempt import REDO, UNDO, Attempt, Move
from lightsout.rules import Cell
from lightsout.ui.components.board import board_grid
from lightsout.ui.components.parts import lights_text, tool_button
from lightsout.ui.runtime.markup import Action, Html, action, join, tag
from lightsout.ui.state.recorder import Recorder


class BoardControls:
    """`on_move` runs after every move, so a win is seen however it comes.

    With a `recorder`, call `leave` when the player goes, and playtests have every move.
    """

    def __init__(
        self,
        attempt: Attempt,
        on_move: Callable[[], None] = lambda: None,
        on_reset: Callable[[], None] | None = None,
        recorder: Recorder | None = None,
        was_reviewed: Callable[[], bool] = lambda: False,
    ) -> None:
        self.attempt, self._recorder = attempt, recorder
        self._on_move, self._on_reset = on_move, on_reset
        self._was_reviewed = was_reviewed
        self._hinted: Cell | None = None

    @property
    def follows_review(self) -> bool:
        """Once a move has been made straight after a review, it holds for the whole attempt."""
        return self.attempt.reviewed or (not self.attempt.is_won and self._was_reviewed())

    def play(self, move: Move) -> None:
        self.attempt = replace(self.attempt.push(move), reviewed=self.follows_review)
        self._hinted = move.cell if move.kind == "hint" else None
        self._record("won" if self.attempt.is_won else "playing")
        self._on_move()

    def press(self, cell: Cell) -> None:
        self.play(Move("press", cell))

    def hint(self) -> None:
        self.play(self.attempt.hint())

    def leave(self) -> None:
        self._record("left")

    def _record(self, outcome: Outcome) -> None:
        if self._recorder and not self.attempt.reviewed:
            self._recorder.note(self.attempt, outcome)

    def reset(self) -> None:
        self._record("reset")
        if self._on_reset:
            self._on_reset()
        self.attempt, self._hinted = Attempt.begin(self.attempt.start), None

    def board(self) -> Html:
        board, hinted = self.attempt.board, self._hinted
        said = lights_text(board.lit)
        if board.rules.goal:
            wrong = sum(map(bool, board.excess))
            said = ngettext(
                "{count} light differs from the goal", "{count} lights differ from the goal", wrong
            ).format(count=wrong)
        if hinted:
            said = _("The hint pressed row {row}, column {column}. {lights}").format(
                row=hinted[0] + 1, column=hinted[1] + 1, lights=said
            )
        grid = board_grid(
            board,
            lambda cell: self.press(board.rules.layout.places[cell]),
            live=not self.attempt.is_won,
            forecast=True,
            extras=hinted
            and (lambda cell: {"data_hinted": board.rules.layout.places[cell] == hinted}),
        )
        return tag("div.arena", grid, tag("p.spoken", said, role="status"))

    def tools(
        self, *, hints: bool = True, hint: Action | None = None, reset: Action | None = None
    ) -> Html:
        """`hint` and `reset` stand in for the plain actions, as when a screen must ask first."""
        attempt = self.attempt
        hint_button = tool_button(
            "hint",
            _("Hint"),
            hint or action(self.hint),
            enabled=attempt.hints_left > 0 and not attempt.is_won,
            key="H",
            badge=attempt.hints_left,
            spends=True,
        )
        return tag(
            "div.tools",
            join(
                tool_button(
                    name, label, action(self.play, move), enabled=attempt.allows(move), key=key
                )
                for name, label, move, key in (
                    ("undo", _("Undo"), UNDO, "Z"),
                    ("redo", _("Redo"), REDO, "Y"),
                )
            ),
            hint_button if hints else None,
            tool_button("reset", _("Reset"), reset or action(self.reset), enabled=True, key="R"),
        )
