"""How to Play: an overlay on the menu, with a board to try."""

from collections.abc import Callable

from lightsout.board import Board
from lightsout.i18n import _
from lightsout.play.attempt import Attempt
from lightsout.rules import Cell, Rules
from lightsout.solver import solve
from lightsout.ui.components.board_controls import BoardControls
from lightsout.ui.components.parts import board_grid, dialog
from lightsout.ui.runtime.markup import Html, action, button, flag, tag

# The presses that light each practice board, by its number of states.
_SCRAMBLES: dict[int, tuple[Cell, ...]] = {2: ((1, 1), (2, 2)), 3: ((1, 1),)}


class Tutorial:
    def __init__(self, knows_three_states: bool, on_close: Callable[[], None]) -> None:
        self._knows_three_states, self._on_close = knows_three_states, on_close
        self.deal(2)

    def deal(self, states: int) -> None:
        board = Board.dark(Rules(3, 3, states))
        for cell in _SCRAMBLES[states]:
            board = board.press(*cell)
        self._controls = BoardControls(Attempt.begin(board))

    @property
    def board(self) -> Board:
        return self._controls.attempt.board

    def render(self) -> Html:
        board, states = self.board, self.board.rules.states
        next_press = solve(board).cells[:1]
        grid = board_grid(
            board,
            self._controls.press,
            live=not board.is_solved,
            forecast=True,
            extras=lambda cell: {"data_hinted": cell in next_press},
        )
        again = button(".quiet", action(self.deal, states), _("Try again"))
        coaching = (
            [tag("strong.good", _("All dark. Well done!")), again]
            if board.is_solved
            else [_("Try it: press the ringed light.")]
        )
        return dialog(
            ".tutorial",
            _("How to Play"),
            tag("div.practice", grid, tag("p.coaching", coaching, role="status")),
            tag(
                "div.lesson",
                tag("p", _("Click a light to toggle it and its neighbors.")),
                tag("p", tag("strong", _("Goal: Turn all lights off."))),
                self._states_lesson(states)
                if self._knows_three_states
                else tag("p.muted", _("The fewer moves you make, the more stars you earn.")),
            ),
            button(
                ".button.primary", action(self._on_close), _("Got it"), aria_keyshortcuts="Escape"
            ),
        )

    def _states_lesson(self, shown: int) -> Html:
        lessons = {2: _("2-state: off → on → off"), 3: _("3-state: off → dim → bright → off")}
        choices = (
            button(".segment", action(self.deal, states), text, aria_pressed=flag(states == shown))
            for states, text in lessons.items()
        )
        return tag("div.segments", choices)
