"""The economy tuner: sliders over `economy.toml` in, simulated careers and a real save out."""

import asyncio
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial, reduce
from itertools import product
from math import inf
from operator import getitem
from pathlib import Path
from time import monotonic
from typing import NamedTuple, TypeAlias

import msgspec
import numpy as np
from babel.lists import format_list

from lightsout.campaign import POWER_UPS, Campaign, Career
from lightsout.campaign.economy import USUAL_SHOP, WARES, Ware
from lightsout.design.campaign.careers import Comparison, Life, Lives
from lightsout.design.campaign.draft import CampaignDraft, EconomyKey
from lightsout.design.intervals import wilson
from lightsout.design.players.weights_file import read_weights
from lightsout.design.plots.level_chart import Series, level_chart
from lightsout.design.style import SERIES_LOOKS
from lightsout.design.widgets.controls import Field, Upload, setter
from lightsout.design.widgets.parts import GAP, choices, command, heading, notice
from lightsout.design.widgets.tool import Tool, View
from lightsout.design.words import counted
from lightsout.errors import InputError, check_whole
from lightsout.formats.files import read_text
from lightsout.formats.save_file import MAX_LENGTH, read_save
from lightsout.play.progress import Progress
from lightsout.ui.runtime.markup import Content, Html, action, tag
from lightsout.ui.screens.campaign.wording import ware_name

# Each tab's groups of sliders, with a remark on each.
_TABS = {
    "Prices": {"Hints and skips": "", "Opens for coins": "a pack's price"},
    "Pay": {
        "Coins a level": "in each pack",
        "Bonus coins": "by the stars of a win",
        "Coins for a whole pack": "",
        "Coins for total stars": "",
    },
    "Progress": {
        "Opens after levels": "of the pack before",
        "Opens at player level": "",
        "XP a level": "in each pack",
        "XP": "bonuses, and how levels grow",
    },
    "Shop": {"Shop": "0 takes a ware off sale"},
}
_HABITS = {True: "Buys hints", False: "Only skips"}
_LARGEST = 1_000_000  # of any number in the file
# In seconds: work before an answer to a slider, between looks at the sliders, and between redraws.
_FIRST_WORK, _WORK, _REDRAW = 0.3, 0.05, 1.0

_Measures: TypeAlias = dict[str, Callable[[Life], int]]
_SHARES: _Measures = {"Reach the end": lambda life: int(bool(life) and not life[-1].left)}
_MEASURES: _Measures = {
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
_OWNED = ("Coins", *map(ware_name, POWER_UPS), "Player level", "Open levels")


class Setting(NamedTuple):
    group: str
    label: str
    key: EconomyKey
    reach: int  # where its slider usually ends
    step: int = 1
    within: tuple[int, int] = (0, _LARGEST)  # what may be typed
    absent: int = 0  # what holds where the file has no such number


def settings(campaign: Campaign) -> Iterator[Setting]:
    group, positive = "Hints and skips", (1, _LARGEST)
    yield Setting(group, "Hint", ("hint_price",), 500, 5, positive)
    yield Setting(group, "Skip", ("skip_price",), 2500, 25, positive)
    yield Setting(group, "Failures to skip", ("failures_to_skip",), 9, within=(1, 9))
    yield Setting("XP", "First win", ("first_win_xp",), 1000, 10)
    for n, stars in enumerate(("★", "★★", "★★★")):
        yield Setting("Bonus coins", stars, ("star_coins", n), 400, 5)
        yield Setting("XP", f"{stars} adds %", ("star_xp_percent", n), 300, 5)
    yield Setting("Bonus coins", "Perfect", ("perfect_coins",), 400, 5)
    yield Setting("XP", "Curve", ("xp_curve",), 20, within=positive)
    for total in map(str, campaign.economy.milestones):
        key: EconomyKey = "milestones", total, "coins"
        yield Setting("Coins for total stars", f"{total} stars", key, 4000, 50)
    for pack in campaign.packs:
        name, at = pack.title, ("packs", str(pack.number))
        yield Setting("Coins a level", name, (*at, "coins"), 600, 5)
        yield Setting("Coins for a whole pack", name, (*at, "reward", "coins"), 4000, 50)
        yield Setting("XP a level", name, (*at, "xp"), 3000, 50)
        for n, way in enumerate(campaign.economy.packs[pack.number].unlock):
            key = (*at, "unlock", n, "levels" if way.type == "packCompleted" else "value")
            if way.type == "coinPurchase":
                yield Setting("Opens for coins", name, key, 4000, 50, positive)
            elif way.type == "playerLevel":
                yield Setting("Opens at player level", name, key, 150, within=positive)
            elif way.type == "packCompleted":
                most = len(campaign.packs[way.value - 1].levels)
                yield Setting("Opens after levels", name, key, most, 1, (1, most), absent=most)
    for ware in WARES:
        reach, step = (1000, 10) if USUAL_SHOP.get(ware, 1000) < 500 else (8000, 50)
        yield Setting("Shop", ware_name(ware), ("shop", ware), reach, step)


def numbers(campaign: Campaign) -> dict[EconomyKey, int]:
    """The value of each setting."""
    economy = msgspec.to_builtins(campaign.economy, str_keys=True)
    economy["shop"] = dict.fromkeys(WARES, 0) | economy["shop"]
    return {s.key: reduce(getitem, s.key, economy) or s.absent for s in settings(campaign)}


class EconomyTuner(Tool):
    """Rebalances the `economy.toml` of a `levels` folder. Only Save writes anything.

    Each simulated player lives `careers` careers. `save` is a save file exported from the game.
    """

    title = "Economy tuner"
    draft: CampaignDraft

    def __init__(
        self, folder: Path | str | None = None, *, careers: int = 30, save: Path | str | None = None
    ) -> None:
        check_whole(careers, "the number of careers", 2, 1000)
        super().__init__(CampaignDraft(folder))
        self._tab, self._buys_hints = "Prices", True
        self._players_save: tuple[str, Progress] | None = None
        self._worker: asyncio.Task[None] | None = None
        self.comparison = Comparison(self.draft.saved(), read_weights(self.draft.folder), careers)
        if save:
            self._use_save(str(save), read_text(Path(save).expanduser(), MAX_LENGTH))
        self.redraw()

    def files_changed(self) -> None:
        """Attempts that were played on other levels, or with other weights, are played again."""
        saved, weights = self.draft.saved(), read_weights(self.draft.folder)
        if (saved.packs, weights) != (self.comparison.packs, self.comparison.weights):
            self.comparison = Comparison(saved, weights, self.comparison.count)

    def _play_more(self) -> None:
        self.comparison.count *= 2

    def _upload(self, files: Sequence[Upload]) -> None:
        self._use_save(files[0].name, files[0].text())

    def _use_save(self, name: str, text: str) -> None:
        reading = read_save(text)
        if reading.condition == "newer":
            raise InputError(f"{name}: this save is from a newer version of the game")
        if not reading.progress.section("campaign"):
            raise InputError(f"{name}: this is not a save in which the campaign has been played")
        name = f"what could be read of {name}" if reading.condition == "damaged" else name
        self._players_save = name, reading.progress

    def view(self) -> View:
        saved, drafted = self.draft.saved(), self.draft.drafted()
        before, values = numbers(saved), numbers(drafted)
        moved = {key for key, value in values.items() if value != before.get(key)}
        tabs = choices("Settings", setter(self, "_tab"), {t: t for t in _TABS}, self._tab, "tabs")
        sliders: dict[str, list[Html]] = {group: [] for group in _TABS[self._tab]}
        for group, label, key, reach, step, within, _absent in settings(drafted):
            if group in sliders:
                does, ends = partial(self.draft.set_number, key), (within[0] * step, reach)
                one = Field(label, does).slider(values[key], ends, step, within, live=False)
                sliders[group].append(tag("div.wb-setting", one, data_moved=key in moved))
        groups = (
            tag("div", heading(group, remark), sliders[group], role="group", aria_label=group)
            for group, remark in _TABS[self._tab].items()
            if sliders[group]
        )
        opener = Field("Open a save", self._upload).upload()
        effect = save_effect(saved, drafted, self._players_save, opener)
        results = tag("div.wb-economy-results", self._careers(saved, drafted), effect)
        body = tag("div.wb-economy", tag("div", tabs, tag("div.wb-economy-desk", groups)), results)
        if moved:
            advice = f"{counted(len(moved), 'number')} changed, not saved yet"
            return View(body, ("caution", advice))
        return View(body, ("plain", "Move a slider to compare the economy with the saved one"))

    def _careers(self, saved: Campaign, drafted: Campaign) -> Content:
        self.comparison.compare(saved.economy, drafted.economy, self._buys_hints)
        self._work()
        done, count = self.comparison.done, self.comparison.count
        progress = (
            (tag("progress", value=done, max=count), f"{done} of {count} careers each")
            if done < count
            else (f"{count} careers each", command("Play more", action(self._play_more), once=True))
        )
        habits = choices("When stuck", setter(self, "_buys_hints"), _HABITS, self._buys_hints)
        return (
            tag("div.wb-row", tag("h4", "Simulated careers"), habits, GAP, progress),
            careers_view(saved, drafted, self.comparison.lives(), self._tab == "Shop")
            if done > 1
            else tag("p.wb-empty", "Playing the first careers…"),
        )

    def _work(self) -> None:
        """In a kernel the careers go on between its messages. A script waits for them all."""
        try:
            loop = asyncio.get_running_loop()
        except RuntimeError:
            self.comparison.work(inf)
            return
        if not self._worker or self._worker.done():
            self._worker = loop.create_task(self._keep_working())
        self.comparison.work(0 if asyncio.current_task() is self._worker else _FIRST_WORK)

    async def _keep_working(self) -> None:
        drawn = monotonic()
        while self.comm and self.comparison.done < self.comparison.count:
            self.comparison.work(_WORK)
            if monotonic() > drawn + _REDRAW or self.comparison.done >= self.comparison.count:
                self.redraw()
                drawn = monotonic()
            await asyncio.sleep(_WORK / 10)


def careers_view(saved: Campaign, draft: Campaign, lives: Lives, by_ware: bool = False) -> Html:
    """Coins along the way, and then a column for each player: how they end, or what they buy."""
    differs = saved.economy != draft.economy
    measures = dict(_shopping(saved.economy.shop | draft.economy.shop)) if by_ware else _MEASURES
    rows = [tag("tr", tag("td"), (tag("th", name.capitalize(), scope="col") for name in lives))]
    stranded = []
    for title, measure in (_SHARES | measures).items():
        cells = []
        for name, (before, after) in lives.items():
            old, new = list(map(measure, before)), list(map(measure, after))
            _mean, low, high = estimate(np.subtract(new, old).tolist())
            sign = "▲" if low > 0 else "▼" if high < 0 else ""
            cells.append(_cell(old, new, sign, differs, is_share=title in _SHARES))
            stranded += [name] * (title in _SHARES and sign == "▼")
        rows.append(tag("tr", tag("th", title, scope="row"), cells))
    note = "A band holds 8 in 10 of the careers that get so far. Means have 95% intervals. "
    if differs:
        note += "Dashes and grey are the saved economy. ▲ and ▼ mark a sure rise or fall. "
    note += "The player model has not been checked against people."
    who = format_list(stranded, locale="en_GB")
    return tag(
        "div",
        notice("caution", f"With this draft, fewer {who} players reach the end") if who else None,
        _coin_chart(lives, len(saved.levels), differs),
        tag("table.wb-careers", rows),
        tag("small", note),
    )


def _shopping(on_sale: Collection[Ware]) -> Iterator[tuple[str, Callable[[Life], int]]]:
    def times(ware: Ware, deed: str, life: Life) -> int:
        return sum(getattr(step, deed).count(ware) for step in life)

    looks = [ware for ware in WARES if ware in on_sale and ware not in POWER_UPS]
    for ware, deed in (*product(POWER_UPS, ("used", "bought")), *product(looks, ("bought",))):
        yield f"{ware_name(ware)}, {deed}", partial(times, ware, deed)


def estimate(values: Sequence[float]) -> tuple[float, float, float]:
    """The mean of two or more values, and the ends of its 95% interval, by Student."""
    from scipy.special import stdtrit  # slow to import

    sample = np.asarray(values, float)
    reach = stdtrit(len(sample) - 1, 0.975) * sample.std(ddof=1) / np.sqrt(len(sample))
    return sample.mean(), sample.mean() - reach, sample.mean() + reach


def _share(hits: Sequence[float]) -> tuple[float, float, float]:
    low, high = wilson(sum(hits), len(hits))
    return sum(hits) / len(hits), float(low), float(high)


def _cell(old: list[int], new: list[int], sign: str, differs: bool, *, is_share: bool) -> Html:
    form = ".0%" if is_share else ",.0f" if max(*old, *new) >= 20 else ".1f"
    was, now = map(_share if is_share else estimate, (old, new))

    def figure(selector: str, mark: str, mean: float, *ends: float) -> Html:
        low, high = (f"{max(end, 0):{form}}" for end in ends)
        interval = tag("small", f"{low.removesuffix('%')}–{high}") if low != high else None
        # In front of a figure, the mark would read as the size of the change.
        return tag(selector, tag("b", f"{mean:{form}}", tag("i", mark)), " ", interval)

    former = figure("span.wb-old", "", *was) if differs and was != now else None
    return tag("td", former, " ", figure("span", sign, *now))


def _coin_chart(lives: Lives, levels: int, differs: bool) -> Html:
    lines = []
    for (name, (old, new)), look in zip(lives.items(), SERIES_LOOKS, strict=False):
        lines.append(Series(name.capitalize(), "line", look.colour, *_coin_spreads(new, levels)))
        if differs:
            lines.append(Series("", "dashes", look.colour, _coin_spreads(old, levels)[0]))
    return level_chart("Coins in hand", range(1, levels + 1), lines, ",.0f")


def _coin_spreads(lives: Sequence[Life], levels: int) -> list[dict[int, float]]:
    """After each number of levels passed, the median coins, and their 10th and 90th percentile."""
    # Reversed, so that the step that passed the level is the one that stays.
    arrivals = [{levels - step.left: step.coins for step in reversed(life)} for life in lives]
    coins = {n: [each[n] for each in arrivals if n in each] for n in set[int]().union(*arrivals)}
    spreads = {passed: np.percentile(held, (50, 10, 90)) for passed, held in coins.items()}
    return [{passed: spread[n] for passed, spread in spreads.items()} for n in range(3)]


def save_effect(
    saved: Campaign, draft: Campaign, save: tuple[str, Progress] | None, opener: Html
) -> Content:
    name, progress = save or ("", None)
    top = tag("div.wb-row.wb-rule", heading("A player's save", name), GAP, opener)
    if progress is None:
        return top, tag("p", "Open a save from the game, to see what the draft does to it.")
    career = Career(saved, progress).settle()  # as the game does when the campaign is opened
    old, new = _holdings(career), _holdings(Career(draft, career.progress).settle())
    figures = []
    for title, value in new.items():
        former = tag("s", f"{old[title]:,}") if old[title] != value else None
        figures.append(tag("div", tag("span", title), former, " ", tag("b", f"{value:,}")))
    if lost := [title.lower() for title in _OWNED if new[title] < old[title]]:
        verdict = notice("caution", f"The draft lowers this player's {', '.join(lost)}")
    else:
        verdict = notice("good", "This player keeps all that they have")
    return top, tag("div.wb-figures", figures), verdict


def _holdings(career: Career) -> dict[str, int]:
    levels = career.campaign.levels.values()
    at_best = reduce(partial(Career.with_win, stars=3), levels, career)
    return {
        "Coins": career.coins,
        "Worth in hints": career.coins // career.campaign.economy.hint_price,
        "Coins still to win": at_best.earned.coins - career.earned.coins,
        **{ware_name(kind): career.power_ups(kind) for kind in POWER_UPS},
        "Player level": career.player_level,
        "Open levels": sum(map(career.is_open, levels)),
    }
