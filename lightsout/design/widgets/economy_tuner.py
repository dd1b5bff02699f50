"""The economy tuner: sliders over `economy.toml` in, simulated careers and a real save out."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from math import inf
from pathlib import Path
from time import monotonic
from typing import Any

import ipywidgets

from lightsout.campaign.economy import is_power_up
from lightsout.design.campaign.comparison import Comparison
from lightsout.design.campaign.rebalance import Key, Rebalance, Setting, settings
from lightsout.design.players.weights_file import read_weights
from lightsout.design.widgets import economy_views as views
from lightsout.design.widgets.old_tool import Panel, Tool, box, uploaded_text
from lightsout.design.widgets.parts import choices, command, notice
from lightsout.design.words import counted
from lightsout.errors import InputError, check_whole
from lightsout.formats.files import read_text
from lightsout.formats.save_file import MAX_LENGTH, read_save
from lightsout.paths import levels_folder
from lightsout.play.progress import Progress
from lightsout.ui.runtime.markup import action, tag
from lightsout.ui.screens.campaign.wording import look_name, power_up_name

_TABS = {
    "Prices": ("Hints and skips", "Opens for coins"),
    "Pay": ("Coins a level", "Bonus coins", "Coins for a whole pack", "Coins for total stars"),
    "Progress": ("Opens after levels", "Opens at player level", "XP a level", "XP"),
    "Shop": ("Shop",),
}
_HABITS = {True: "Buys hints", False: "Only skips"}
# In seconds: work before an answer to a slider, between looks at the sliders, and between redraws.
_FIRST_WORK, _WORK, _REDRAW = 0.3, 0.05, 1.0


class EconomyTuner(Tool):
    """Rebalances the `economy.toml` of a `levels` folder. Only Save writes anything.

    Each simulated player lives `careers` careers. `save` is a save file exported from the game.
    """

    title = "Economy tuner"

    def __init__(
        self, folder: Path | str | None = None, *, careers: int = 30, save: Path | str | None = None
    ) -> None:
        super().__init__()
        check_whole(careers, "the number of careers", 2, 1000)
        self.rebalance = Rebalance(Path(folder) if folder else levels_folder())
        self._tab, self._buys_hints = "Prices", True
        self._save: tuple[str, Progress] | None = None
        self._worker: asyncio.Task[None] | None = None
        self._start_careers(careers)
        if save:
            self._use_save(str(save), read_text(Path(save).expanduser(), MAX_LENGTH))
        self.upload = ipywidgets.FileUpload(description="Open a save", icon="")
        self._watch(self.upload, self._upload)
        self._tabs, self._careers, self._effect = (Panel(self.attempt) for _ in range(3))
        self._desk = box("wb-economy-desk")
        self._build_sliders()
        results = box("wb-economy-results", self._careers, self.upload, self._effect)
        self._lay_out(box("wb-economy", box("wb-block", self._tabs, self._desk), results))

    def _start_careers(self, count: int) -> None:
        weights = read_weights(self.rebalance.path.parent)
        self.comparison = Comparison(self.rebalance.saved, weights, count)

    def _build_sliders(self) -> None:
        self.sliders: dict[Key, Any] = {}
        groups: dict[str, list[Any]] = {}
        for setting in settings(self.rebalance.saved):
            self.sliders[setting.key] = slider = _slider(setting)
            self._watch(slider, partial(self.rebalance.set, setting.key))
            groups.setdefault(setting.group, []).append(slider)
        self._groups = {
            name: box("wb-block", ipywidgets.HTML(views.group_heading(name).text), *sliders)
            for name, sliders in groups.items()
        }

    def _open_tab(self, name: str) -> None:
        self._tab = name

    def _choose_habit(self, buys_hints: bool) -> None:
        self._buys_hints = buys_hints

    def _play_more(self) -> None:
        self.comparison.count *= 2

    def _upload(self, files: Sequence[Any]) -> None:
        if files:
            self._use_save(files[0]["name"], uploaded_text(files[0]))

    def _use_save(self, name: str, text: str) -> None:
        reading = read_save(text)
        if reading.condition == "newer":
            raise InputError(f"{name}: this save is from a newer version of the game")
        if not reading.progress.section("campaign"):
            raise InputError(f"{name}: this is not a save in which the campaign has been played")
        is_damaged = reading.condition == "damaged"
        self._save = f"what could be read of {name}" if is_damaged else name, reading.progress

    def _reload(self) -> str:
        self.rebalance.reload()
        self._follow_files()
        return "Read the files again"

    def _write(self) -> str:
        packs = self.rebalance.saved.packs
        self.rebalance.save()
        if packs != self.rebalance.saved.packs:
            self._follow_files()
        return f"Saved {self.rebalance.path}. The game has the new terms when it is next opened"

    def _follow_files(self) -> None:
        """The levels, the packs' ways in and the model's weights may all have changed."""
        self._start_careers(self.comparison.count)
        self._build_sliders()

    def _draw(self) -> None:
        rebalance, changes = self.rebalance, self.rebalance.changes
        self._show_header(
            None,
            command("Undo", action(rebalance.undo), rebalance.can_undo),
            command("Reload", action(self._reload)),
            command("Save", action(self._write), bool(changes), primary=bool(changes)),
        )
        summary = "Move a slider to compare the economy with the one that is saved"
        if changes:
            summary = f"{counted(len(changes), 'number')} changed, and not saved yet"
        self._status.show(notice(*(self._news or ("plain", summary))))
        self._tabs.show(
            choices("Settings", self._open_tab, {t: t for t in _TABS}, self._tab, "tabs")
        )
        self._desk.children = [self._groups[g] for g in _TABS[self._tab] if g in self._groups]
        for setting in settings(rebalance.draft):
            slider = self.sliders[setting.key]
            slider.value = setting.value
            (slider.add_class if setting.key in changes else slider.remove_class)("lo-wb-moved")
        self._effect.show(views.save_effect(rebalance.saved, rebalance.draft, self._save))
        self.comparison.compare(rebalance.saved.economy, rebalance.draft.economy, self._buys_hints)
        self._work()
        self._draw_careers()

    def _work(self) -> None:
        """In a kernel the careers go on between its messages. A script waits for them all."""
        loop = None
        with suppress(RuntimeError):
            loop = asyncio.get_running_loop()
        self.comparison.work(_FIRST_WORK if loop else inf)
        if loop and (not self._worker or self._worker.done()):
            self._worker = loop.create_task(self._keep_working())

    async def _keep_working(self) -> None:
        drawn = monotonic()
        while self.comm and self.comparison.done < self.comparison.count:
            await asyncio.sleep(_WORK / 10)
            self.comparison.work(_WORK)
            if monotonic() > drawn + _REDRAW or self.comparison.done >= self.comparison.count:
                self._draw_careers()
                drawn = monotonic()

    def _draw_careers(self) -> None:
        done, count = self.comparison.done, self.comparison.count
        progress = (
            (tag("progress", value=done, max=count), f"{done} of {count} careers each")
            if done < count
            else (f"{count} careers each", command("Play more", action(self._play_more)))
        )
        habits = choices("When stuck", self._choose_habit, _HABITS, self._buys_hints)
        self._careers.show(
            tag("div.wb-row", tag("h4", "Simulated careers"), habits, tag("span.wb-gap"), progress),
            views.careers(self.rebalance.saved, self.rebalance.draft, self.comparison.lives())
            if done > 1
            else tag("p.wb-empty", "Playing the first careers…"),
        )


def _slider(setting: Setting) -> Any:
    label: Any = setting.label
    if setting.group == "Shop":
        label = power_up_name(label) if is_power_up(label) else look_name(label)
    is_on_a_step = setting.value % setting.step == 0
    return ipywidgets.IntSlider(
        setting.value,
        min=min(setting.least, setting.value),
        max=max(setting.most, setting.value),
        step=setting.step if is_on_a_step else 1,
        description=label,
        tooltip=f"{setting.group}: {label}",
        readout_format=",d",
        continuous_update=False,
    )
