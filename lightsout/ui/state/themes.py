"""The themes that the campaign awards: the canvas's colours here, the rest in styles/themes.css."""

from functools import cache

from lightsout.errors import InputError
from lightsout.ui.runtime.lamps import Palette
from lightsout.ui.state.session import Session

DEFAULT_THEME = "classic"

PALETTES = {
    DEFAULT_THEME: Palette(),
    "woodenClassic": Palette(panel="#24150b", off="#4a2e1a", dim="#b08d68", bright="#ffc96b"),
    "crystalIce": Palette(panel="#07202f", off="#143c52", dim="#8b9ba6", bright="#f4fbff"),
    "levelMaster": Palette(panel="#170a1f", off="#3a1c47", dim="#b57fc9", bright="#ffdf8a"),
}


def chosen_theme(session: Session) -> str:
    """The campaign is loaded only when the save names another theme, to see that it is earned."""
    choices = session.progress.section("campaign").get("theme")
    if not isinstance(choices, dict) or not choices:
        return DEFAULT_THEME
    orders = choices.values()
    if all(type(order) is int for order in orders) and max(orders) == choices.get(DEFAULT_THEME):
        return DEFAULT_THEME
    from lightsout.ui.state.careers import career_of

    try:
        return career_of(session).theme
    except InputError:
        return DEFAULT_THEME


@cache
def theme_attributes(theme: str) -> dict[str, str]:
    """What an element needs to show a theme."""
    colours = vars(PALETTES[theme]).items()
    return {"data_theme": theme, "style": ";".join(f"--{role}:{value}" for role, value in colours)}
