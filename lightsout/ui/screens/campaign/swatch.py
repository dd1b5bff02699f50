"""A sample of a look, drawn from the same outlines as the board."""

from dataclasses import replace
from functools import lru_cache

from lightsout.ui.components.board import lamp_paths
from lightsout.ui.runtime.markup import Html, tag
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
