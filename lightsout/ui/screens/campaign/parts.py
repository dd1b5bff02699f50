"""Pieces of HTML that several of the campaign's screens share."""

from collections.abc import Iterable

from lightsout.campaign.career import Lock
from lightsout.i18n import _, ngettext, number
from lightsout.ui.components.icons import icon
from lightsout.ui.components.parts import dialog, tally_text
from lightsout.ui.runtime.markup import Action, Content, Html, button, tag
from lightsout.ui.screens.campaign.wording import lock_heading, ways_in


def coins_text(count: int) -> str:
    return ngettext("{n} coin", "{n} coins", count).format(n=number(count))


def coins(count: int) -> Html:
    return tag("span.coins", icon("coin"), number(count), role="img", aria_label=coins_text(count))


def priced_button(label: str, price: int, does: Action) -> Html:
    name = f"{label}, {coins_text(price)}"
    return button(".button.priced", does, label, coins(price), aria_label=name)


def star_count(stars: int, most: int) -> Html:
    face = icon("star"), f"{stars}/{most}"
    return tag("span.star-count", face, role="img", aria_label=tally_text(stars, most))


def prizes(texts: Iterable[str]) -> Html:
    return tag("ul.prizes", (tag("li", text) for text in texts), aria_label=_("Rewards"))


def lock_terms(lock: Lock) -> Html:
    ways = tag("ul", (tag("li", way) for way in ways_in(lock)))
    return tag("div.lock-terms", tag("p", lock_heading(lock)), ways)


def note(title: str, body: Content, close: Action) -> Html:
    """A card that only tells."""
    leave = button(".button", close, _("Close"), data_focus=True, aria_keyshortcuts="Escape")
    return dialog(".question", title, body, tag("div.dialog-buttons", leave))
