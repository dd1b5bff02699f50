"""The HTML that a browser gets before there is any Python to talk to, under either host.

scripts/words.js swaps its texts, so every language lists the same ones in the same order.
"""

import json
import re
from collections.abc import Mapping
from functools import cache, lru_cache
from html import escape, unescape
from pathlib import Path
from urllib.parse import quote
from zlib import crc32

from lightsout.formats.pack_file import read_classic
from lightsout.formats.settings import Settings
from lightsout.i18n import (
    DECIDERS,
    ENGLISH,
    LANGUAGES,
    N_,
    OTHER_CODES,
    _,
    direction,
    language,
    speaking,
)
from lightsout.mesa.sync import ORIGINAL_KEY, PROGRESS_KEY
from lightsout.packs import Pack, Variant
from lightsout.ui.game import GameStage
from lightsout.ui.hosts import assets
from lightsout.ui.runtime.markup import Content, Html, join, tag
from lightsout.ui.screens.routes import LINK_NAMES

# Translators: The game's name. Leave it as it is.
TITLE = N_("Lights Out")
LOADING = N_("Switching on the lights…")
RETRY = N_("Try again")
NO_SCRIPT = N_("This game needs JavaScript.")

# Why the game cannot start, by the names that scripts/page.js uses.
CAUSES = {
    "download": N_("A part of the game could not be downloaded. Check your connection."),
    "slow": N_("The game is taking too long to start. You can keep waiting, or try again."),
    "wasm": N_(
        "The game needs WebAssembly, which is blocked here. A strict security mode of your "
        "browser can do that: allow this site, or use another browser."
    ),
    "worker": N_(
        "The game needs a web worker, which is blocked here. Allow this site in your browser "
        "or its extensions, or use another browser."
    ),
    "old": N_("This browser is too old to run the game. Update the browser, or use another."),
    "file": N_("The game cannot run from a file on this device. Put it on a web server."),
    "fault": N_("Something went wrong on our side. Your progress is safe."),
}

# The server's pages in place of the game, each a title and a text.
FULL = (
    N_("Every seat is taken"),
    N_("The game is full just now. This page tries again by itself in a moment."),
)
NOT_FOUND = N_("Nothing here"), N_("This address is not part of the game.")

# What the hosted shell says. A full server needs no text here: its own page shows in the frame.
SHELL = {
    "loading": LOADING,
    "down": N_("The game’s server is not answering. This page keeps trying by itself."),
    # Translators: Flags are command-line options. They follow this text.
    "refused": N_(
        "The game’s server does not allow this page to show it. Its host needs these flags:"
    ),
}

_ALL = (TITLE, RETRY, *CAUSES.values(), *FULL, *NOT_FOUND, *SHELL.values())


def _first_menu() -> Html:
    """The real menu, as it is before the player's save is known."""
    return GameStage({}, Settings()).frame().html


@cache
def words(code: str) -> dict[str, object]:
    with speaking(code):
        in_menu = re.findall(r'>([^<]+)<|aria-label="([^"]+)"', _first_menu().text)
        texts = [*map(_, _ALL), *(unescape(text or label) for text, label in in_menu)]
        return {"language": language(), "direction": direction(), "texts": texts}


def words_script(code: str, settings: Settings | None = None) -> str:
    return f"lightsOutWords.show({json.dumps(_words_and_screens(code, settings))})"


def _words_and_screens(code: str, settings: Settings | None) -> dict[str, object]:
    """With `settings`, a newcomer's screens come too, which saves the page a request."""
    return words(code) | ({"ahead": _newcomers_screens(code, settings)} if settings else {})


@lru_cache(maxsize=1)
def _classic(levels: str | None) -> Mapping[Variant, Pack]:
    return read_classic(Path(levels) if levels else None)


@lru_cache(maxsize=len(LANGUAGES))
def _newcomers_screens(code: str, settings: Settings) -> str:
    with speaking(code):
        return GameStage(_classic(settings.levels), settings).screens_ahead(only_likely=False)


def _version(settings: Settings) -> int:
    """Changes with whatever would make the screens that a page has kept untrue."""
    boards = (level.board for pack in _classic(settings.levels).values() for level in pack.levels)
    parts = _newcomers_screens(ENGLISH, settings), assets.styles(), [b.cells for b in boards]
    return crc32(json.dumps([*parts, settings.unlocked, settings.premium]).encode())


NIGHT = "#070a1c"
_ICON = (
    "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 16 16'>"
    "<rect width='16' height='16' rx='3' fill='#10142b'/><path fill='#ffd84d' "
    "d='M6 1h4v4H6zM1 6h4v4H1zM6 6h4v4H6zM11 6h4v4h-4zM6 11h4v4H6z'/></svg>"
)


def page_top(title: str, *head: Content) -> str:
    """A page up to the opening of its body. Styles are inline, so that it shows in one trip."""
    parts = (
        tag("meta", charset="utf-8"),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("meta", name="theme-color", content=NIGHT),
        tag("title", title),
        tag("link", rel="icon", href=f"data:image/svg+xml,{quote(_ICON)}"),
        tag("style", Html(assets.styles())),
    )
    top = tag("head", parts, head).text
    return (
        f'<!DOCTYPE html><html lang="{language()}" dir="{direction()}">{top}<body data-lights-out>'
    )


def inline_script(name: str, config: object, config_id: str = "lo-config") -> Html:
    """A bundle, after the data that it reads."""
    data = Html(json.dumps(config).replace("<", "\\u003c"))
    settings = tag("script", data, id=config_id, type="application/json")
    return join(settings, tag("script", Html(assets.script(name))))


def splash(title: str, *content: Content, **attributes: object) -> Html:
    """A message that fills the page, in place of the game."""
    lights = tag("div.splash-lights", (tag("i") for _light in range(9)))
    return tag("div.outside.splash", lights, tag("h1", title), content, **attributes)


def words_swapper(files: Mapping[str, str], settings: Settings | None = None) -> Html:
    """Ends a page's texts. `files` has the address of each language's `words_script`."""
    config: dict[str, object] = {"words": _words_and_screens(language(), settings), "files": files}
    config |= {"deciders": DECIDERS, "otherCodes": OTHER_CODES}
    return inline_script("words", config, "lo-words")


def first_screen(
    script: str, files: Mapping[str, str], settings: Settings, sdk: str, **config: object
) -> str:
    """The real menu, with the script that takes its taps and starts the game behind it."""
    title, loading = _(TITLE), _(LOADING)
    progress = tag("progress.meter", id="lo-progress", aria_label=loading)
    causes = (tag("p", _(text), data_cause=cause, hidden=True) for cause, text in CAUSES.items())
    retry = tag("button.button.primary", _(RETRY), type="button")
    menu = tag("div.stage", _first_menu())
    config |= {"sdk": sdk, "version": _version(settings), "saves": (PROGRESS_KEY, ORIGINAL_KEY)}
    parts = (
        # No screen but the menu can show until the SDK has said who is playing.
        Html(f'<link rel="preload" as="script" href="{escape(sdk)}">'),
        # The script shows it, so that no tap can come before there is something to hear it.
        tag("div.root", menu, id="lo-root", data_starting=True, hidden=True),
        tag("div.outside.start", progress, tag("p", loading), id="lo-start", role="status"),
        splash(title, causes, retry, id="lo-trouble", role="alert", hidden=True),
        tag("noscript", splash(title, tag("p", _(NO_SCRIPT)))),
        words_swapper(files, settings),
        inline_script(script, {"linkNames": LINK_NAMES, **config}),
    )
    return join(parts).text
