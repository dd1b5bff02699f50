"""Controls and messages that belong to the session, whichever screen is showing."""

from collections.abc import Mapping

from lightsout.i18n import _
from lightsout.ui.components.icons import icon
from lightsout.ui.components.parts import icon_button
from lightsout.ui.components.sharing import code_advice, invitation
from lightsout.ui.runtime.markup import Html, action, button, flag, tag, text_action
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
            session.toast(_("Copied.") if text == code else _("Link copied"))
        if text == code:  # it stays on show, left to right, so that it can be read out
            session.notify(f"\u2066{code}\u2069 · {code_advice()}")
        elif not outcome:
            session.notify(_("Copy this link yourself: {address}").format(address=text))

    label = _("Copy code") if text == code else _("Copy link")
    return icon_button("link", label, text_action(copied), data_copy=text)


def messages(session: Session) -> Html:
    if not session.notice and not session.toast_text:
        return tag("div.messages", role="status")
    dismiss = button(".round", action(session.notify, ""), icon("close"), aria_label=_("Dismiss"))
    return tag(
        "div.messages",
        tag("div.notice", tag("p", session.notice), dismiss) if session.notice else None,
        tag("p.toast", session.toast_text) if session.toast_text else None,
        role="status",
    )
