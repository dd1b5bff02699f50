"""The middle of the tuner: boards and sliders, for a classic set or for a pack."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import ipywidgets

from lightsout.design.building.climb import curve_aims
from lightsout.design.building.curve import MAX_SEED
from lightsout.design.building.curves import numbers_of
from lightsout.design.building.measures import SCALES, Measure
from lightsout.design.building.pack_source import PackSource
from lightsout.design.building.tuning import Tuning
from lightsout.design.style import TIER_LOOKS
from lightsout.design.widgets import tuner_views as views
from lightsout.design.widgets.chart import Stretch
from lightsout.design.widgets.curve_controls import (
    curve_controls,
    settings_for,
    show_pack_curve,
    show_tier_curve,
)
from lightsout.design.widgets.old_tool import Panel, Watch, box
from lightsout.design.widgets.parts import heading
from lightsout.design.words import counted, rules_text
from lightsout.levels import TIERS, VARIANTS, Level, LevelSet, Tier
from lightsout.ui.runtime.markup import Html, tag

_CLICKED = ("shuffle", "aim")  # each use of these is a step of its own to undo
_PACK_COLOUR = "#0072b2"


def _sliders(
    controls: Mapping[str, Any],
    attempt: Callable[..., None],
    watch: Watch,
    change: Callable[[str, Any], None],
) -> list[Any]:
    for name, control in controls.items():
        watch(control, partial(change, name))
    *sliders, seed = controls.values()
    shuffle = ipywidgets.Button(description="Shuffle")
    shuffle.on_click(lambda _: attempt(change, "shuffle", seed.value % MAX_SEED + 1))
    return [*sliders, box("wb-row", seed, shuffle)]


class ClassicDesk:
    """`plot` hears of the measure that a control has changed."""

    def __init__(
        self,
        tuning: Tuning,
        attempt: Callable[..., None],
        watch: Watch,
        plot: Callable[[Measure], None],
    ) -> None:
        self._plot, self._levels = plot, tuple[Level, ...]()
        self._tuning, self._variant = tuning, VARIANTS[0]
        self.controls = {tier: curve_controls() for tier in TIERS}
        self._cards = {tier: Panel(attempt) for tier in TIERS}
        columns = (
            box(
                f"wb-tier wb-{tier}",
                self._cards[tier],
                *_sliders(self.controls[tier], attempt, watch, partial(self._set, tier)),
            )
            for tier in TIERS
        )
        self.widget = box("wb-tiers", *columns)

    def _set(self, tier: Tier, name: str, value: Any) -> None:
        levels, draft = [v for v in self._levels if v.tier == tier], self._tuning.draft
        settings = settings_for(name, value, levels, draft.weights)
        draft = draft.with_tier(self._variant, tier, **settings)
        self._tuning.change(draft, None if name in _CLICKED else (self._variant, tier, name))
        if name == "aim" or name in SCALES:
            self._plot(draft.sets[self._variant].tiers[tier].aim)

    def show(self, shown: LevelSet, cards: Mapping[int, Html]) -> list[Stretch]:
        """Draw the set, and give the chart's curves."""
        self._variant, self._levels, stretches = shown.classic, shown.levels, []
        for tier, curve in self._tuning.draft.sets[self._variant].tiers.items():
            numbers = numbers_of(tier)
            show_tier_curve(self.controls[tier], self._variant, curve)
            self._cards[tier].show(views.tier_cards(tier, (cards[n] for n in numbers)))
            aims = dict(zip(numbers, curve.level_aims, strict=True))
            stretches.append(Stretch(TIER_LOOKS[tier].colour, numbers, aims))
        return stretches


class PackDesk:
    def __init__(
        self,
        tuning: Tuning,
        attempt: Callable[..., None],
        watch: Watch,
        plot: Callable[[Measure], None],
    ) -> None:
        self._plot, self._levels = plot, tuple[Level, ...]()
        self._tuning, self._id = tuning, ""
        self.controls = curve_controls()
        self.texts = {
            name: watch(
                ipywidgets.Text(description=name.capitalize(), continuous_update=False),
                partial(self._set_text, name),
            )
            for name in ("title", "description")
        }
        self._cards, self._heading = Panel(attempt), Panel(attempt)
        self._curve = box("wb-tier", *_sliders(self.controls, attempt, watch, self._set))
        settings = box("wb-tier", self._heading, *self.texts.values(), self._curve)
        self.widget = box("wb-tiers wb-pack", self._cards, settings)

    @property
    def _source(self) -> PackSource:
        return self._tuning.draft.packs[self._id]

    def _set(self, name: str, value: Any) -> None:
        draft = self._tuning.draft
        source = self._source.with_curve(**settings_for(name, value, self._levels, draft.weights))
        self._tuning.change(draft.with_pack(source), None if name in _CLICKED else (self._id, name))
        if source.curve and (name == "aim" or name in SCALES):
            self._plot(source.curve.aim)

    def _set_text(self, name: str, text: str) -> None:
        source = self._source.with_text(**{name: text.strip()})
        self._tuning.change(self._tuning.draft.with_pack(source))

    def show(self, shown: LevelSet, cards: Mapping[int, Html]) -> list[Stretch]:
        """Draw the levels that have `cards`, and give the chart's curve."""
        self._id, self._levels = shown.id, shown.levels
        source, style = self._source, f"--tier:{_PACK_COLOUR}"
        about = tag("small", f"{counted(len(source.slots), 'level')}, {rules_text(source.rules)}")
        title = tag("h3", f"{source.pack.title} ", about, style=style)
        self._cards.show(tag("div.wb-preview", title, tag("div.wb-cards", cards.values())))
        remark = None if source.curve else heading("No curve", "this pack is a list of boards")
        self._heading.show(tag("h3", "Settings", style=style), remark)
        for name, control in self.texts.items():
            control.value = getattr(source.pack, name)
        self._curve.layout.display = None if source.curve else "none"
        if source.curve:
            show_pack_curve(self.controls, source, source.curve)
        aims = {n: aim for n, aim in curve_aims(self._tuning.draft, shown).items() if n in cards}
        return [Stretch(_PACK_COLOUR, range(min(cards), max(cards) + 1), aims)]
