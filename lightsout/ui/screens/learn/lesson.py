"""Playing a lesson, step by step."""

from itertools import pairwise
from typing import Self

from lightsout.board import Board
from lightsout.i18n import _
from lightsout.play.method import mending_table
from lightsout.play.tasks import UNSOLVABLE, lit_among
from lightsout.scoring import MAX_STARS
from lightsout.ui.components.chrome import sound_button
from lightsout.ui.components.icons import icon
from lightsout.ui.components.parts import back_button, header
from lightsout.ui.runtime.markup import Html, action, button, tag
from lightsout.ui.screens.learn.exercise import Exercise
from lightsout.ui.screens.learn.lessons import LESSONS
from lightsout.ui.screens.learn.method_card import table_picture
from lightsout.ui.screens.screen import Link, Phase, Screen
from lightsout.ui.state.learning import BOOKMARKS, Bookmark, note_steps, steps_done
from lightsout.ui.state.notices import Declined
from lightsout.ui.state.session import Session

_BELOW_ANY_BOARD = 5  # a depth from which the browser's Back leads to the board that was left


class LessonScreen(Screen):
    """`origin` is the link of a board that the player left for it. It stays in the address."""

    def __init__(self, session: Session, lesson_id: str, origin: Link | None = None) -> None:
        super().__init__(session)
        if lesson_id not in LESSONS:
            raise Declined(lambda: _("That link leads to no lesson of this game."))
        self._lesson, self._origin = LESSONS[lesson_id], origin or {}
        self.depth = _BELOW_ANY_BOARD if origin else 2
        is_finished = self._lesson.is_finished(session)
        self._return_to(0 if is_finished else steps_done(session, lesson_id))
        if self._exercise.is_done:
            self._exercise.restore(())

    @classmethod
    def from_link(cls, session: Session, link: Link) -> Self:
        origin = {k: v for k, v in link.items() if k not in ("lesson", "tab", "dialog")}
        return cls(session, link["lesson"].strip().lower(), origin)

    @property
    def link(self) -> Link:
        return {"lesson": self._lesson.id, **self._origin}

    @property
    def tab(self) -> str:
        return str(self._index + 1)

    def show_tab(self, name: str) -> None:
        numbers = [str(number + 1) for number in range(len(self._lesson.steps))]
        if name in numbers:
            self._return_to(numbers.index(name))

    @property
    def phase(self) -> Phase:
        return self._index, self._exercise.is_done

    @property
    def board(self) -> Board:
        return self._exercise.board

    @property
    def in_play(self) -> bool:
        return not (self._is_last_step and self._exercise.is_done)

    @property
    def _is_last_step(self) -> bool:
        return self._index == len(self._lesson.steps) - 1

    def _return_to(self, index: int) -> None:
        self._index, self._exercise = index, Exercise(self._lesson.steps[index], self._pressed)
        bookmark = BOOKMARKS.get(self.session.storage, self._lesson.id)
        if bookmark and bookmark.step == index:
            self._exercise.restore(bookmark.cells(self.board))

    def _pressed(self) -> None:
        session, lesson = self.session, self._lesson
        BOOKMARKS.put(
            session.storage, Bookmark.of(lesson.id, self._index, self.board, self._exercise.presses)
        )
        if self._exercise.is_done:
            note_steps(session, lesson.id, self._index + 1)
            session.page.tell("sound", "win", MAX_STARS if self._is_last_step else 1)

    def begin_step(self, index: int) -> None:
        BOOKMARKS.remove(self.session.storage, self._lesson.id)
        self._return_to(index)

    def back(self) -> None:
        self.session.go("after-lesson", self._origin or {"screen": "learn"})

    def render(self) -> Html:
        exercise, steps = self._exercise, self._lesson.steps
        step, board = exercise.step, exercise.board
        place = _("Step {number} of {total}").format(number=self._index + 1, total=len(steps))
        pips = step_pips(self._index + exercise.is_done, len(steps), role="img", aria_label=place)
        aside = None
        if step.shows_table:
            chased = board if exercise.is_done else None
            aside = table_picture(board.rules, step.task.start if step.is_guided else chased)
        elif step.shows_count:
            count = _("Lit in the pattern: {count}").format(count=lit_among(board, step.pattern))
            aside = tag("p.pattern-count", count, role="status")
        return tag(
            "div.study.lesson-step",
            header(
                _(self._lesson.title), back_button(action(self.back)), sound_button(self.session)
            ),
            tag("div.study-brief", pips, tag("p.prompt", _(step.prompt), aria_live="polite")),
            # With new keys the focus goes to the next button, and from there to the next board.
            tag("div.arena", exercise.grid(), data_key=f"board {self.phase}"),
            tag("p.commentary", exercise.reply(), role="status"),
            aside,
            tag("div.study-buttons", self._buttons(), data_key=f"buttons {self.phase}"),
            style=f"--lines:{len(mending_table(board.rules)) if step.shows_table else 0}",
        )

    def _buttons(self) -> list[Html]:
        exercise, again = self._exercise, action(self.begin_step, self._index)
        reset = button(".button", again, icon("reset"), _("Reset"), aria_keyshortcuts="R")
        if exercise.is_done:
            return self._ways_on() if self._is_last_step else [reset, self._next_step_button()]
        hint = button(
            ".button", action(exercise.hint), icon("hint"), _("Hint"), aria_keyshortcuts="H"
        )
        if not exercise.asks_if_solvable:
            return [reset, hint]
        answer, is_ringed = action(exercise.press, UNSOLVABLE), UNSOLVABLE in exercise.ringed
        return [button(".button", answer, _("It cannot be solved"), data_hinted=is_ringed), hint]

    def _next_step_button(self) -> Html:
        does = action(self.begin_step, self._index + 1)
        return button(".button.primary", does, _("Next step"), icon("next"), data_focus=True)

    def _ways_on(self) -> list[Html]:
        label = _("Back to the board") if self._origin else _("All lessons")
        following = dict(pairwise(LESSONS)).get(self._lesson.id)
        if not following:
            return [button(".button.primary", action(self.back), label, data_focus=True)]
        does = action(self.next_lesson, following)
        return [
            button(".button", action(self.back), label),
            button(".button.primary", does, _("Next lesson"), icon("next"), data_focus=True),
        ]

    def next_lesson(self, lesson_id: str) -> None:
        self.session.go("lesson", lesson_id, self._origin)


def step_pips(done: int, count: int, **attributes: object) -> Html:
    return tag("span.step-pips", (tag("i", data_done=n < done) for n in range(count)), **attributes)
