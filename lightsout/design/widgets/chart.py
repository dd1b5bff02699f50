"""The tuner's chart. It is SVG, since matplotlib alone would use up the time for a redraw."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from math import ceil
from typing import NamedTuple

from lightsout.design.building.climb import Cliff
from lightsout.design.building.measures import SCALES, Aim, figure_of
from lightsout.design.style import ACCENT
from lightsout.packs import Level
from lightsout.play.sight import Weights
from lightsout.ui.runtime.markup import Html, action, tag

_WIDTH, _HEIGHT, _LEFT, _RIGHT = 900, 226, 102, 2
_LINE_TOP, _LINE_BASE, _PAR_BASE, _OTHER_BASE = 10, 128, 166, 206
_ROW, _BAR = 30, 23  # the height of a row of bars, and the width of a bar
_BREATHER_COLOUR = "#009e73"


class Band(NamedTuple):
    """The levels on one curve, by number, with what it asks of those that follow it."""

    colour: str
    aims: Mapping[int, Aim | None]


class Marks(NamedTuple):
    """What the chart points out, by level number."""

    pins: Collection[int]
    cliffs: Sequence[Cliff]
    chosen: int
    choose: Callable[[int], object]


def chart(
    before: Sequence[Level],
    after: Sequence[Level],
    bands: Sequence[Band],
    marks: Marks,
    measure: str,
    weights: Weights,
) -> Html:
    """The levels `after`, over those that were in their places `before`, which may be fewer.

    `measure` is drawn as a line, over bars of par and of a second measure.
    """
    both = before[: len(after)], after
    figures = {
        name: [[figure_of(level.board, name, weights) for level in side] for side in both]
        for name in SCALES
    }
    pitch = (_WIDTH - _LEFT - _RIGHT) / len(after)
    colours = {number: band.colour for band in bands for number in band.aims}
    places, columns = [], []
    for index, level in enumerate(after):
        number, x = level.number, round(_LEFT + (index + 0.5) * pitch, 1)
        colour = _BREATHER_COLOUR if level.breather else colours.get(number, ACCENT)
        places.append(_Place(number, x, colour, number in marks.pins))
        does = action(marks.choose, number)
        bits, won, effort = (figures[name][1][index] for name in SCALES)
        about = (
            f"par {level.optimal}, {bits:.1f} bits, effort {effort:.1f}, {won:.0f}% won by sight"
        )
        parts = (
            tag("title", f"Level {number}: {about}"),
            tag("rect", x=x - pitch / 2, width=pitch, height=_HEIGHT, rx=5),
            tag("text", number, x=x, y=_HEIGHT - 5),
        )
        is_chosen = number == marks.chosen
        column = tag("g.wb-column", parts, data_action=does.key, data_chosen=is_chosen)
        columns.append(Html(column.text, {does.key: does}))
    other: str = "surprisal" if measure == "win_rate" else "win_rate"
    title, steep = f"{SCALES[other].title}, {SCALES[other].unit}", [c.number for c in marks.cliffs]
    return tag(
        "svg.wb-chart.wb-preview",
        columns,
        (_cliff(place.x - pitch / 2) for place in places if place.number in steep),
        _line(places, bands, measure, *figures[measure]),
        _bars(places, "Par", _PAR_BASE, *([level.optimal for level in side] for side in both)),
        _bars(places, title, _OTHER_BASE, *figures[other]),
        viewBox=f"0 0 {_WIDTH} {_HEIGHT}",
        role="img",
        aria_label=f"Simulated {SCALES[measure].title.lower()}, par and {title.lower()}, by level",
    )


def _cliff(x: float) -> Html:
    flag = tag("rect", x=x - 15, y=0, width=30, height=14, rx=7), tag("text", "Cliff", x=x, y=10.5)
    return tag("g.wb-cliff", tag("path", d=f"M{x} 14V{_OTHER_BASE}"), flag)


class _Place(NamedTuple):
    number: int
    x: float
    colour: str
    is_pinned: bool


def _line(
    places: Sequence[_Place],
    bands: Sequence[Band],
    measure: str,
    old: Sequence[float],
    new: Sequence[float],
) -> Iterator[Html]:
    x = {place.number: place.x for place in places}
    curves = [
        (colour, {n: a.value for n, a in aims.items() if n in x and a and a.measure == measure})
        for colour, aims in bands
    ]
    aims = [aim for _, wanted in curves for aim in wanted.values()]
    highest = max([1, *old, *new, *aims])
    steps = (1, 2, 5, 10, 20, 25, 50)
    step = next((step for step in steps if highest <= 5 * step), 100 * ceil(highest / 500))
    top = step * ceil(highest / step)

    def y(value: float) -> float:
        return round(_LINE_BASE - (_LINE_BASE - _LINE_TOP) * value / top, 1)

    def line(kind: str, values: Mapping[int, float], colour: str = "") -> Html:
        points = " ".join(f"{x[n]},{y(value)}" for n, value in values.items())
        return tag(f"polyline.wb-{kind}", points=points, color=colour)

    yield tag("text.wb-axis", SCALES[measure].title, y=64)
    yield tag("text", f"in {SCALES[measure].unit},", y=78)
    yield tag("text", "simulated", y=91)
    for tick in range(0, top + 1, step):
        yield tag("path.wb-grid", d=f"M{_LEFT} {y(tick)}H{_WIDTH - _RIGHT}")
        yield tag("text.wb-tick", tick, x=_LEFT - 5, y=y(tick) + 3.5)
    for colour, wanted in curves:
        yield line("curve", wanted, colour)
    if old != new:
        yield line("before", dict(zip(x, old, strict=False)))
    yield line("now", dict(zip(x, new, strict=True)))
    for place, value in zip(places, new, strict=True):
        yield tag("circle.wb-dot", cx=place.x, cy=y(value), r=4, fill=place.colour)
        if place.is_pinned:
            yield tag("circle.wb-ring", cx=place.x, cy=y(value), r=6.5)
    key = _LINE_BASE - 11 if measure == "win_rate" else 22  # the corner that the line leaves free
    for n, kind in enumerate(["now", *["curve"] * bool(aims), *["before"] * (old != new)]):
        yield tag(f"path.wb-{kind}", d=f"M{_LEFT + 14 + 72 * n} {key}h18")
        yield tag("text", kind.capitalize(), x=_LEFT + 39 + 72 * n, y=key + 3.5)


def _bars(
    places: Sequence[_Place], name: str, base: int, old: Sequence[float], new: Sequence[float]
) -> Iterator[Html]:
    scale = _ROW / max(1, *old, *new)
    yield tag("text.wb-axis", name, y=base - 5)
    for place, was, value in zip(places, [*old, *new[len(old) :]], new, strict=True):
        x, height = place.x - _BAR / 2, value * scale
        yield tag(
            "rect.wb-fill", x=x, y=base - height, width=_BAR, height=height, rx=2, fill=place.colour
        )
        if was != value:
            yield tag("path.wb-was", d=f"M{x} {base - was * scale:.1f}h{_BAR}")
        yield tag("text.wb-value", f"{value:.0f}", x=place.x, y=base - 5)
