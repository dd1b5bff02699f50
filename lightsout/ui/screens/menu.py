"""The main menu: what there is to play, and how far the player has come in each."""

from collections.abc import Callable

from lightsout.board import Board
from lightsout.formats.bundle_file import BUNDLE_TIERS
from lightsout.i18n import LANGUAGES, _, level_text, ngettext, number, pgettext
from lightsout.packs import VARIANTS
from lightsout.play import race
from lightsout.play.progress import LEVELS_TO_UNLOCK
from lightsout.play.rating import History
from lightsout.scoring import MAX_STARS
from lightsout.ui.components.chrome import sound_button
from lightsout.ui.components.icons import icon
from lightsout.ui.components.parts import close_cross, dialog, icon_button, race_time, stars_text
from lightsout.ui.components.status import save_status
from lightsout.ui.modes.level import find_set, saved_level
from lightsout.ui.runtime.markup import Action, Html, action, button, flag, foreseen, tag
from lightsout.ui.screens.learn.lessons import LESSONS
from lightsout.ui.screens.playtest import playtest_button
from lightsout.ui.screens.saves import export_button
from lightsout.ui.screens.screen import Screen
from lightsout.ui.screens.skyline import skyline
from lightsout.ui.screens.tutorial import Tutorial
from lightsout.ui.state.session import Session


class MenuScreen(Screen):
    """It is also the first screen, which is drawn before the player's save is known."""

    depth = 0
    _tutorial: Tutorial | None = None

    @property
    def board(self) -> Board | None:
        return self._tutorial.board if self._tutorial else None

    def dialog(self) -> Html | None:
        if self.opened == "language":
            return _language_card(self.session, self.choose_language, action(self.close))
        return self._tutorial.render() if self._tutorial else None

    def choose_language(self, code: str) -> None:
        self.session.language.choose(code)
        self.close()

    def open(self, name: str) -> None:
        super().open(name)
        self._tutorial = Tutorial(self.session, self.close) if name == "help" else None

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
                tag("p.total", tag("span", _("Total score")), " ", total, self._all_stars()),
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

    def _all_stars(self) -> Html | None:
        """The total score counts the classic levels alone, but stars come from all."""
        count = sum(_stars_by_mode(self.session).values())
        if not count:
            return None
        shown = icon("star"), number(count)
        return tag("strong.all-stars", shown, role="img", aria_label=stars_text(count))

    def _buttons(self) -> list[Html | None]:
        session = self.session
        stars, play = _stars_by_mode(session), foreseen(action(session.go, "levels"))
        # Translators: A verb, on the main menu's big button.
        label = _("Play")
        return [
            button(
                ".button.primary.wide",
                play,
                icon("play"),
                label,
                _star_tally(stars["classic"]),
                aria_label=_with_stars(label, stars["classic"]),
                data_focus=True,
            ),
            self._continue_button(),
            playtest_button(session) or export_button(session),
            tag("div.modes", self._modes(stars), data_columns=3),
            button(".button", foreseen(action(self.open, "help")), icon("help"), _("How to Play")),
            icon_button("trophy", _("Leaderboard"), action(session.go, "leaderboard"))
            if session.has_leaderboards
            else None,
            None
            if session.sandbox
            else icon_button("device", _("Your Progress"), action(session.go, "saves")),
        ]

    def _modes(self, stars: dict[str, int]) -> list[Html]:
        session = self.session

        def tile(picture: str, name: str, screen: str, shown: Html | None, spoken: str) -> Html:
            face = icon(picture), tag("span.mode-name", name), shown
            return button(".mode", action(self.open_mode, screen), face, aria_label=spoken)

        def with_stars(picture: str, name: str, screen: str) -> Html:
            count = stars[screen]
            return tile(picture, name, screen, _star_tally(count), _with_stars(name, count))

        def with_figure(picture: str, name: str, screen: str, figure: str) -> Html:
            shown = tag("small.standing-in", figure, dir="ltr") if figure else None
            return tile(picture, name, screen, shown, f"{name}, {figure}" if figure else name)

        rating = History.of(session.progress).rating
        times = [splits[-1] for t in BUNDLE_TIERS if (splits := race.record(session.progress, t))]
        learned = sum(lesson.is_finished(session) for lesson in LESSONS.values())
        # Translators: A noun: the mode in which five boards are solved against the clock.
        racing = _("Race")
        return [
            with_stars("map", _("Campaign"), "campaign"),
            with_stars("packs", _("Packs"), "packs"),
            with_figure("book", _("Learn"), "learn", f"{learned}/{len(LESSONS)}" * bool(learned)),
            with_figure(
                "endless", _("Practice"), "practice", number(rating.points) * bool(rating.boards)
            ),
            with_figure("clock", racing, "races", race_time(min(times)) if times else "")
            if session.can_race or not session.knows_progress
            else tile("lock", racing, "races", None, _("{name} (locked)").format(name=racing)),
            with_figure("pencil", _("Make a board"), "make", ""),
        ]

    def open_mode(self, screen: str) -> None:
        if screen == "races" and not self.session.can_race:
            self.session.toast(_how_to_unlock_races)
        else:
            self.session.go(screen)


def _stars_by_mode(session: Session) -> dict[str, int]:
    """From the save alone, so that the menu reads no pack and no campaign."""
    progress = session.progress
    classic = sum(sum(progress.stars_in(variant)) for variant in VARIANTS)
    won = progress.section("campaign").get("stars")
    campaign = (n for n in (won.values() if isinstance(won, dict) else ()) if isinstance(n, int))
    return {
        "classic": classic,
        "packs": sum(progress.section("stars").values()) - classic,
        "campaign": sum(min(max(count, 0), MAX_STARS) for count in campaign),
    }


def _star_tally(count: int) -> Html | None:
    return tag("small.standing-in", icon("star"), number(count)) if count else None


def _with_stars(name: str, count: int) -> str:
    return f"{name}, {stars_text(count)}" if count else name


def _how_to_unlock_races() -> str:
    return ngettext(
        "Complete {n} level in 4×4 to unlock races",
        "Complete {n} levels in 4×4 to unlock races",
        LEVELS_TO_UNLOCK,
    ).format(n=LEVELS_TO_UNLOCK)


def _language_card(session: Session, choose: Callable[[str], None], close: Action) -> Html:
    """Each language is under its own name, so that a lost player can find theirs."""
    chosen = session.language.chosen
    # Translators: The game picks the language, from the player's PlayMesa profile or browser.
    names = {"": pgettext("language", "Automatic"), **LANGUAGES}
    choices = (
        button(
            ".segment",
            action(choose, code),
            tag("bdi", name, lang=code or None, translate="no" if code else None),
            aria_pressed=flag(code == chosen),
            data_focus=code == chosen,
        )
        for code, name in names.items()
    )
    return dialog(
        ".languages",
        _("Language"),
        tag("div.language-choices", choices, data_columns=3),
        close_cross(close),
    )
