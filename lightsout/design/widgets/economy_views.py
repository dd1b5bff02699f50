"""What the economy tuner shows: careers before and after, and the effect on a save."""

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from itertools import product
from typing import TypeAlias

import numpy as np
from babel.lists import format_list

from lightsout.campaign import POWER_UPS, Campaign, Career
from lightsout.campaign.economy import WARES, Ware, is_power_up
from lightsout.design.campaign.comparison import Estimate, Life, Lives, estimate
from lightsout.design.intervals import wilson
from lightsout.design.plots.level_chart import Series, level_chart
from lightsout.design.style import SERIES_LOOKS
from lightsout.design.widgets.parts import heading, notice
from lightsout.play.progress import Progress
from lightsout.ui.runtime.markup import Content, Html, tag
from lightsout.ui.screens.campaign.wording import look_name, power_up_name

_Measure: TypeAlias = Callable[[Life], int]

_MEASURES: dict[str, _Measure] = {
    "Levels passed": lambda life: sum(s.skipped or (s.stars > 0 and not s.replay) for s in life),
    "Stars": lambda life: life[-1].total_stars if life else 0,
    "Attempts": len,
    "Of those, replays": lambda life: sum(step.replay for step in life),
    "Hints bought": lambda life: sum(step.hints for step in life),
    "Skips": lambda life: sum(step.skipped for step in life),
    "Power-ups used": lambda life: sum(len(step.used) for step in life),
    "Looks bought": lambda life: sum(w not in POWER_UPS for step in life for w in step.bought),
    "Player level": lambda life: life[-1].player_level if life else 1,
    "Coins left": lambda life: life[-1].coins if life else 0,
}


def _times(field: str, ware: Ware, life: Life) -> int:
    return sum(getattr(step, field).count(ware) for step in life)


def _shopping(wares: Collection[Ware]) -> Iterator[tuple[str, _Measure]]:
    for kind, field in product(POWER_UPS, ("used", "bought")):
        yield f"{power_up_name(kind)}, {field}", partial(_times, field, kind)
    for ware in WARES:
        if ware in wares and not is_power_up(ware):
            yield f"{look_name(ware)}, bought", partial(_times, "bought", ware)


def careers(saved: Campaign, draft: Campaign, lives: Lives, by_ware: bool = False) -> Html:
    """Coins along the way, and then a column for each player: how they end, or what they buy."""
    differs = saved.economy != draft.economy
    measures = dict(_shopping(saved.economy.shop | draft.economy.shop)) if by_ware else _MEASURES
    names = (tag("th", name.capitalize(), scope="col") for name in lives)
    endings = {name: [list(map(_finishes, side)) for side in both] for name, both in lives.items()}
    signs = {name: _sign(*both) for name, both in endings.items()}
    finishes = (
        _cell(_share(a), _share(b), differs, ".0%", signs[n]) for n, (a, b) in endings.items()
    )
    rows = [_row("Reach the end", finishes)]
    for name, measure in measures.items():
        samples = ((list(map(measure, a)), list(map(measure, b))) for a, b in lives.values())
        rows.append(_row(name, (_paired_cell(old, new, differs) for old, new in samples)))
    note = "A band holds 8 in 10 of the careers that get so far. Means have 95% intervals. "
    if differs:
        note += "Dashes and grey are the saved economy. ▲ and ▼ mark a sure rise or fall. "
    note += "The player model has not been checked against people."
    table = tag("table.wb-careers", tag("tr", tag("td"), names), rows)
    stranded = format_list([name for name, sign in signs.items() if sign == "▼"], locale="en_GB")
    warning = notice("caution", f"With this draft, fewer {stranded} players reach the end")
    chart = _coin_chart(lives, len(saved.levels), differs)
    return tag("div", warning if stranded else None, chart, table, tag("small", note))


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


def _coin_chart(lives: Lives, levels: int, differs: bool) -> Html:
    lines = []
    for (name, (old, new)), look in zip(lives.items(), SERIES_LOOKS, strict=False):
        lines.append(Series(name.capitalize(), "line", look.colour, *_coin_spreads(new, levels)))
        if differs:
            lines.append(Series("", "dashes", look.colour, _coin_spreads(old, levels)[0]))
    return level_chart("Coins in hand", range(1, levels + 1), lines, ",.0f")


def _coin_spreads(
    lives: Sequence[Life], levels: int
) -> tuple[dict[int, float], dict[int, tuple[float, float]]]:
    """After each number of levels passed, the median coins, and their 10th and 90th percentile."""
    # Reversed, so that the step that passed the level is the one that stays.
    arrivals = [{levels - step.left: step.coins for step in reversed(life)} for life in lives]
    medians, bands = {}, {}
    for passed in range(1, levels + 1):
        if coins := [found[passed] for found in arrivals if passed in found]:
            low, medians[passed], high = np.percentile(coins, (10, 50, 90))
            bands[passed] = low, high
    return medians, bands


def save_effect(
    saved: Campaign, draft: Campaign, save: tuple[str, Progress] | None, opener: Html
) -> Content:
    name, progress = save or ("", None)
    top = tag("div.wb-row.wb-rule", heading("A player's save", name), tag("span.wb-gap"), opener)
    if progress is None:
        return top, tag("p", "Open a save from the game, to see what the draft does to it.")
    career = Career(saved, progress).settle()  # as the game does when the campaign is opened
    old, new = _holdings(career), _holdings(Career(draft, career.progress).settle())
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
    return top, tag("div.wb-figures", figures), verdict


_OWNED = ("Coins", *map(power_up_name, POWER_UPS), "Player level", "Open levels")


def _holdings(career: Career) -> dict[str, int]:
    levels = career.campaign.levels
    stars = dict.fromkeys(map(str, levels), 3)
    all_won = Progress({"campaign": {"stars": stars, "paid": {"stars": stars}}})
    at_best = Career(career.campaign, career.progress.merge(all_won))
    return {
        "Coins": career.coins,
        "Worth in hints": career.coins // career.campaign.economy.hint_price,
        "Coins still to win": at_best.earned.coins - career.earned.coins,
        **{power_up_name(kind): career.power_ups(kind) for kind in POWER_UPS},
        "Player level": career.player_level,
        "Open levels": sum(map(career.is_open, levels.values())),
    }
