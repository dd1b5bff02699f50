"""The list of lessons with the method's tables, and playing a lesson step by step."""

from itertools import pairwise, takewhile

from lightsout import Board, InputError
from lightsout.i18n import _
from lightsout.layout import Place
from lightsout.mesa.storage import Note, Shelf
from lightsout.packs import SIZES, VARIANTS, Variant
from lightsout.play.method import mending_table
from lightsout.play.progress import Progress
from lightsout.scoring import MAX_STARS
from lightsout.ui.components.board import thumbnail
from lightsout.ui.components.icons import icon
from lightsout.ui.components.parts import dialog, onward_button, segment
from lightsout.ui.runtime.markup import Html, action, button, tag
from lightsout.ui.screens.learn.coach import method_card, table_picture
from lightsout.ui.screens.learn.exercise import UNSOLVABLE, Exercise, lit_among
from lightsout.ui.screens.learn.lessons import LESSONS, Lesson
from lightsout.ui.screens.screen import Link, Phase, Screen
from lightsout.ui.state.session import Declined, Session

_BELOW_ANY_BOARD = 5  # a depth from which the browser's Back leads to the board that was left


class Bookmark(Note):
    """How far a step of a lesson has been played. Like a half-played board, it stays here."""

    lesson: str
    step: int
    presses: tuple[Place, ...]


_BOOKMARKS = Shelf("lesson", Bookmark, lambda bookmark: bookmark.lesson)


def from_link(session: Session, link: Link) -> Screen:
    if "lesson" not in link:
        return LessonListScreen(session)
    if not (lesson := LESSONS.get(link["lesson"].strip().lower())):
        raise Declined(lambda: _("That link leads to no lesson of this game."))
    origin = {name: link[name] for name in link if name not in ("lesson", "tab", "dialog")}
    return LessonScreen(session, lesson, origin)


class LessonListScreen(Screen):
    name = "learn"
    _variant = Variant(5, 2)  # whose table is shown

    @property
    def tab(self) -> str:
        return self._variant.name if self.opened == "method" else ""

    def show_tab(self, name: str) -> None:
        self._variant = next((v for v in VARIANTS if v.name == name), self._variant)

    def render(self) -> Html:
        lessons, progress = LESSONS.values(), self.session.progress
        upcoming = next((lesson for lesson in lessons if not lesson.is_finished(progress)), None)
        cards = (self._card(n, lesson, lesson is upcoming) for n, lesson in enumerate(lessons, 1))
        tables = action(self.open, "method")
        method = button(".button", tables, icon("table"), _("The method"), aria_haspopup="dialog")
        top = self.header(_("Learn"), self.sound_button())
        return tag("div.lesson-list", top, tag("div.lesson-cards", cards, method, data_columns=2))

    def _card(self, number: int, lesson: Lesson, is_upcoming: bool) -> Html:
        done, total = lesson.steps_done(self.session.progress), len(lesson.steps)
        cover = Board.parse(lesson.cover, 3 if "2" in lesson.cover else 2)
        name = _("{lesson}, steps done: {done} of {total}")
        return button(
            ".lesson-card",
            self.to(lesson=lesson.id),
            tag("span.lesson-number", icon("saved") if done == total else number),
            thumbnail(cover.picture()),
            tag("span.lesson-name", _(lesson.title)),
            _step_pips(done, total),
            aria_label=name.format(lesson=_(lesson.title), done=done, total=total),
            data_done=done == total,
            data_focus=is_upcoming,
        )

    def dialog(self) -> Html | None:
        if self.opened != "method":
            return None
        size, states = self._variant
        sizes = (self._choice(Variant(n, states), f"{n}×{n}") for n in SIZES)
        counts = (self._choice(Variant(size, n), _("{n}-state").format(n=n)) for n in (2, 3))
        choices = (
            tag("div.segments", sizes, role="group", aria_label=_("Grid size")),
            tag("div.segments", counts, role="group", aria_label=_("Light states")),
        )
        card = tag("div.method-choices", choices), method_card(self._variant.rules)
        return dialog(".method-dialog", _("The method"), card, self.close_cross())

    def _choice(self, variant: Variant, name: str) -> Html:
        does = action(self.show_tab, variant.name)
        return segment(does, name, is_chosen=variant == self._variant)


class LessonScreen(Screen):
    """`origin` is the link of a board that the player left for it. It stays in the address."""

    def __init__(self, session: Session, lesson: Lesson, origin: Link) -> None:
        super().__init__(session)
        self._lesson, self._origin = lesson, origin
        self.link, self.depth = {"lesson": lesson.id, **origin}, _BELOW_ANY_BOARD if origin else 2
        self._return_to(lesson.steps_done(session.progress) % len(lesson.steps))
        if self._exercise.is_done:
            self._exercise.restore(())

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

    @property
    def _places(self) -> dict[int, Place]:
        """How a bookmark writes each press."""
        return {UNSOLVABLE: (-1, -1), **dict(enumerate(self.board.rules.layout.places))}

    def _return_to(self, index: int) -> None:
        self._index, self._exercise = index, Exercise(self._lesson.steps[index], self._pressed)
        bookmark = _BOOKMARKS.get(self.session.storage, self._lesson.id)
        if bookmark and bookmark.step == index:
            cells = {place: cell for cell, place in self._places.items()}
            known = takewhile(cells.__contains__, bookmark.presses)
            self._exercise.restore(tuple(cells[place] for place in known))

    def _pressed(self) -> None:
        session, lesson_id = self.session, self._lesson.id
        presses = tuple(self._places[cell] for cell in self._exercise.presses)
        _BOOKMARKS.put(session.storage, Bookmark(1, lesson_id, self._index, presses))
        if self._exercise.is_done:
            session.sync.record(Progress({"learn": {"steps": {lesson_id: self._index + 1}}}))
            session.page.tell("sound", "win", MAX_STARS if self._is_last_step else 1)

    def begin_step(self, index: int) -> None:
        _BOOKMARKS.remove(self.session.storage, self._lesson.id)
        self._return_to(index)

    def back(self) -> None:
        try:
            self.session.visit(self._origin or {"screen": "learn"})
        except InputError:
            self.go(screen="learn")

    def render(self) -> Html:
        exercise, steps = self._exercise, self._lesson.steps
        step, board = exercise.step, exercise.board
        place = _("Step {number} of {total}").format(number=self._index + 1, total=len(steps))
        pips = _step_pips(self._index + exercise.is_done, len(steps), role="img", aria_label=place)
        aside = None
        if step.shows_table:
            chased = board if exercise.is_done else None
            aside = table_picture(board.rules, step.task.start if step.is_guided else chased)
        elif step.shows_count:
            count = _("Lit in the pattern: {count}").format(count=lit_among(board, step.pattern))
            aside = tag("p.pattern-count", count, role="status")
        return tag(
            "div.study.lesson-step",
            self.header(_(self._lesson.title), self.sound_button(), action(self.back)),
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
        onward = onward_button(action(self.begin_step, self._index + 1), _("Next step"))
        if exercise.is_done:
            return self._ways_on() if self._is_last_step else [reset, onward]
        does = action(exercise.hint)
        hint = button(".button", does, icon("hint"), _("Hint"), aria_keyshortcuts="H")
        if not exercise.asks_if_solvable:
            return [reset, hint]
        answer, is_ringed = action(exercise.press, UNSOLVABLE), UNSOLVABLE in exercise.ringed
        return [button(".button", answer, _("It cannot be solved"), data_hinted=is_ringed), hint]

    def _ways_on(self) -> list[Html]:
        label = _("Back to the board") if self._origin else _("All lessons")
        following = dict(pairwise(LESSONS)).get(self._lesson.id)
        if not following:
            return [button(".button.primary", action(self.back), label, data_focus=True)]
        onward = onward_button(self.to(lesson=following, **self._origin), _("Next lesson"))
        return [button(".button", action(self.back), label), onward]


def _step_pips(done: int, count: int, **attributes: object) -> Html:
    return tag("span.step-pips", (tag("i", data_done=n < done) for n in range(count)), **attributes)
