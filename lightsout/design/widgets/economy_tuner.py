"""The economy tuner: sliders over `economy.toml` in, simulated careers and a real save out."""

import asyncio
from collections.abc import Iterator, Sequence
from functools import partial, reduce
from math import inf
from operator import getitem
from pathlib import Path
from time import monotonic
from typing import NamedTuple

import msgspec

from lightsout.campaign import Campaign
from lightsout.campaign.economy import USUAL_SHOP, WARES, is_power_up
from lightsout.design.campaign.comparison import Comparison
from lightsout.design.campaign.draft import CampaignDraft, Key
from lightsout.design.players.weights_file import read_weights
from lightsout.design.widgets import economy_views as views
from lightsout.design.widgets.controls import Upload
from lightsout.design.widgets.parts import choices, command, heading
from lightsout.design.widgets.tool import Tool, View
from lightsout.design.words import counted
from lightsout.errors import InputError, check_whole
from lightsout.formats.files import read_text
from lightsout.formats.save_file import MAX_LENGTH, read_save
from lightsout.play.progress import Progress
from lightsout.ui.runtime.markup import Content, Html, action, tag
from lightsout.ui.screens.campaign.wording import look_name, power_up_name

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


class Setting(NamedTuple):
    group: str
    label: str
    key: Key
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
        key: Key = "milestones", total, "coins"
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
        label = power_up_name(ware) if is_power_up(ware) else look_name(ware)
        reach, step = (1000, 10) if USUAL_SHOP.get(ware, 1000) < 500 else (8000, 50)
        yield Setting("Shop", label, ("shop", ware), reach, step)


def numbers(campaign: Campaign) -> dict[Key, int]:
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

    def _open_tab(self, name: str) -> None:
        self._tab = name

    def _choose_habit(self, buys_hints: bool) -> None:
        self._buys_hints = buys_hints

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
        tabs = choices("Settings", self._open_tab, {t: t for t in _TABS}, self._tab, "tabs")
        groups = (
            tag("div", heading(group, remark), sliders, role="group", aria_label=group)
            for group, remark in _TABS[self._tab].items()
            if (
                sliders := [
                    self._slider(setting, values[setting.key], setting.key in moved)
                    for setting in settings(drafted)
                    if setting.group == group
                ]
            )
        )
        opener = self.controls.upload("Open a save", self._upload)
        effect = views.save_effect(saved, drafted, self._players_save, opener)
        results = tag("div.wb-economy-results", self._careers(saved, drafted), effect)
        body = tag("div.wb-economy", tag("div", tabs, tag("div.wb-economy-desk", groups)), results)
        if moved:
            return View(
                body, ("caution", f"{counted(len(moved), 'number')} changed, not saved yet")
            )
        return View(body, ("plain", "Move a slider to compare the economy with the saved one"))

    def _slider(self, setting: Setting, value: int, is_moved: bool) -> Html:
        _group, label, key, reach, step, within, _absent = setting
        does, ends = partial(self.draft.set_number, key), (within[0] * step, reach)
        slider = self.controls.slider(label, does, value, ends, step, within, live=False)
        return tag("div.wb-setting", slider, data_moved=is_moved)

    def _careers(self, saved: Campaign, drafted: Campaign) -> Content:
        self.comparison.compare(saved.economy, drafted.economy, self._buys_hints)
        self._work()
        done, count = self.comparison.done, self.comparison.count
        progress = (
            (tag("progress", value=done, max=count), f"{done} of {count} careers each")
            if done < count
            else (f"{count} careers each", command("Play more", action(self._play_more), once=True))
        )
        habits = choices("When stuck", self._choose_habit, _HABITS, self._buys_hints)
        return (
            tag("div.wb-row", tag("h4", "Simulated careers"), habits, tag("span.wb-gap"), progress),
            views.careers(saved, drafted, self.comparison.lives(), self._tab == "Shop")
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
