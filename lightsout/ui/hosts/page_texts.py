"""The texts of the pages that a browser gets without Python, in a form that the page can swap.

See scripts/words.js. Every language lists the same texts in the same order.
"""

import json
import re
from functools import cache
from html import unescape

from lightsout.formats.settings import Settings
from lightsout.i18n import N_, _, direction, language, speaking
from lightsout.ui.game import GameStage
from lightsout.ui.runtime.markup import Html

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


def first_menu() -> Html:
    """The real menu, as it is before the player's save is known."""
    return GameStage({}, Settings()).frame().html


@cache
def words(code: str) -> dict[str, object]:
    with speaking(code):
        in_menu = re.findall(r'>([^<]+)<|aria-label="([^"]+)"', first_menu().text)
        texts = [*map(_, _ALL), *(unescape(text or label) for text, label in in_menu)]
        return {"language": language(), "direction": direction(), "texts": texts}


def words_script(code: str) -> str:
    return f"lightsOutWords.show({json.dumps(words(code))})"
