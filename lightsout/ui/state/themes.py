"""The campaign's looks: the canvas's colours here, and the rest in styles/themes.css."""

from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import Literal

from lightsout.errors import InputError
from lightsout.ui.runtime.lamps import Palette
from lightsout.ui.state.session import Session

DEFAULT_THEME = "classic"

PALETTES = {
    DEFAULT_THEME: Palette(),
    "woodenClassic": Palette(panel="#24150b", off="#4a2e1a", dim="#b08d68", bright="#ffc96b"),
    "crystalIce": Palette(panel="#07202f", off="#143c52", dim="#8b9ba6", bright="#f4fbff"),
    "levelMaster": Palette(panel="#170a1f", off="#3a1c47", dim="#b57fc9", bright="#ffdf8a"),
    "fireflies": Palette(panel="#071a12", off="#173a2a", dim="#8ba36a", bright="#f3ff9c"),
    "sunset": Palette(panel="#23101f", off="#4a2238", dim="#c4877f", bright="#ffdcae"),
    "neon": Palette(panel="#0a0618", off="#241a4d", dim="#9a86d8", bright="#ffd9fa"),
}


def chosen_theme(session: Session) -> str:
    return _chosen(session, "theme", DEFAULT_THEME)


def chosen_palette(session: Session) -> Palette:
    """The colours of the chosen theme, with the chosen shape of lights."""
    return replace(PALETTES[chosen_theme(session)], shape=_chosen(session, "lights", Palette.shape))


def _chosen(session: Session, table: Literal["theme", "lights"], default: str) -> str:
    """The campaign is loaded only when the save names another look, to see that it is owned."""
    choices = session.progress.section("campaign", table)
    is_sound = all(type(order) is int for order in choices.values())
    if not (is_sound and max(choices.values(), default=None) == choices.get(default)):
        with suppress(InputError):
            return session.career.theme if table == "theme" else session.career.lights
    return default


@cache
def theme_attributes(theme: str) -> dict[str, str]:
    """What an element needs to show a theme."""
    roles = ("panel", "off", "dim", "bright")
    style = ";".join(f"--{role}:{getattr(PALETTES[theme], role)}" for role in roles)
    return {"data_theme": theme, "style": style}
