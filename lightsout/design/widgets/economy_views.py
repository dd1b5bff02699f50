"""What the economy tuner shows: careers before and after, and the effect on a save."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import accumulate
from math import ceil

import numpy as np
from babel.lists import format_list

from lightsout.campaign import POWER_UPS, Campaign, Career
from lightsout.campaign.economy import Economy
from lightsout.design.campaign.comparison import Estimate, Life, estimate
from lightsout.design.intervals import wilson
from lightsout.design.style import SERIES_LOOKS
from lightsout.design.widgets.parts import heading, notice
from lightsout.play.progress import Progress
from lightsout.ui.runtime.markup import Content, Html, tag
from lightsout.ui.screens.campaign.wording import power_up_name

_WIDTH, _LEFT, _RIGHT, _TOP, _BASE = 140, 24, 6, 6, 92
_REMARKS = {
    "Opens for coins": "a pack's price",
    "Coins a level": "in each pack",
    "Bonus coins": "by the stars of a win",
    "Opens after levels": "of the pack before",
    "XP a level": "in each pack",
    "XP": "bonuses, and how levels grow",
    "Shop": "0 takes a ware off sale",
}


def group_heading(name: str) -> Html:
    return heading(name, _REMARKS.get(name, ""))


def _looks_within(economy: Economy, coins: int) -> int:
    prices = sorted(price for ware, price in economy.shop.items() if ware not in POWER_UPS)
    return sum(cost <= coins for cost in accumulate(prices))


_MEASURES: dict[str, Callable[[Campaign, Life], int]] = {
    "Levels passed": lambda campaign, life: len(campaign.levels) - life[-1].left if life else 0,
    "Attempts": lambda _, life: len(life),
    "Hints bought": lambda _, life: sum(step.hints for step in life),
    "Skips": lambda _, life: sum(step.skipped for step in life),
    "Player level": lambda _, life: life[-1].player_level if life else 1,
    "Coins left": lambda _, life: life[-1].coins if life else 0,
    "Looks within reach": lambda c, life: _looks_within(c.economy, life[-1].coins) if life else 0,
}


def careers(
    saved: Campaign, draft: Campaign, lives: Mapping[str, tuple[list[Life], list[Life]]]
) -> Html:
    """A column for each player: coins along the way, then how their careers end."""
    differs, levels = saved.economy != draft.economy, len(saved.levels)
    names = (tag("th", name.capitalize(), scope="col") for name in lives)
    richest = max(
        (s.coins for both in lives.values() for side in both for c in side for s in c), default=0
    )
    charts = (
        tag("td", _chart(both if differs else both[1:], levels, richest, look.colour))
        for both, look in zip(lives.values(), SERIES_LOOKS, strict=False)
    )
    endings = {name: [list(map(_finishes, side)) for side in both] for name, both in lives.items()}
    signs = {name: _sign(*both) for name, both in endings.items()}
    finishes = (
        _cell(_share(a), _share(b), differs, ".0%", signs[n]) for n, (a, b) in endings.items()
    )
    rows = [
        _row(("Coins in hand", tag("small", "by levels passed")), charts),
        _row("Reach the end", finishes),
    ]
    for name, measure in _MEASURES.items():
        samples = (
            ([measure(saved, life) for life in old], [measure(draft, life) for life in new])
            for old, new in lives.values()
        )
        rows.append(_row(name, (_paired_cell(old, new, differs) for old, new in samples)))
    note = "Means, with 95% intervals. The band holds 8 in 10 of the careers that get so far. "
    if differs:
        note += "Grey is the saved economy, and bold the draft. ▲ and ▼ mark a sure rise or fall. "
    note += "The player model has not been checked against people."
    table = tag("table.wb-careers", tag("tr", tag("td"), names), rows)
    stranded = format_list([name for name, sign in signs.items() if sign == "▼"], locale="en_GB")
    warning = notice("caution", f"With this draft, fewer {stranded} players reach the end")
    return tag("div", warning if stranded else None, table, tag("small", note))


def _row(name: Content, cells: Content) -> Html:
    return tag("tr", tag("th", name, scope="row"), cells)


def _finishes(life: Life) -> int:
    return int(bool(life) and not life[-1].left)


def _share(finishes: Sequence[int]) -> Estimate:
    low, high = wilson(sum(finishes), len(finishes))
    return Estimate(sum(finishes) / len(finishes), float(low), float(high))


def _sign(old: Sequence[int], new: Sequence[int]) -> str:
    change = estimate(np.subtract(new, old))
    return "▲" if change.low > 0 else "▼" if change.high < 0 else ""


def _paired_cell(old: Sequence[int], new: Sequence[int], differs: bool) -> Html:
    form = ",.0f" if max(*old, *new) >= 20 else ".1f"
    return _cell(estimate(old), estimate(new), differs, form, _sign(old, new))


def _cell(old: Estimate, new: Estimate, differs: bool, form: str, sign: str = "") -> Html:
    def figure(value: Estimate, selector: str, mark: str = "") -> Html:
        low, high = f"{max(value.low, 0):{form}}", f"{value.high:{form}}"
        interval = tag("small", f"{low.removesuffix('%')}–{high}") if low != high else None
        # In front of a figure, the mark would read as the size of the change.
        return tag(selector, tag("b", f"{value.mean:{form}}", tag("i", mark)), " ", interval)

    return tag(
        "td",
        figure(old, "span.wb-old") if differs and old != new else None,
        " ",
        figure(new, "span", sign),
    )


def _chart(sides: Sequence[Sequence[Life]], levels: int, richest: int, colour: str) -> Html:
    """The last of `sides` in colour, over the one before it."""
    unit: int = 10 ** max(1, len(str(richest // 4)) - 1)
    step = unit * ceil(max(richest, 1) / 4 / unit)

    def x(passed: float) -> float:
        return round(_LEFT + (_WIDTH - _LEFT - _RIGHT) * passed / levels, 1)

    def y(coins: float) -> float:
        return round(_BASE - (_BASE - _TOP) * coins / (4 * step), 1)

    parts = []
    for tick in range(0, 4 * step + 1, step):
        parts.append(tag("path.wb-grid", d=f"M{_LEFT} {y(tick)}H{x(levels)}"))
        label = f"{tick / 1000:g}k" if tick >= 1000 else tick
        parts.append(tag("text.wb-tick", label, x=_LEFT - 4, y=y(tick) + 3))
    parts += (tag("text.wb-tick", n, x=x(n) + 5, y=_BASE + 13) for n in range(0, levels + 1, 10))
    for lives in sides:
        spreads = list(enumerate(_coin_spreads(lives, levels)))
        low, middle, high = ([f"{x(n)},{y(row[k])}" for n, row in spreads] for k in range(3))
        if lives is not sides[-1]:
            parts.append(tag("polyline.wb-before", points=" ".join(middle)))
            continue
        parts.append(tag("polygon", points=" ".join(low + high[::-1]), fill=colour, opacity=0.2))
        parts.append(tag("polyline", points=" ".join(middle), stroke=colour, stroke_width=1.8))
    return tag(
        "svg.wb-chart",
        parts,
        viewBox=f"0 0 {_WIDTH} {_BASE + 16}",
        role="img",
        aria_label="Coins in hand, by levels passed, simulated",
    )


def _coin_spreads(lives: Sequence[Life], levels: int) -> Iterator[Sequence[float]]:
    """After each number of levels passed, the 10th, 50th and 90th percentile of coins."""
    # Reversed, so that the step that passed the level is the one that stays.
    arrivals = [{levels - step.left: step.coins for step in reversed(life)} for life in lives]
    yield 0, 0, 0
    for passed in range(1, levels + 1):
        if coins := sorted(found[passed] for found in arrivals if passed in found):
            yield [coins[round(share * (len(coins) - 1))] for share in (0.1, 0.5, 0.9)]


def save_effect(saved: Campaign, draft: Campaign, save: tuple[str, Progress] | None) -> Content:
    if not save:
        about = "Open a save that was exported from the game, to see what the draft does to it."
        return heading("A player's save", ""), tag("p", about)
    name, progress = save
    old, new = _holdings(Career(saved, progress)), _holdings(Career(draft, progress))
    figures = (
        tag(
            "div",
            tag("span", title),
            tag("s", f"{old[title]:,}") if old[title] != value else None,
            " ",
            tag("b", f"{value:,}"),
        )
        for title, value in new.items()
    )
    if lost := [title.lower() for title in _OWNED if new[title] < old[title]]:
        verdict = notice("caution", f"The draft lowers this player's {', '.join(lost)}")
    else:
        verdict = notice("good", "This player keeps all that they have")
    return heading("A player's save", name), tag("div.wb-figures", figures), verdict


_OWNED = ("Coins", *map(power_up_name, POWER_UPS), "Player level", "Open levels")


def _holdings(career: Career) -> dict[str, int]:
    levels = career.campaign.levels
    stars = dict.fromkeys(map(str, levels), 3)
    all_won = Progress({"campaign": {"stars": stars, "paid": {"stars": stars}}})
    at_best = Career(career.campaign, career.settle().progress.merge(all_won))
    return {
        "Coins": career.coins,
        "Worth in hints": career.coins // career.campaign.economy.hint_price,
        "Coins still to win": at_best.earned.coins - career.earned.coins,
        **{power_up_name(kind): career.power_ups(kind) for kind in POWER_UPS},
        "Player level": career.player_level,
        "Open levels": sum(map(career.is_open, levels.values())),
    }
