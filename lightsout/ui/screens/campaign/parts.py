"""Pieces of HTML that several of the campaign's screens share."""

from collections.abc import Iterable

from lightsout.campaign import Career, Run
from lightsout.campaign.career import Lock
from lightsout.i18n import _, level_text, ngettext, number
from lightsout.ui.components.icons import icon
from lightsout.ui.components.parts import star_row
from lightsout.ui.runtime.markup import Action, Html, button, tag
from lightsout.ui.screens.campaign.views import star_lines
from lightsout.ui.screens.campaign.wording import lock_heading, ways_in


def coins_text(count: int) -> str:
    return ngettext("{n} coin", "{n} coins", count).format(n=number(count))


def coins(count: int) -> Html:
    return tag("span.coins", icon("coin"), number(count), role="img", aria_label=coins_text(count))


def priced_button(label: str, price: int, does: Action, *, enabled: bool = True) -> Html:
    name = f"{label}, {coins_text(price)}"
    return button(".button", does, label, coins(price), enabled=enabled, aria_label=name)


def star_count(stars: int, most: int) -> Html:
    return tag(
        "span.star-count",
        icon("star"),
        f"{stars}/{most}",
        role="img",
        aria_label=ngettext("{stars} of {most} star", "{stars} of {most} stars", most).format(
            stars=stars, most=most
        ),
    )


def chips(texts: Iterable[str], label: str, classes: str = "") -> Html:
    return tag(f"ul.pills{classes}", (tag("li", text) for text in texts), aria_label=label)


def lock_terms(lock: Lock) -> Html:
    ways = tag("ul", (tag("li", way) for way in ways_in(lock)))
    return tag("div.lock-terms", tag("p", lock_heading(lock)), ways)


def profile(career: Career) -> Html:
    """The avatar in its border, the title, and all that has been earned."""
    earned, rank, economy = career.earned, career.player_level, career.campaign.economy
    floor, ceiling = economy.xp_for(rank), economy.xp_for(rank + 1)
    border = earned.borders[-1] if earned.borders else None
    framed = border and _("{name} avatar border").format(name=level_text(border))
    return tag(
        "div.profile",
        tag(
            "span.avatar",
            icon("hint"),
            role="img",
            aria_label=framed or _("Avatar"),
            data_border=border,
        ),
        tag(
            "div.profile-level",
            tag(
                "p",
                # Translators: The player's rank, which rises with experience points (XP).
                _("Player level {n}").format(n=rank),
                tag("strong", level_text(earned.titles[-1])) if earned.titles else None,
            ),
            tag(
                "progress.meter",
                value=earned.xp - floor,
                max=ceiling - floor,
                aria_label=_("XP toward the next player level"),
            ),
            tag("small", _("{xp} of {goal} XP").format(xp=number(earned.xp), goal=number(ceiling))),
        ),
        tag(
            "div.profile-wealth",
            star_count(career.total_stars, 3 * len(career.campaign.levels)),
            coins(career.coins),
        ),
    )


def star_terms(run: Run, *, first: int = 1, judged: bool = False) -> Html:
    """What each star from `first` on asks for. If `judged`, each says whether it is met."""
    rows = []
    for count, line in enumerate(star_lines(run)[first - 1 :], first):
        # Translators: Spoken after what a star asks for: whether the player achieved it.
        name, word = ("saved", _("met")) if line.met else ("close", _("not met"))
        verdict = tag("span.met-mark", icon(name), role="img", aria_label=word, data_met=line.met)
        rows.append(tag("li", star_row(count), tag("span", line.text), verdict if judged else None))
    return tag("ul.terms", rows, aria_label=_("Stars"))
