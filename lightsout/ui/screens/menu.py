"""The main menu."""

from lightsout.board import Board
from lightsout.i18n import _, level_text, number
from lightsout.ui.components.chrome import sound_button
from lightsout.ui.components.icons import icon
from lightsout.ui.components.parts import icon_button
from lightsout.ui.components.status import save_status
from lightsout.ui.modes.level import find_set, saved_level
from lightsout.ui.runtime.markup import Html, action, button, foreseen, tag
from lightsout.ui.screens.menu_cards import language_card, more_card
from lightsout.ui.screens.playtest import playtest_button
from lightsout.ui.screens.saves import export_button
from lightsout.ui.screens.screen import Screen
from lightsout.ui.screens.skyline import skyline
from lightsout.ui.screens.tutorial import Tutorial


class MenuScreen(Screen):
    """It is also the first screen, which is drawn before the player's save is known."""

    depth = 0
    _tutorial: Tutorial | None = None

    @property
    def board(self) -> Board | None:
        return self._tutorial.board if self._tutorial else None

    def dialog(self) -> Html | None:
        if self.opened == "more":
            return more_card(self.session, action(self.close))
        if self.opened == "language":
            return language_card(self.session, self.choose_language, action(self.close))
        return self._tutorial.render() if self._tutorial else None

    def choose_language(self, code: str) -> None:
        self.session.language.choose(code)
        self.close()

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
        languages = icon_button("globe", _("Language"), action(self.open, "language"))
        top = None if session.sandbox else status, languages, sound_button(session)
        total = (
            tag("strong", number(session.progress.total_score))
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

    def _continue_button(self) -> Html | None:
        level = saved_level(self.session)
        if not level or not (found := find_set(self.session, level.id)):
            return None
        if not found.variant:
            label = _("Continue level {n}, {pack}")
            label = label.format(n=level.number, pack=level_text(found.title))
        else:
            label = _("Continue level {n}, {size}×{size} {states}-state")
            label = label.format(n=level.number, **found.variant._asdict())
        return button(".button.wide", foreseen(action(self.continue_level)), tag("span", label))

    def _buttons(self) -> list[Html | None]:
        play = foreseen(action(self.session.go, "levels"))
        return [
            # Translators: A verb, on the main menu's big button.
            button(".button.primary.wide", play, icon("play"), _("Play"), data_focus=True),
            self._continue_button(),
            playtest_button(self.session) or export_button(self.session),
            button(".button", foreseen(action(self.open, "help")), icon("help"), _("How to Play")),
            # Translators: Opens the rest of the menu.
            button(".button", action(self.open, "more"), icon("more"), _("More")),
        ]
