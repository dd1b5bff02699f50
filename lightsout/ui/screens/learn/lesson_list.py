"""The list of lessons, and the method with its table for each classic grid."""

from lightsout.board import Board
from lightsout.i18n import _
from lightsout.packs import SIZES, VARIANTS, Variant
from lightsout.ui.components.board import thumbnail
from lightsout.ui.components.chrome import sound_button
from lightsout.ui.components.icons import icon
from lightsout.ui.components.parts import back_button, close_cross, dialog, header
from lightsout.ui.runtime.markup import Html, action, button, flag, tag
from lightsout.ui.screens.learn.lesson import step_pips
from lightsout.ui.screens.learn.lessons import LESSONS, Lesson
from lightsout.ui.screens.learn.method_card import method_card
from lightsout.ui.screens.screen import Link, Screen
from lightsout.ui.state.learning import steps_done


class LessonListScreen(Screen):
    _variant = Variant(5, 2)  # whose table is shown

    @property
    def link(self) -> Link:
        return {"screen": "learn"}

    @property
    def tab(self) -> str:
        return self._variant.name if self.opened == "method" else ""

    def show_tab(self, name: str) -> None:
        self._variant = next((v for v in VARIANTS if v.name == name), self._variant)

    def render(self) -> Html:
        session = self.session
        upcoming = next((each for each in LESSONS.values() if not each.is_finished(session)), None)
        cards = (
            self._card(number, lesson, lesson is upcoming)
            for number, lesson in enumerate(LESSONS.values(), 1)
        )
        tables = action(self.open, "method")
        method = button(".button", tables, icon("table"), _("The method"), aria_haspopup="dialog")
        return tag(
            "div.lesson-list",
            header(_("Learn"), back_button(action(session.go, "menu")), sound_button(session)),
            tag("div.lesson-cards", cards, method, data_columns=2),
        )

    def _card(self, number: int, lesson: Lesson, is_upcoming: bool) -> Html:
        total, is_finished = len(lesson.steps), lesson.is_finished(self.session)
        done = min(steps_done(self.session, lesson.id), total)
        cover = Board.parse(lesson.cover, 3 if "2" in lesson.cover else 2)
        name = _("{lesson}, steps done: {done} of {total}")
        return button(
            ".lesson-card",
            action(self.session.go, "lesson", lesson.id),
            tag("span.lesson-number", icon("saved") if is_finished else number),
            thumbnail(cover.picture()),
            tag("span.lesson-name", _(lesson.title)),
            step_pips(done, total),
            aria_label=name.format(lesson=_(lesson.title), done=done, total=total),
            data_done=is_finished,
            data_focus=is_upcoming,
        )

    def dialog(self) -> Html | None:
        if self.opened != "method":
            return None
        size, states = self._variant
        sizes = (self._choice(Variant(n, states), f"{n}×{n}") for n in SIZES)
        counts = (self._choice(Variant(size, n), _("{n}-state").format(n=n)) for n in (2, 3))
        return dialog(
            ".method-dialog",
            _("The method"),
            tag(
                "div.method-choices",
                tag("div.segments", sizes, role="group", aria_label=_("Grid size")),
                tag("div.segments", counts, role="group", aria_label=_("Light states")),
            ),
            method_card(self._variant.rules),
            close_cross(action(self.close)),
        )

    def _choice(self, variant: Variant, label: str) -> Html:
        does = action(self.show_tab, variant.name)
        return button(".segment", does, label, aria_pressed=flag(variant == self._variant))
