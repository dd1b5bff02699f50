"""Controls and messages that belong to the session, whichever screen is showing."""

from collections.abc import Mapping

from lightsout.i18n import _
from lightsout.ui.components.icons import icon
from lightsout.ui.components.parts import icon_button
from lightsout.ui.components.sharing import code_advice, copying_advice, invitation
from lightsout.ui.runtime.markup import Action, Html, action, button, flag, tag, text_action
from lightsout.ui.state.notices import PlayerNotice
from lightsout.ui.state.session import Session


def sound_button(session: Session) -> Html:
    name, does = "muted" if session.muted else "sound", action(session.toggle_sound)
    return icon_button(
        name, _("Mute"), does, aria_pressed=flag(session.muted), aria_keyshortcuts="M"
    )


def link_button(session: Session, link: Mapping[str, str], code: str = "") -> Html | None:
    """Copies the address of `link` or, where no address would work for a friend, the `code`."""
    if session.sandbox or not (text := invitation(session, link, code)):
        return None

    def copied(outcome: str) -> None:
        if outcome:
            session.toast(lambda: _("Copied.") if text == code else _("Link copied"))
        if text == code:  # it stays on show, so that it can be read out
            session.notify(code_advice, code)
        elif not outcome:
            session.notify(copying_advice, text)

    label = _("Copy code") if text == code else _("Copy link")
    return icon_button("link", label, text_action(copied), data_copy=text)


def messages(session: Session) -> Html:
    return tag(
        "div.messages",
        _notice(session.notice, action(session.dismiss)) if session.notice else None,
        tag("p.toast", session.toast_words()) if session.toast_words else None,
        role="status",
    )


def _notice(notice: PlayerNotice, dismiss: Action) -> Html:
    to_copy = tag("bdi.to-copy", notice.to_copy, translate="no") if notice.to_copy else None
    close = button(".round", dismiss, icon("close"), aria_label=_("Dismiss"))
    return tag("div.notice", tag("p", notice.words(), to_copy), close)
