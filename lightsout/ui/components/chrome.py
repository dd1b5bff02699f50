"""Controls and messages that belong to the session, whichever screen is showing."""

from collections.abc import Mapping
from urllib.parse import parse_qsl, urlencode, urlsplit

from lightsout.i18n import _
from lightsout.ui.components.icons import icon
from lightsout.ui.components.parts import icon_button
from lightsout.ui.runtime.markup import Html, action, button, flag, tag, text_action
from lightsout.ui.state.session import Session


def sound_button(session: Session) -> Html:
    name, does = "muted" if session.muted else "sound", action(session.toggle_sound)
    return icon_button(
        name, _("Mute"), does, aria_pressed=flag(session.muted), aria_keyshortcuts="M"
    )


def link_button(session: Session, link: Mapping[str, str]) -> Html | None:
    """Copies the address of `link`. There is no button where no address would work for a friend."""
    if not session.share_address:
        return None
    parts = urlsplit(session.share_address)
    address = parts._replace(query=urlencode({**dict(parse_qsl(parts.query)), **link})).geturl()

    def copied(text: str) -> None:
        if text:
            session.toast(_("Link copied"))
        else:
            session.notify(_("Copy this link yourself: {address}").format(address=address))

    return icon_button("link", _("Copy link"), text_action(copied), data_copy=address)


def messages(session: Session) -> Html:
    dismiss = button(".round", action(session.notify, ""), icon("close"), aria_label=_("Dismiss"))
    return tag(
        "div.messages",
        tag("div.notice", tag("p", session.notice), dismiss) if session.notice else None,
        tag("p.toast", session.toast_text) if session.toast_text else None,
        role="status",
    )
