"""A small page that frames the hosted game, and relays the SDK between it and a portal."""

from lightsout.export.archive import Site
from lightsout.i18n import _
from lightsout.ui.hosts.first_screen import inline_script, page_top, splash
from lightsout.ui.runtime.markup import Content, join, tag


def shell_site(url: str) -> Site:
    """A full server needs no text here: its own page says so in the frame, and tries again."""
    texts: dict[str, Content] = {
        "loading": _("Switching on the lights…"),
        "down": _("The game’s server is not answering. This page keeps trying by itself."),
        "refused": join(
            _("The game’s server does not allow this page to show it. Its host needs these flags:"),
            tag("code", id="lo-flags"),
        ),
    }
    causes = (tag("p", text, data_cause=cause, hidden=True) for cause, text in texts.items())
    title = _("Lights Out")
    body = join(
        tag("iframe.hosted", id="lo-hosted", title=title, allow="clipboard-write; autoplay"),
        splash(title, causes, id="lo-notice", role="status"),
        inline_script("shell", {"game": url}),
    )
    site = Site()
    site["index.html"] = (page_top(title) + body.text).encode()
    return site
