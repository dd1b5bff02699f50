"""The small indicator that says whether progress is safe."""

from lightsout.i18n import _
from lightsout.mesa.sync import Status
from lightsout.ui.components.icons import icon
from lightsout.ui.runtime.markup import Html, reused, tag
from lightsout.ui.state.session import Session


def save_status(session: Session) -> Html:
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
    # Only the page knows that a click has not reached us, and then shows `data-waiting` instead.
    return tag(
        "span.status",
        icon(picture),
        tag("span", text),
        data_status=status,
        data_waiting=_("Saving…"),
    )
