"""The curve tuner: sliders in, a chart and thirty boards out."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import ipywidgets

from lightsout.design.building.curves import MAX_SEED, numbers_of
from lightsout.design.building.tuning import Tuning, strays
from lightsout.design.widgets import tuner_views as views
from lightsout.design.widgets.chart import chart
from lightsout.design.widgets.parts import Tone, choices, command, levels_text, notice, without_key
from lightsout.design.widgets.tier_controls import setting, show_curve, tier_controls
from lightsout.design.widgets.tool import Panel, Tool, box
from lightsout.design.words import counted, set_title
from lightsout.errors import InputError
from lightsout.levels import LEVELS_PER_SET, SIZES, TIERS, VARIANTS, LevelSet, Tier, Variant
from lightsout.scoring import Thresholds
from lightsout.ui import Game
from lightsout.ui.runtime.markup import Html, action, tag


class Tuner(Tool):
    """Retunes the classic sets of a `levels` folder. Only its Save button writes anything."""

    title = "Curve tuner"

    def __init__(
        self, size: int = 5, states: int = 2, level: int = 1, folder: Path | str | None = None
    ) -> None:
        super().__init__()
        self._variant, self._tab = Variant(size, states), "level"
        if self._variant not in VARIANTS:
            names = ", ".join(variant.name for variant in VARIANTS)
            raise InputError(f"{self._variant.name!r} is not one of {names}")
        if str(level) not in map(str, range(1, LEVELS_PER_SET + 1)):
            raise InputError(f"levels are numbered 1 to {LEVELS_PER_SET}, not {level!r}")
        self.tuning, self._selected = Tuning(folder), int(level)
        self._shown = dict(self.tuning.before)  # each set as it last could be built
        self._refusals: dict[int, str] = {}
        self._game: Any = None
        self._playing: tuple[LevelSet, int] | None = None

        self._chart, self._tabs, self._panel = (Panel(self.attempt) for _ in range(3))
        self._cards = {tier: Panel(self.attempt) for tier in TIERS}
        self.controls = {tier: tier_controls() for tier in TIERS}
        self.star_controls = {
            name: ipywidgets.IntSlider(
                description=f"{sign} above", max=99, tooltip="par / moves, %"
            )
            for name, sign in (("three", "★★★"), ("two", "★★"))
        }
        for name, control in self.star_controls.items():
            self._watch(control, partial(self._set_stars, name))
        self._star_row = box("wb-star-controls", *self.star_controls.values())
        tiers, self._drawer = box("wb-tiers", *map(self._tier_column, TIERS)), box("wb-drawer")
        self._lay_out(self._chart, tiers, self._tabs, self._drawer)

    def _tier_column(self, tier: Tier) -> Any:
        for name, control in self.controls[tier].items():
            self._watch(control, partial(self._set, tier, name))
        *sliders, seed = self.controls[tier].values()
        shuffle = ipywidgets.Button(description="Shuffle")
        shuffle.on_click(lambda _: self.attempt(self._shuffle, tier))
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

    def _shuffle(self, tier: Tier) -> None:
        seed = self.tuning.draft.sets[self._variant].tiers[tier].seed % MAX_SEED + 1
        self.tuning.change(self.tuning.draft.with_tier(self._variant, tier, seed=seed))

    def _open_set(self, variant: Variant) -> None:
        self._variant = variant

    def _open_tab(self, name: str) -> None:
        self._tab = name

    def _select(self, number: int) -> None:
        self._selected, self._tab = number, "play" if self._tab == "play" else "level"

    def _toggle_pin(self, number: int) -> None:
        pinned = number in self.tuning.draft.sets[self._variant].pins
        board = None if pinned else self._shown[self._variant].levels[number - 1].board
        self.tuning.change(self.tuning.draft.with_pin(self._variant, number, board))

    def _keep_old(self, number: int) -> None:
        try:
            self.tuning.pin(number, self.tuning.before[self._variant].levels[number - 1].board)
        except InputError as error:  # the status line is far above the button
            self._refusals = {number: without_key(error)}

    def _reload(self) -> str:
        self.tuning.reload()
        self._shown = dict(self.tuning.before)
        return "Read the files again. Undo brings back what was not saved"

    def _save(self) -> str:
        names = ", ".join(path.name for path in self.tuning.save()) or "nothing new"
        return f"Saved and rebuilt. Written in {self.tuning.folder}: {names}"

    def _draw(self) -> None:
        tuning, variant, problem = self.tuning, self._variant, self._rebuild()
        curves, shown = tuning.draft.sets[variant], self._shown[variant]
        changed = [change.after.number for change in tuning.changes(shown)]
        sizes = {variant._replace(size=n): f"{n}×{n}" for n in SIZES}
        states = {variant._replace(states=n): f"{n} states" for n in (2, 3)}
        rows = {"Size": sizes, "States": states}
        self._show_header(
            (choices(label, self._open_set, texts, variant) for label, texts in rows.items()),
            command("Undo", action(tuning.undo), tuning.can_undo),
            command("Reload", action(self._reload)),
            command(
                "Save and rebuild", action(self._save), not problem, primary=not tuning.is_saved
            ),
        )
        advice: tuple[Tone, str] = ("problem", problem) if problem else self._summary(changed)
        self._status.show(notice(*(self._news or advice)))
        (self.add_class if problem else self.remove_class)("lo-wb-stale")
        self._chart.show(chart(tuning.before[variant], shown, curves, self._selected, self._select))
        for tier in TIERS:
            show_curve(self.controls[tier], variant, curves.tiers[tier])
            cards = (self._card(n, n in curves.pins, n in changed) for n in numbers_of(tier))
            self._cards[tier].show(views.tier_cards(tier, cards))
        for name, control in self.star_controls.items():
            control.value = getattr(tuning.draft.stars, name)
        tabs = {"level": f"Level {self._selected}", "changes": f"Before and after ({len(changed)})"}
        tabs |= {"stars": "Stars", "play": "Play"}
        self._tabs.show(choices("Details", self._open_tab, tabs, self._tab, "tabs"))
        self._drawer.children = self._drawer_parts(shown, pinned=self._selected in curves.pins)

    def _card(self, number: int, pinned: bool, changed: bool) -> Html:
        level, chosen = self._shown[self._variant].levels[number - 1], number == self._selected
        select, pin = action(self._select, number), action(self._toggle_pin, number)
        return views.card(level, select, pin, chosen=chosen, pinned=pinned, changed=changed)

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
            boards = counted(len(changed), "board")
            return "plain", f"{boards} changed: {levels_text(changed)}. {state}"
        if self.tuning.is_saved:
            return "plain", "Click a level to see why it is hard, pin what you like, move a slider"
        return "plain", f"No board of this set has changed. {state}"

    def _drawer_parts(self, shown: LevelSet, *, pinned: bool) -> list[Any]:
        match self._tab:
            case "level":
                pin = command(
                    "Unpin" if pinned else "Pin", action(self._toggle_pin, self._selected)
                )
                play = command("Play it", action(self._open_tab, "play"))
                self._panel.show(views.level_panel(shown, self._selected, pin, play))
            case "changes":
                cards = [
                    views.change_card(c, self._keep_old, self._refusals.pop(c.after.number, None))
                    for c in self.tuning.changes(shown)
                ]
                empty = "No board of this set has changed. Move a slider to compare."
                self._panel.show(
                    tag("div.wb-changes", cards) if cards else tag("p.wb-empty", empty)
                )
            case "stars":
                self._panel.show(views.stars_panel(shown))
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
