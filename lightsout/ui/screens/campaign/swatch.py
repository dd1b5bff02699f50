"""Samples of looks, drawn from the same outlines as the board, and the buttons that show them."""

from dataclasses import replace
from functools import lru_cache

from lightsout.i18n import _
from lightsout.ui.components.board import lamp_paths
from lightsout.ui.components.icons import icon
from lightsout.ui.runtime.markup import Action, Html, button, flag, tag
from lightsout.ui.state.themes import PALETTES, theme_attributes

_SAMPLE = (2, 0), (1, 2)


@lru_cache(maxsize=32)
def swatch(theme: str, lights: str) -> Html:
    palette = replace(PALETTES[theme], shape=lights)
    lamps = (
        tag("g", lamp_paths(value, 3, palette), transform=f"translate({column} {row})")
        for row, values in enumerate(_SAMPLE)
        for column, value in enumerate(values)
    )
    picture = tag("svg", lamps, viewBox="-0.58 -0.58 2.16 2.16", aria_hidden="true")
    return tag("span.swatch", picture, **theme_attributes(theme))


def owned_tile(does: Action, picture: Html, name: str, *, in_use: bool) -> Html:
    # Translators: Under a look that the player owns. "Use" is a verb.
    state = _("In use") if in_use else _("Use")
    face = picture, tag("strong", icon("saved") if in_use else None, name), tag("small", state)
    return button(".theme", does, face, aria_pressed=flag(in_use), aria_label=f"{name}, {state}")


def locked_tile(does: Action, picture: Html, name: str, how: str) -> Html:
    # Translators: Spoken. {how} says how to earn a theme, such as "Win level 50".
    spoken = _("locked: {how}").format(how=how)
    face = picture, tag("strong", icon("lock"), name), tag("small", how)
    return button(".theme", does, face, enabled=False, aria_label=f"{name}, {spoken}")
