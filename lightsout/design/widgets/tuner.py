"""The curve tuner: sliders in, a chart and thirty boards out."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import ipywidgets

from lightsout.design.building.curves import MAX_SEED
from lightsout.design.building.tuning import Tuning, strays
from lightsout.design.widgets import tuner_views as views
from lightsout.design.widgets.chart import chart
from lightsout.design.widgets.markup import (
    Tone,
    button,
    choices,
    levels_text,
    without_key,
)
from lightsout.design.widgets.surface import Tool, box, level_number, one_of
from lightsout.design.widgets.tier_controls import setting, show_curve, tier_controls
from lightsout.design.words import counted, set_title
from lightsout.errors import InputError
from lightsout.levels import SIZES, TIERS, VARIANTS, LevelSet, Tier, Variant
from lightsout.scoring import Thresholds
from lightsout.ui import Game

_SETS = {variant.name: variant for variant in VARIANTS}
_TABS = ("level", "changes", "stars", "play")


class Tuner(Tool):
    """Retunes the classic sets of a `levels` folder. Only its Save button writes anything."""

    title = "Curve tuner"

    def __init__(
        self, size: int = 5, states: int = 2, level: int = 1, folder: Path | str | None = None
    ) -> None:
        super().__init__(
            {
                "set": self._open_set,
                "select": self._select,
                "tab": self._open_tab,
                "pin": self._toggle_pin,
                "keep": self._keep_old,
                "shuffle": self._shuffle,
                "undo": lambda _: self.tuning.undo(),
                "reload": self._reload,
                "save": self._save,
            }
        )
        self.tuning = Tuning(folder)
        self._variant = _SETS[one_of(Variant(size, states).name, _SETS)]
        self._selected, self._tab = level_number(str(level)), "level"
        self._shown = dict(self.tuning.before)  # each set as it last could be built
        self._refusals: dict[int, str] = {}
        self._game: Any = None
        self._playing: tuple[LevelSet, int] | None = None

        self._header, self._status = self._surface("wb-header"), self._surface()
        self._chart, self._tabs = self._surface("wb-preview"), self._surface()
        self._panel, self._drawer = self._surface(), box("wb-drawer")
        self._cards = {tier: self._surface("wb-preview") for tier in TIERS}
        self.controls = {tier: tier_controls() for tier in TIERS}
        self.star_controls = {
            name: self._watch(
                ipywidgets.IntSlider(
                    description=f"{label} above", max=99, tooltip="par / clicks, %"
                ),
                partial(self._set_stars, name),
            )
            for name, label in (("three", "★★★"), ("two", "★★"))
        }
        self._star_row = box("wb-star-controls", *self.star_controls.values())
        tiers = box("wb-tiers", *map(self._tier_column, TIERS))
        self._lay_out([self._header, self._status, self._chart, tiers, self._tabs, self._drawer])

    def _tier_column(self, tier: Tier) -> Any:
        for name, control in self.controls[tier].items():
            self._watch(control, partial(self._set, tier, name))
        *sliders, seed = self.controls[tier].values()
        shuffle = self._surface()
        shuffle.html = button("Shuffle", "shuffle", tier, kind="wb-small")
        return box(f"wb-tier wb-{tier}", self._cards[tier], *sliders, box("wb-row", seed, shuffle))

    def _set(self, tier: Tier, name: str, value: Any) -> None:
        draft = self.tuning.draft.with_tier(self._variant, tier, **{name: setting(value)})
        self.tuning.change(draft, gesture=(self._variant, tier, name))

    def _set_stars(self, name: str, percent: int) -> None:
        """One threshold pushes the other along, since two stars cannot be the harder to earn."""
        old = self.tuning.draft.stars
        if name == "three":
            new = Thresholds(percent, min(old.two, percent))
        else:
            new = Thresholds(max(old.three, percent), percent)
        self.tuning.change(replace(self.tuning.draft, stars=new), gesture=name)

    def _shuffle(self, value: str) -> None:
        tier, draft = one_of(value, TIERS), self.tuning.draft
        seed = draft.sets[self._variant].tiers[tier].seed % MAX_SEED + 1
        self.tuning.change(draft.with_tier(self._variant, tier, seed=seed))

    def _open_set(self, name: str) -> None:
        self._variant = _SETS[one_of(name, _SETS)]

    def _open_tab(self, name: str) -> None:
        self._tab = one_of(name, _TABS)

    def _select(self, value: str) -> None:
        self._selected = level_number(value)
        if self._tab != "play":
            self._tab = "level"

    def _toggle_pin(self, value: str) -> None:
        number, draft = level_number(value), self.tuning.draft
        pinned = number in draft.sets[self._variant].pins
        board = None if pinned else self._shown[self._variant].levels[number - 1].board
        self.tuning.change(draft.with_pin(self._variant, number, board))

    def _keep_old(self, value: str) -> None:
        number = level_number(value)
        try:
            self.tuning.pin(number, self.tuning.before[self._variant].levels[number - 1].board)
        except InputError as error:  # the status line is far above the button
            self._refusals = {number: without_key(error)}

    def _reload(self, _: str) -> None:
        self.tuning.reload()
        self._shown = dict(self.tuning.before)
        self._news = ("good", "Read the files again. Undo brings back what was not saved")

    def _save(self, _: str) -> None:
        names = ", ".join(path.name for path in self.tuning.save()) or "nothing new"
        self._news = ("good", f"Saved and rebuilt. Written in {self.tuning.folder}: {names}")

    def _draw(self) -> None:
        tuning, variant, problem = self.tuning, self._variant, self._rebuild()
        curves, shown = tuning.draft.sets[variant], self._shown[variant]
        changed = [change.after.number for change in tuning.changes(shown)]
        self._status.html = self._notice(
            ("problem", problem) if problem else self._summary(changed)
        )
        self._header.html = self._header_html(can_save=not problem)
        (self.add_class if problem else self.remove_class)("wb-stale")
        self._chart.html = chart(tuning.before[variant], shown, curves, self._selected)
        for tier in TIERS:
            show_curve(self.controls[tier], variant, curves.tiers[tier])
            self._cards[tier].html = views.tier_cards(
                tier, shown, curves.pins, changed, self._selected
            )
        for name, control in self.star_controls.items():
            control.value = getattr(tuning.draft.stars, name)
        titles = (f"Level {self._selected}", f"Before and after ({len(changed)})", "Stars", "Play")
        tabs = dict(zip(_TABS, titles, strict=True))
        self._tabs.html = choices("Details", "tab", tabs, self._tab, "wb-tabs")
        self._drawer.children = self._drawer_parts(shown, pinned=self._selected in curves.pins)

    def _rebuild(self) -> str:
        """Bring the set on show and all edited sets up to date; what stands in the way."""
        tuning, problems = self.tuning, {}
        for variant in VARIANTS:
            edited = tuning.draft.sets[variant] != tuning.saved.sets[variant]
            if edited or variant == self._variant:
                try:
                    self._shown[variant] = tuning.after(variant)
                except InputError as error:
                    problems[variant] = without_key(error)
        elsewhere = (f"In {set_title(v)}: {text}" for v, text in problems.items())
        return problems.get(self._variant) or next(elsewhere, "")

    def _summary(self, changed: list[int]) -> tuple[Tone, str]:
        harder, easier = strays(self.tuning.draft, self._shown[self._variant])
        if harder or easier:
            numbers, way, cure = (harder, "easy", "lower") if harder else (easier, "hard", "raise")
            return "caution", (
                f"No board {way} enough for the curve was found for {levels_text(numbers)}: "
                f"{cure} the par there too"
            )
        state = "Not saved yet" if not self.tuning.is_saved else "The curves are saved"
        if changed:
            return (
                "plain",
                f"{counted(len(changed), 'board')} changed: {levels_text(changed)}. {state}",
            )
        if self.tuning.is_saved:
            return "plain", "Click a level to see why it is hard, pin what you like, move a slider"
        return "plain", f"No board of this set has changed. {state}"

    def _header_html(self, *, can_save: bool) -> str:
        size, states = self._variant
        urge = "" if self.tuning.is_saved else "wb-primary"
        sizes = {Variant(n, states).name: f"{n}×{n}" for n in SIZES}
        state_counts = {Variant(size, n).name: f"{n} states" for n in (2, 3)}
        return (
            f"<h2>{self.title}</h2>{choices('Size', 'set', sizes, self._variant.name)}"
            f"{choices('States', 'set', state_counts, self._variant.name)}"
            f'<span class="wb-gap"></span>{button("Undo", "undo", enabled=self.tuning.can_undo)}'
            f"{button('Reload', 'reload')}"
            f"{button('Save and rebuild', 'save', kind=urge, enabled=can_save)}"
        )

    def _drawer_parts(self, shown: LevelSet, *, pinned: bool) -> list[Any]:
        match self._tab:
            case "level":
                self._panel.html = views.level_panel(shown, self._selected, pinned=pinned)
            case "changes":
                self._panel.html = views.changes_panel(self.tuning.changes(shown), self._refusals)
                self._refusals = {}
            case "stars":
                self._panel.html = views.stars_panel(shown)
                return [self._star_row, self._panel]
            case "play":
                return [self._loaded_game(shown)]
        return [self._panel]

    def _loaded_game(self, shown: LevelSet) -> Any:
        """The real game on the draft. It restarts only when its set or level has changed."""
        level = self._variant.level_id(self._selected)
        if self._game is None:
            self._game = Game(dict(self._shown), level=level, sandbox=True)
        elif self._playing != (shown, self._selected):
            self._game.load(dict(self._shown), level)
        self._playing = (shown, self._selected)
        return self._game
