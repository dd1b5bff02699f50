"""The HTML that a browser gets before there is any Python to talk to, under either host."""

import json
from urllib.parse import quote

from lightsout.formats.settings import Settings
from lightsout.i18n import _, direction, language
from lightsout.ui.game import GameStage
from lightsout.ui.hosts import assets
from lightsout.ui.runtime.markup import Content, Html, tag
from lightsout.ui.screens.routes import LINK_NAMES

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


def inline_script(name: str, config: object) -> Html:
    """A bundle, after the data that it reads from `#lo-config`."""
    data = Html(json.dumps(config).replace("<", "\\u003c"))
    settings = tag("script", data, id="lo-config", type="application/json")
    return Html(settings.text + tag("script", Html(assets.script(name))).text)


def splash(title: str, *content: Content, **attributes: object) -> Html:
    """A message that fills the page, in place of the game."""
    lights = tag("div.splash-lights", (tag("i") for _light in range(9)))
    return tag("div.outside.splash", lights, tag("h1", title), content, **attributes)


def first_screen(script: str, **config: object) -> str:
    """The real menu, with the script that takes its taps and starts the game behind it."""
    menu = GameStage({}, Settings()).frame().html
    loading = _("Switching on the lights…")
    progress = tag("progress.meter", id="lo-progress", aria_label=loading)
    causes = (tag("p", text, data_cause=cause, hidden=True) for cause, text in _causes().items())
    retry = tag("button.button.primary", _("Try again"), type="button")
    parts = (
        tag("div.root", tag("div.stage", menu), id="lo-root", data_starting=True),
        tag("div.outside.start", progress, tag("p", loading), id="lo-start", role="status"),
        splash(_("Lights Out"), causes, retry, id="lo-trouble", role="alert", hidden=True),
        tag("noscript", splash(_("Lights Out"), tag("p", _("This game needs JavaScript.")))),
        inline_script(script, {"linkNames": LINK_NAMES, **config}),
    )
    return "".join(part.text for part in parts)


def _causes() -> dict[str, str]:
    return {
        "download": _("A part of the game could not be downloaded. Check your connection."),
        "slow": _("The game is taking too long to start. You can keep waiting, or try again."),
        "wasm": _(
            "The game needs WebAssembly, which is blocked here. A strict security mode of your "
            "browser can do that: allow this site, or use another browser."
        ),
        "worker": _(
            "The game needs a web worker, which is blocked here. Allow this site in your browser "
            "or its extensions, or use another browser."
        ),
        "old": _("This browser is too old to run the game. Update the browser, or use another."),
        "file": _("The game cannot run from a file on this device. Put it on a web server."),
        "fault": _("Something went wrong on our side. Your progress is safe."),
    }
