"""The controls of one curve, and of the ranges of measures that a curve or a search requires."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from math import ceil, floor, isfinite, log10
from typing import Any, TypeAlias

from lightsout.design.building.measures import MEASURES, Measure, figures_of, measure_named
from lightsout.design.building.source import MAX_SEED, MAX_VARIATION, Stretch
from lightsout.design.widgets.controls import Bounds, Controls
from lightsout.design.widgets.parts import command
from lightsout.packs import Level
from lightsout.play.sight import Weights
from lightsout.rules import Rules
from lightsout.ui.runtime.markup import Action, Html, button, tag

Ranges: TypeAlias = Mapping[str, tuple[float | None, float | None]]  # None leaves an end open

_HEADROOM = 2  # a slider reaches to so many times the set's highest figure
_TIPS = {
    "clicks": "Fewest moves, for the first and the last level",
    "aim": "The measure by which boards of the right par are chosen",
    "bend": "The curve's shape: below 0 it climbs early, above 0 late",
    "variation": "How many moves par may stray from the curve",
    "symmetric": "How many of the first levels prefer a symmetric board",
    "seed": "Another seed, other boards",
    "no_shifts": "No two levels have one shape of lights, in whatever place",
}


def measure_titles() -> dict[str, str]:
    """A designer's own measures may come and go, so this is read at each redraw."""
    return {name: measure.title for name, measure in MEASURES.items()}


def curve_form(
    controls: Controls, retune: partial[None], stretch: Stretch, rules: Rules, reach: Bounds
) -> Iterator[Html]:
    """`retune` is called with a setting's name and its new value. `reach` is the aim's slider's.

    The sliders end a little past what scrambling finds. A number that is typed may go further.
    """
    curve, aim = stretch.curve, measure_named(stretch.curve.aim)
    most = min(2 * len(rules.lights) * (rules.states - 1) // 3, stretch.limits.clicks)
    aims = {name: title for name, title in measure_titles().items() if name != "par"}
    step = _step(aim)
    span = tuple(int(end) if step >= 1 and end % 1 == 0 else end for end in sorted(curve.span))
    rows: list[tuple[Any, ...]] = [
        (controls.span, "clicks", "Par", curve.clicks, (1, most)),
        (controls.select, "aim", "Aim at", aim.name, aims | {aim.name: aim.title}),
        (controls.span, aim.name, aim.title, span, reach, step),
        (controls.slider, "bend", "Bend", curve.bend, (-1, 1), 0.1),
        (controls.slider, "variation", "Variation", curve.variation, (0, MAX_VARIATION), 0.1),
        (controls.slider, "symmetric", "Symmetric", curve.symmetric, (0, stretch.length)),
        (controls.checkbox, "no_shifts", "No shape twice", curve.no_shifts),
    ]
    ends = "the first and the last level" if aim.harder > 0 else "the last and the first level"
    about = f"{aim.title}{f', in {aim.unit},' * bool(aim.unit)} for {ends}"
    for control, name, label, *shown in rows:
        yield control(label, partial(retune, name), *shown, tip=_TIPS.get(name, about))
    seed = controls.number("Seed", partial(retune, "seed"), curve.seed, tip=_TIPS["seed"])
    shuffle = Action(f"shuffle:{retune.args}", partial(retune, "seed", curve.seed % MAX_SEED + 1))
    yield tag("div.wb-row", seed, command("Shuffle", shuffle))
    required = {name: (_closed(low), _closed(high)) for name, low, high in curve.require}
    yield range_controls(controls, partial(retune, "require"), required)


def _closed(end: float) -> float | None:
    return end if isfinite(end) else None


def _step(measure: Measure) -> float:
    return 1 if measure.step >= 1 else 10.0 ** floor(log10(measure.step))


def _figures(levels: Sequence[Level], name: str, weights: Weights) -> list[float]:
    return [figure for figure in figures_of(levels, name, weights) if isfinite(figure)] or [1]


def reach_of(name: str, levels: Sequence[Level], weights: Weights) -> Bounds:
    """How far a measure's slider goes, in a set with these levels."""
    measure, figures = measure_named(name), _figures(levels, name, weights)
    least, most = floor(_HEADROOM * min(0, *figures)), ceil(_HEADROOM * max(1, *figures))
    if measure.unit == "%":
        most = 100
    return measure.least or least, min(most, measure.most or most)


def settings_for(
    name: str, value: Any, levels: Sequence[Level], weights: Weights
) -> dict[str, Any]:
    """What a control's new value changes in the curve of `levels`."""
    if name == "aim":  # a curve that takes up another measure starts from where its levels stand
        figures, step = _figures(levels, value, weights), _step(measure_named(value))
        ends = (round(end, -round(log10(step))) for end in (figures[0], figures[-1]))
        name, value = value, tuple(sorted(ends))
    if name in MEASURES and MEASURES[name].harder < 0:  # it falls, whichever end is typed first
        value = tuple(sorted(value, reverse=True))
    return {name: value}


def range_controls(controls: Controls, change: partial[None], ranges: Ranges) -> Html:
    """A row for each required measure, and a list that adds one. `change` gets all of them."""

    def set_end(_owner: object, name: str, end: int, value: float | None) -> None:
        low, high = ranges[name]
        change({**ranges, name: (low, value) if end else (value, high)})

    def add(_owner: object, name: str) -> None:
        change({**ranges, name: (None, None)} if name else ranges)

    titles, rows = measure_titles(), []
    for name, ends in ranges.items():
        title = titles.get(name, name)
        low, high = (
            controls.number(
                f"{title}, {word}",
                partial(set_end, change.args, name, end),
                ends[end],
                optional=True,
                whole=False,
                placeholder="any",
                hide_label=True,
            )
            for end, word in enumerate(("at least", "at most"))
        )
        others = {other: wanted for other, wanted in ranges.items() if other != name}
        drop = Action(f"drop:{change.args}:{name}", partial(change, others))
        cross = button(".wb-link", drop, "✕", aria_label=f"Drop {title}", data_once=True)
        rows.append(tag("div.wb-range", tag("span", title), low, "–", high, cross))
    unused = {"": "a range of…"} | {n: title for n, title in titles.items() if n not in ranges}
    adder = controls.select("Require", partial(add, change.args), "", unused)
    return tag("div.wb-ranges", rows, adder)
