"""The main menu."""

from lightsout.board import Board
from lightsout.i18n import _
from lightsout.levels import Pack
from lightsout.play.progress import LEVELS_TO_UNLOCK
from lightsout.ui.components.chrome import sound_button
from lightsout.ui.components.icons import icon
from lightsout.ui.components.status import save_status
from lightsout.ui.runtime.markup import Html, action, button, tag
from lightsout.ui.screens.screen import Screen
from lightsout.ui.screens.skyline import skyline
from lightsout.ui.screens.tutorial import Tutorial
from lightsout.ui.state.resume import find_set, saved_level


class MenuScreen(Screen):
    """It is also the first screen, which is drawn before the player's save is known."""

    depth = 0
    _tutorial: Tutorial | None = None

    @property
    def board(self) -> Board | None:
        return self._tutorial.board if self._tutorial else None

    def dialog(self) -> Html | None:
        return self._tutorial.render() if self._tutorial else None

    def open(self, name: str) -> None:
        super().open(name)
        self._tutorial = Tutorial(self.session.is_unlocked, self.close) if name == "help" else None

    def resume(self) -> None:
        self.session.sync.refresh()

    def continue_level(self) -> None:
        self.session.go("level", saved_level(self.session))

    def render(self) -> Html:
        session = self.session
        status = button(".quiet", action(session.go, "saves"), save_status(session))
        top = None if session.sandbox else status, sound_button(session)
        total = (
            tag("strong", session.progress.total_score)
            if session.knows_progress
            else tag("strong.unknown", role="img", aria_label=_("Loading…"))
        )
        return tag(
            "div.menu",
            skyline(session.progress),
            tag("div.menu-top", top if session.is_connected else None),
            tag(
                "div.menu-brand",
                tag("h1.title", _("Lights Out"), tabindex=-1),
                tag("p.tagline", _("Put the city to sleep, one window at a time.")),
                tag("p.total", tag("span", _("Total score")), " ", total),
            ),
            tag("nav.menu-buttons", self._buttons(), aria_label=_("Main menu")),
        )

    def open_races(self) -> None:
        if self.session.can_race:
            self.session.go("races")
        else:
            locked = _("Complete {n} levels in 4×4 to unlock races")
            self.session.toast(locked.format(n=LEVELS_TO_UNLOCK))

    def _continue_button(self) -> Html | None:
        level = saved_level(self.session)
        if not level or not (found := find_set(self.session, level.id)):
            return None
        if isinstance(found.variant, Pack):
            label = _("Continue level {n}, {pack}").format(n=level.number, pack=found.title)
        else:
            label = _("Continue level {n}, {size}×{size} {states}-state")
            label = label.format(n=level.number, **found.variant._asdict())
        return button(".button.wide", action(self.continue_level), tag("span", label))

    def _buttons(self) -> list[Html | None]:
        session = self.session
        go = session.go
        can_race = session.can_race or not session.knows_progress
        return [
            button(
                ".button.primary.wide",
                action(go, "levels"),
                icon("play"),
                _("Play"),
                data_focus=True,
            ),
            self._continue_button(),
            button(".button.mode", action(go, "campaign"), icon("map"), _("Campaign")),
            button(".button.mode", action(go, "packs"), icon("packs"), _("Packs")),
            button(
                ".button.mode",
                action(self.open_races),
                icon("clock" if can_race else "lock"),
                _("Race"),
                aria_label=None if can_race else _("{name} (locked)").format(name=_("Race")),
            ),
            button(".button", action(self.open, "help"), icon("help"), _("How to Play")),
            button(".button", action(go, "leaderboard"), icon("trophy"), _("Leaderboard")),
        ]
