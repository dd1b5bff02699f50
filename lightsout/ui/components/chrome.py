"""Controls and messages that belong to the session, whichever screen is showing."""

from collections.abc import Mapping
from typing import Literal

from lightsout.formats.links import address_of
from lightsout.i18n import N_, _, ngettext
from lightsout.mesa.sync import Status
from lightsout.play.progress import LEVELS_TO_UNLOCK
from lightsout.ui.components.icons import icon
from lightsout.ui.components.parts import icon_button
from lightsout.ui.runtime.markup import Action, Html, action, button, flag, reused, tag, text_action
from lightsout.ui.state.session import Session

# Translators: "Make a board" is the name of a screen.
CODE_ADVICE = N_("Friends can enter this code in “Make a board”.")
COPYING_ADVICE = N_("Select the text, and copy it yourself.")


def messages(session: Session) -> Html:
    toast = tag("p.toast", session.toast_words()) if session.toast_words else None
    if not (notice := session.notice):
        return tag("div.messages", toast, role="status")
    to_copy = tag("bdi.to-copy", notice.to_copy, translate="no") if notice.to_copy else None
    close = button(".round", action(session.dismiss), icon("close"), aria_label=_("Dismiss"))
    said = tag("div.notice", tag("p", notice.words(), to_copy), close)
    return tag("div.messages", said, toast, role="status")


def sound_button(session: Session) -> Html:
    name, does = "muted" if session.muted else "sound", action(session.toggle_sound)
    return icon_button(
        name, _("Mute"), does, aria_pressed=flag(session.muted), aria_keyshortcuts="M"
    )


def save_status(session: Session) -> Html:
    """The small indicator that says whether progress is safe."""
    return Html() if session.sandbox else _indicator(session.sync.status)


@reused
def _indicator(status: Status) -> Html:
    picture, text = {
        "saved": ("saved", _("Saved")),
        "saving": ("saving", _("Saving…")),
        "offline": ("offline", _("Offline")),
        "browser": ("device", _("Saved in this browser")),
        "unsaved": ("alert", _("Not saved")),
    }[status]
    face = icon(picture), tag("span", text)
    # Only the page knows that a click has not reached us, and then shows `data-waiting` instead.
    return tag("span.status", face, data_status=status, data_waiting=_("Saving…"))


def invitation(session: Session, link: Mapping[str, str], code: str) -> str:
    """What a friend needs: an address, or the code where no address would work for them."""
    return address_of(session.share_address, link) if session.share_address else code


def link_button(session: Session, link: Mapping[str, str], code: str = "") -> Html | None:
    """Copies the address of `link` or, where no address would work for a friend, the `code`."""
    if session.sandbox or not (text := invitation(session, link, code)):
        return None

    def copied(outcome: str) -> None:
        if outcome:
            session.toast(lambda: _("Copied.") if text == code else _("Link copied"))
        if text == code:  # it stays on show, so that it can be read out
            session.notify(lambda: _(CODE_ADVICE), code)
        elif not outcome:
            session.notify(lambda: _(COPYING_ADVICE), text)

    label = _("Copy code") if text == code else _("Copy link")
    return icon_button("link", label, text_action(copied), data_copy=text)


def result_button(session: Session, *lines: str) -> Html | None:
    """Copies a win as text. The lines must not tell where to press."""
    if session.sandbox:
        return None
    does = copy_action(session, text := "\n".join(filter(None, lines)))
    return icon_button("share", _("Copy result"), does, data_copy=text, data_corner=True)


def copy_action(session: Session, text: str, name: str = "copy") -> Action:
    """For a button with `data_copy`. Where the browser refuses, the player is shown the text."""

    def copied(outcome: str) -> None:
        if outcome:
            session.toast(lambda: _("Copied."))
        else:
            session.notify(lambda: _(COPYING_ADVICE), text)

    return Action(name, copied, takes_text=True)


def unlock_text(locked: Literal["level link", "grids", "packs", "races", "races link"]) -> str:
    """How to open what is locked."""
    return {
        "level link": ngettext(
            "That level is locked. Complete {n} level in 4×4 to open it.",
            "That level is locked. Complete {n} levels in 4×4 to open it.",
            LEVELS_TO_UNLOCK,
        ),
        "grids": ngettext(
            "Complete {n} level in 4×4 to unlock other grids",
            "Complete {n} levels in 4×4 to unlock other grids",
            LEVELS_TO_UNLOCK,
        ),
        "packs": ngettext(
            "Complete {n} level in 4×4 to unlock every pack",
            "Complete {n} levels in 4×4 to unlock every pack",
            LEVELS_TO_UNLOCK,
        ),
        "races": ngettext(
            "Complete {n} level in 4×4 to unlock races",
            "Complete {n} levels in 4×4 to unlock races",
            LEVELS_TO_UNLOCK,
        ),
        "races link": ngettext(
            "Races are locked. Complete {n} level in 4×4 to open them.",
            "Races are locked. Complete {n} levels in 4×4 to open them.",
            LEVELS_TO_UNLOCK,
        ),
    }[locked].format(n=LEVELS_TO_UNLOCK)
