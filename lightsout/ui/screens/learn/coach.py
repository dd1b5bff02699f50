"""Help for the player of a board: the method's table, and one offer of a lesson when stuck."""

from lightsout.i18n import _
from lightsout.packs import Level
from lightsout.play.attempt import Attempt
from lightsout.play.method import being_mended, has_method
from lightsout.play.stuck import helpful_lessons, is_stuck
from lightsout.ui.components.icons import icon
from lightsout.ui.components.parts import dialog, icon_button
from lightsout.ui.runtime.markup import Html, action, button, tag
from lightsout.ui.screens.learn.lessons import LESSONS
from lightsout.ui.screens.learn.method_card import method_card
from lightsout.ui.screens.screen import Screen
from lightsout.ui.state.learning import close_offer, note_offer, offers, open_offer


class Coach:
    """No lesson is offered twice or once it is finished, and no level makes a second offer."""

    def __init__(self, screen: Screen, level: Level) -> None:
        self._screen, self._session, self._level = screen, screen.session, level
        self._earlier_moves, self._has_played = 0, False

    @property
    def is_offer_over(self) -> bool:
        session, level_id = self._session, self._level.id
        return level_id in offers(session).values() and not open_offer(session, level_id)

    def notice_reset(self, attempt: Attempt) -> None:
        self._earlier_moves = 0 if attempt.is_won else self._earlier_moves + attempt.clicks

    def notice_move(self, attempt: Attempt) -> None:
        session, level, made = self._session, self._level, offers(self._session)
        self._has_played = True
        if attempt.is_won:
            self.withdraw()
        if level.id in made.values():
            return
        if is_stuck(attempt, level.optimal, self._earlier_moves + attempt.clicks):
            helpful = helpful_lessons(attempt, level.optimal)
            lesson = next((name for name in helpful if not LESSONS[name].is_finished(session)), "")
            if lesson and lesson not in made:
                note_offer(session, lesson, level.id)

    def notice_leaving(self) -> None:
        """A screen is also left as the save arrives after a reload, which is no answer."""
        if self._has_played:
            self.withdraw()

    def withdraw(self) -> None:
        if lesson := open_offer(self._session, self._level.id):
            close_offer(self._session, lesson)

    def teach(self, lesson_id: str) -> None:
        self.withdraw()
        self._session.go("lesson", lesson_id, self._screen.link)

    def offer(self) -> Html:
        """It lies over the title, so nothing moves or appears under a finger on the board."""
        lesson = LESSONS.get(open_offer(self._session, self._level.id) or "")
        if not lesson:
            return tag("div.lesson-offer", role="status")
        # Translators: to a player who is making no progress. The lesson's title follows.
        words = tag("span", _("Stuck? Try a short lesson.")), tag("strong", _(lesson.title))
        return tag(
            "div.lesson-offer",
            button(".offered", action(self.teach, lesson.id), tag("span", words), icon("next")),
            icon_button("close", _("Dismiss"), action(self.withdraw)),
            role="status",
        )

    def method_button(self) -> Html | None:
        if not has_method(self._level.board.rules):
            return None
        does = action(self._screen.open, "method")
        return icon_button(
            "table", _("The method"), does, aria_haspopup="dialog", aria_keyshortcuts="T"
        )

    def method_dialog(self, attempt: Attempt) -> Html | None:
        rules = attempt.start.rules
        if not has_method(rules):
            return None
        close = action(self._screen.close)
        buttons = (
            button(".button", action(self.teach, "chase"), _("Learn")),
            button(
                ".button.primary", close, _("Got it"), aria_keyshortcuts="Escape", data_focus=True
            ),
        )
        card = method_card(rules, being_mended(attempt))
        return dialog(".method-dialog", _("The method"), card, tag("div.study-buttons", buttons))
