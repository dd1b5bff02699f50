"""How to Play: an overlay on the menu, with one step of a lesson to try."""

from collections.abc import Callable

from lightsout.board import Board
from lightsout.i18n import N_, _
from lightsout.play.tasks import Play, Presses, pressed
from lightsout.rules import Rules
from lightsout.ui.components.icons import icon
from lightsout.ui.components.parts import dialog
from lightsout.ui.runtime.markup import Html, action, button, flag, foreseen, tag
from lightsout.ui.screens.learn.exercise import Exercise, LessonStep
from lightsout.ui.state.session import Session

# The presses that light each practice board, by its number of states.
_SCRAMBLES: dict[int, Presses] = {2: (4, 8), 3: (4,)}


class Tutorial:
    def __init__(self, session: Session, on_close: Callable[[], None]) -> None:
        self._session, self._on_close = session, on_close
        self.deal(2)

    def deal(self, states: int) -> None:
        task = Play(pressed(Board.dark(Rules(3, 3, states)), _SCRAMBLES[states]))
        self._exercise = Exercise(
            LessonStep(task, N_("Try it: press the ringed light."), is_guided=True)
        )

    @property
    def board(self) -> Board:
        return self._exercise.board

    def render(self) -> Html:
        exercise, states = self._exercise, self.board.rules.states
        again = button(".quiet", action(self.deal, states), _("Try again"))
        coaching = (exercise.reply(), again) if exercise.is_done else _(exercise.step.prompt)
        lessons = button(".button", action(self._session.go, "learn"), icon("book"), _("Learn"))
        close = foreseen(action(self._on_close))
        done = button(".button.primary", close, _("Got it"), aria_keyshortcuts="Escape")
        return dialog(
            ".tutorial",
            _("How to Play"),
            tag("div.practice", exercise.grid(), tag("p.coaching", coaching, role="status")),
            tag(
                "div.lesson",
                tag("p", _("Click a light to toggle it and its neighbors.")),
                tag("p", tag("strong", _("Goal: Turn all lights off."))),
                self._states_lesson(states)
                if self._session.is_unlocked
                else tag("p.muted", _("The fewer moves you make, the more stars you earn.")),
            ),
            tag("div.study-buttons", lessons, done),
        )

    def _states_lesson(self, shown: int) -> Html:
        # Translators: the states that a light goes through. Point the arrows the way you read.
        lessons = {2: _("2-state: off → on → off"), 3: _("3-state: off → dim → bright → off")}
        choices = (
            button(".segment", action(self.deal, states), text, aria_pressed=flag(states == shown))
            for states, text in lessons.items()
        )
        return tag("div.segments", choices)
