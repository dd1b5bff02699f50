"""The campaign's looks: the canvas's colours here, and the rest in styles/themes.css."""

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
    return _palette(chosen_theme(session), _chosen(session, "lights", Palette.shape))


@cache
def _palette(theme: str, shape: str) -> Palette:
    return replace(PALETTES[theme], shape=shape)


def _chosen(session: Session, table: Literal["theme", "lights"], default: str) -> str:
    """The campaign is loaded only when the save names another look, to see that it is owned."""
    choices = session.progress.section("campaign").get(table)
    if not isinstance(choices, dict) or not choices:
        return default
    orders = choices.values()
    if all(type(order) is int for order in orders) and max(orders) == choices.get(default):
        return default

    try:
        career = session.career
    except InputError:
        return default
    return career.theme if table == "theme" else career.lights


@cache
def theme_attributes(theme: str) -> dict[str, str]:
    """What an element needs to show a theme."""
    roles = ("panel", "off", "dim", "bright")
    style = ";".join(f"--{role}:{getattr(PALETTES[theme], role)}" for role in roles)
    return {"data_theme": theme, "style": style}
