"""The HTML that a browser gets before there is any Python to talk to, under either host."""

import json
from collections.abc import Mapping
from urllib.parse import quote

from lightsout.i18n import OTHER_CODES, _, direction, language
from lightsout.ui.hosts import assets, page_texts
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


def inline_script(name: str, config: object, config_id: str = "lo-config") -> Html:
    """A bundle, after the data that it reads."""
    data = Html(json.dumps(config).replace("<", "\\u003c"))
    settings = tag("script", data, id=config_id, type="application/json")
    return Html(settings.text + tag("script", Html(assets.script(name))).text)


def splash(title: str, *content: Content, **attributes: object) -> Html:
    """A message that fills the page, in place of the game."""
    lights = tag("div.splash-lights", (tag("i") for _light in range(9)))
    return tag("div.outside.splash", lights, tag("h1", title), content, **attributes)


def words_swapper(files: Mapping[str, str]) -> Html:
    """Ends a page's texts. `files` has the address of each language's `words_script`."""
    config = {"words": page_texts.words(language()), "files": files, "otherCodes": OTHER_CODES}
    return inline_script("words", config, "lo-words")


def first_screen(script: str, words: Mapping[str, str], **config: object) -> str:
    """The real menu, with the script that takes its taps and starts the game behind it."""
    title, loading = _(page_texts.TITLE), _(page_texts.LOADING)
    progress = tag("progress.meter", id="lo-progress", aria_label=loading)
    causes = (
        tag("p", _(text), data_cause=cause, hidden=True)
        for cause, text in page_texts.CAUSES.items()
    )
    retry = tag("button.button.primary", _(page_texts.RETRY), type="button")
    menu = tag("div.stage", page_texts.first_menu())
    parts = (
        tag("div.root", menu, id="lo-root", data_starting=True),
        tag("div.outside.start", progress, tag("p", loading), id="lo-start", role="status"),
        splash(title, causes, retry, id="lo-trouble", role="alert", hidden=True),
        tag("noscript", splash(title, tag("p", _(page_texts.NO_SCRIPT)))),
        words_swapper(words),
        inline_script(script, {"linkNames": LINK_NAMES, **config}),
    )
    return "".join(part.text for part in parts)
