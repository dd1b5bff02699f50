"""A small page that frames the hosted game, and relays the SDK between it and a portal."""

from lightsout.export.archive import Site
from lightsout.export.languages import add_words
from lightsout.ui.hosts.first_screen import inline_script, page_top, splash, words_swapper
from lightsout.ui.hosts.page_texts import SHELL, TITLE
from lightsout.ui.runtime.markup import join, tag


def shell_site(url: str) -> Site:
    site, flags = Site(), tag("code", id="lo-flags", dir="ltr")
    causes = (
        tag("p", text, flags if cause == "refused" else None, data_cause=cause, hidden=True)
        for cause, text in SHELL.items()
    )
    body = join(
        tag("iframe.hosted", id="lo-hosted", title=TITLE, allow="clipboard-write; autoplay"),
        splash(TITLE, causes, id="lo-notice", role="status"),
        words_swapper(add_words(site)),
        inline_script("shell", {"game": url}),
    )
    site["index.html"] = (page_top(TITLE) + body.text).encode()
    return site
