"""The tuner's chart. It is SVG, since matplotlib alone would use up the time for a redraw."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from math import ceil
from typing import NamedTuple

from lightsout.design.building.tuning import measured
from lightsout.levels import Level
from lightsout.ui.runtime.markup import Html, action, tag

_WIDTH, _HEIGHT, _LEFT, _RIGHT = 900, 226, 102, 2
_EFFORT_TOP, _EFFORT_BASE, _PAR_BASE, _SIGHT_BASE = 10, 128, 166, 206
_ROW, _BAR = 30, 23  # the height of a row of bars, and the width of a bar
_BREATHER_COLOUR = "#009e73"


class Stretch(NamedTuple):
    """Levels that follow one curve, with the effort that it asks of them, by level number."""

    colour: str
    numbers: range
    aims: Mapping[int, float]


def chart(
    before: Sequence[Level],
    after: Sequence[Level],
    stretches: Sequence[Stretch],
    pins: Collection[int],
    chosen: int,
    choose: Callable[[int], object],
) -> Html:
    """The levels `after`, over those that were in their places `before`, which may be fewer."""
    both = [[measured(level.board) for level in side] for side in (before[: len(after)], after)]
    pitch = (_WIDTH - _LEFT - _RIGHT) / len(after)
    colours = {number: stretch.colour for stretch in stretches for number in stretch.numbers}
    places, columns = [], []
    for index, (level, runs) in enumerate(zip(after, both[1], strict=True)):
        number, x = level.number, round(_LEFT + (index + 0.5) * pitch, 1)
        colour = _BREATHER_COLOUR if level.breather else colours[number]
        places.append(_Place(number, x, colour, number in pins))
        does = action(choose, number)
        figures = f"par {runs.optimal}, effort {runs.effort:.1f}, {runs.won_by_sight:.0%}"
        parts = (
            tag("title", f"Level {number}: {figures} won by sight"),
            tag("rect", x=x - pitch / 2, width=pitch, height=_HEIGHT, rx=5),
            tag("text", number, x=x, y=_HEIGHT - 5),
        )
        column = tag("g.wb-column", parts, data_action=does.key, data_chosen=number == chosen)
        columns.append(Html(column.text, {does.key: does}))
    shares = ([100 * runs.won_by_sight for runs in side] for side in both)
    return tag(
        "svg.wb-chart.wb-preview",
        columns,
        _effort(places, stretches, *([runs.effort for runs in side] for side in both)),
        _bars(places, "Par", _PAR_BASE, *([runs.optimal for runs in side] for side in both)),
        _bars(places, "Won by sight, %", _SIGHT_BASE, *shares),
        viewBox=f"0 0 {_WIDTH} {_HEIGHT}",
        role="img",
        aria_label="Simulated effort, par and share won by sight, for each level",
    )


class _Place(NamedTuple):
    number: int
    x: float
    colour: str
    is_pinned: bool


def _effort(
    places: Sequence[_Place],
    stretches: Sequence[Stretch],
    old: Sequence[float],
    new: Sequence[float],
) -> Iterator[Html]:
    aims = [aim for stretch in stretches for aim in stretch.aims.values()]
    highest = max([*old, *new, *aims])
    step = next((step for step in (5, 10, 20, 25, 50) if highest <= 5 * step), 100)
    top, x = step * ceil(highest / step), {place.number: place.x for place in places}

    def y(effort: float) -> float:
        return round(_EFFORT_BASE - (_EFFORT_BASE - _EFFORT_TOP) * effort / top, 1)

    def line(kind: str, efforts: Mapping[int, float], colour: str = "") -> Html:
        points = " ".join(f"{x[n]},{y(effort)}" for n, effort in efforts.items())
        return tag(f"polyline.wb-{kind}", points=points, color=colour)

    yield tag("text.wb-axis", "Effort", y=64)
    yield tag("text", "simulated", y=78)
    for tick in range(0, top + 1, step):
        yield tag("path.wb-grid", d=f"M{_LEFT} {y(tick)}H{_WIDTH - _RIGHT}")
        yield tag("text.wb-tick", tick, x=_LEFT - 5, y=y(tick) + 3.5)
    for stretch in stretches:
        yield line("curve", stretch.aims, stretch.colour)
    if old != new:
        yield line("before", dict(zip(x, old, strict=False)))
    yield line("now", dict(zip(x, new, strict=True)))
    for place, effort in zip(places, new, strict=True):
        yield tag("circle.wb-dot", cx=place.x, cy=y(effort), r=4, fill=place.colour)
        if place.is_pinned:
            yield tag("circle.wb-ring", cx=place.x, cy=y(effort), r=6.5)
    for n, kind in enumerate(["now", *["curve"] * bool(aims), *["before"] * (old != new)]):
        yield tag(f"path.wb-{kind}", d=f"M{_LEFT + 14 + 72 * n} 22h18")
        yield tag("text", kind.capitalize(), x=_LEFT + 39 + 72 * n, y=25.5)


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
