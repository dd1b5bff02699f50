"""The main menu."""

from lightsout.board import Board
from lightsout.i18n import _
from lightsout.ui.icons import icon
from lightsout.ui.markup import Html, action, button, tag
from lightsout.ui.resume import saved_level
from lightsout.ui.screen import Screen
from lightsout.ui.screens.skyline import skyline
from lightsout.ui.screens.tutorial import Tutorial
from lightsout.ui.session import Session
from lightsout.ui.status import save_status


class MenuScreen(Screen):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._tutorial: Tutorial | None = None

    @property
    def board(self) -> Board | None:
        return self._tutorial.board if self._tutorial else None

    def dialog(self) -> Html | None:
        return self._tutorial.render() if self._tutorial else None

    def open_tutorial(self) -> None:
        self._tutorial = Tutorial(self.session.is_unlocked, self.close_tutorial)

    def close_tutorial(self) -> None:
        self._tutorial = None

    def continue_level(self) -> None:
        self.session.go("level", saved_level(self.session))

    def render(self) -> Html:
        session = self.session
        status = button(".quiet", action(session.go, "saves"), save_status(session))
        total = f"{session.progress.total_score}"
        return tag(
            "div.menu",
            skyline(session.progress),
            tag("div.menu-top", None if session.sandbox else status, session.sound_button()),
            tag(
                "div.menu-brand",
                tag("h1.title", _("Lights Out"), tabindex=-1),
                tag("p.tagline", _("Put the city to sleep, one window at a time.")),
                tag("p.total", tag("span", _("Total score")), " ", tag("strong", total)),
            ),
            tag("nav.menu-buttons", self._buttons(), aria_label=_("Main menu")),
        )

    def _buttons(self) -> list[Html | None]:
        go, level = self.session.go, saved_level(self.session)
        resume = level and button(
            ".button.wide",
            action(self.continue_level),
            _("Continue level {n}").format(n=level.number),
        )
        return [
            button(
                ".button.primary.wide",
                action(go, "levels"),
                icon("play"),
                _("Play"),
                data_focus=True,
            ),
            resume,
            button(".button", action(self.open_tutorial), icon("help"), _("How to Play")),
            button(".button", action(go, "leaderboard"), icon("trophy"), _("Leaderboard")),
        ]
