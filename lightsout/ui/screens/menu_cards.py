"""The cards that open over the main menu: everything but Play, and the languages."""

from collections.abc import Callable

from lightsout.i18n import LANGUAGES, _, ngettext, pgettext
from lightsout.play.progress import LEVELS_TO_UNLOCK
from lightsout.ui.components.icons import icon
from lightsout.ui.components.parts import dialog, icon_button
from lightsout.ui.runtime.markup import Action, Content, Html, action, button, flag, tag
from lightsout.ui.state.session import Session


def more_card(session: Session, close: Action) -> Html:
    def entry(picture: str, label: str, screen: str) -> Html:
        return button(".button", action(session.go, screen), icon(picture), tag("span", label))

    groups: dict[str, Content] = {
        # Translators: Heads the ways to play: Campaign, Packs, Practice and Race.
        _("Ways to play"): (
            entry("map", _("Campaign"), "campaign"),
            entry("packs", _("Packs"), "packs"),
            entry("endless", _("Practice"), "practice"),
            _race_entry(session),
        ),
        # Translators: Heads the lessons and the making of one's own board.
        _("Explore"): (
            entry("book", _("Learn"), "learn"),
            entry("pencil", _("Make a board"), "make"),
        ),
        # Translators: Heads the leaderboard and the player's own progress.
        _("Results"): (
            entry("trophy", _("Leaderboard"), "leaderboard"),
            None if session.sandbox else entry("device", _("Your Progress"), "saves"),
        ),
    }
    sections = (
        tag("section", tag("h3", name), tag("div.entries", entries))
        for name, entries in groups.items()
    )
    return dialog(".more", _("More"), sections, _close_button(close))


def language_card(session: Session, choose: Callable[[str], None], close: Action) -> Html:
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
        _close_button(close),
    )


def _race_entry(session: Session) -> Html:
    def open_races() -> None:
        if session.can_race:
            session.go("races")
        else:
            session.toast(_how_to_unlock_races)

    is_open = session.can_race or not session.knows_progress
    # Translators: A noun: the mode in which five boards are solved against the clock.
    name = _("Race")
    return button(
        ".button",
        action(open_races),
        icon("clock" if is_open else "lock"),
        tag("span", name),
        aria_label=None if is_open else _("{name} (locked)").format(name=name),
    )


def _how_to_unlock_races() -> str:
    return ngettext(
        "Complete {n} level in 4×4 to unlock races",
        "Complete {n} levels in 4×4 to unlock races",
        LEVELS_TO_UNLOCK,
    ).format(n=LEVELS_TO_UNLOCK)


def _close_button(close: Action) -> Html:
    return icon_button("close", _("Close"), close, aria_keyshortcuts="Escape")
