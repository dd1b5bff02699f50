"""The main menu."""

from lightsout.board import Board
from lightsout.i18n import _
from lightsout.play.progress import LEVELS_TO_UNLOCK
from lightsout.ui.components.icons import icon
from lightsout.ui.components.status import save_status
from lightsout.ui.runtime.markup import Html, action, button, tag
from lightsout.ui.screens.screen import Screen
from lightsout.ui.screens.skyline import skyline
from lightsout.ui.screens.tutorial import Tutorial
from lightsout.ui.state.resume import saved_level
from lightsout.ui.state.session import Session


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

    def open_races(self) -> None:
        if self.session.can_race:
            self.session.go("races")
        else:
            locked = _("Complete {n} levels in 4×4 to unlock races")
            self.session.toast(locked.format(n=LEVELS_TO_UNLOCK))

    def _buttons(self) -> list[Html | None]:
        go, level, can_race = self.session.go, saved_level(self.session), self.session.can_race
        resume = _("Continue level {n}").format(n=level.number) if level else None
        return [
            button(
                ".button.primary.wide",
                action(go, "levels"),
                icon("play"),
                _("Play"),
                data_focus=True,
            ),
            button(".button.wide", action(self.continue_level), resume) if resume else None,
            button(".button", action(go, "campaign"), icon("map"), _("Campaign")),
            button(
                ".button",
                action(self.open_races),
                icon("clock" if can_race else "lock"),
                _("Race"),
                aria_label=None if can_race else _("{name} (locked)").format(name=_("Race")),
            ),
            button(".button", action(self.open_tutorial), icon("help"), _("How to Play")),
            button(".button", action(go, "leaderboard"), icon("trophy"), _("Leaderboard")),
        ]
