"""A set's difficulty, level by level. It is SVG, since matplotlib would use up a redraw's time."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from math import ceil, floor, isfinite, log10
from typing import NamedTuple, TypeAlias

from lightsout.design.building.checks import Cliff
from lightsout.design.building.measures import Aim, Measure, figures_of, measure_named
from lightsout.design.style import ACCENT
from lightsout.packs import Level
from lightsout.play.sight import Weights
from lightsout.ui.runtime.markup import Html, action, tag

Figures: TypeAlias = Mapping[int, float]  # by level number, where the measure applies

NOVICE, TAUGHT = "win_rate", "method_moves"  # the measures by which the two players are shown

_WIDTH, _HEIGHT, _LEFT, _RIGHT = 900, 246, 102, 30
_LINE_TOP, _LINE_BASE, _PAR_BASE, _OTHER_BASE = 30, 148, 186, 226
_ROW, _BAR = 30, 22  # the height of a row of bars, and the width of a bar
_TICKS = 4  # steps on each axis, so that the two share their grid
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
    chased: Collection[int] = ()  # the levels that fall to one chase


class _Series(NamedTuple):
    measure: Measure
    old: Figures
    new: Figures


class _Place(NamedTuple):
    x: float
    colour: str


class _Axis(NamedTuple):
    least: float
    step: float

    def y(self, value: float) -> float:
        share = (value - self.least) / (_TICKS * self.step)
        return round(_LINE_BASE - (_LINE_BASE - _LINE_TOP) * share, 1)

    def ticks(self) -> list[float]:
        return [self.least + n * self.step for n in range(_TICKS + 1)]


def chart(
    before: Sequence[Level],
    after: Sequence[Level],
    bands: Sequence[Band],
    marks: Marks,
    measure: str,
    weights: Weights,
    beside: str = TAUGHT,
) -> Html:
    """The levels `after`, over those that were in their places `before`, which may be fewer.

    `measure` is a line on the left axis and `beside` one on the right, over two rows of bars.
    """

    def series(name: str) -> _Series:
        sides = (zip(after, figures_of(s, name, weights), strict=False) for s in (before, after))
        old, new = ({v.number: f for v, f in side if isfinite(f)} for side in sides)
        return _Series(measure_named(name), old, new)

    other = "surprisal" if NOVICE in (measure, beside) else NOVICE
    drawn = first, second, pars, others = [series(n) for n in (measure, beside, "par", other)]
    pitch = (_WIDTH - _LEFT - _RIGHT) / len(after)
    colours = {number: band.colour for band in bands for number in band.aims}
    places = {
        level.number: _Place(
            round(_LEFT + (index + 0.5) * pitch, 1),
            _BREATHER_COLOUR if level.breather else colours.get(level.number, ACCENT),
        )
        for index, level in enumerate(after)
    }
    return tag(
        "svg.wb-chart.wb-preview",
        (_column(number, place.x, pitch, marks, drawn) for number, place in places.items()),
        (_cliff(places[each.number].x - pitch / 2) for each in marks.cliffs),
        _second_line(places, second),
        _first_line(places, first, bands, marks.pins),
        (_flag(place.x, _LINE_BASE - 6) for n, place in places.items() if n in marks.chased),
        _legend(first, second, bands, any(number in marks.chased for number in places)),
        _bars(places, pars, _PAR_BASE),
        _bars(places, others, _OTHER_BASE),
        viewBox=f"0 0 {_WIDTH} {_HEIGHT}",
        role="img",
        aria_label=f"{', '.join(each.measure.title for each in drawn)}, by level",
    )


def _column(number: int, x: float, pitch: float, marks: Marks, drawn: Sequence[_Series]) -> Html:
    facts = [f"{m.title.lower()} {m.text(new[number])}" for m, _, new in drawn if number in new]
    facts += ["falls to one chase"] * (number in marks.chased)
    parts = (
        tag("title", f"Level {number}: {', '.join(dict.fromkeys(facts))}"),
        tag("rect", x=x - pitch / 2, y=20, width=pitch, height=_HEIGHT - 20, rx=5),
        tag("text", number, x=x, y=_HEIGHT - 5),
    )
    does = action(marks.choose, number)
    column = tag("g.wb-column", parts, data_action=does.key, data_chosen=number == marks.chosen)
    return Html(column.text, {does.key: does})


def _cliff(x: float) -> Html:
    flag = tag("rect", x=x - 15, y=20, width=30, height=14, rx=7), tag("text", "Cliff", x=x, y=30.5)
    return tag("g.wb-cliff", tag("path", d=f"M{x} 34V{_OTHER_BASE}"), flag)


def _flag(x: float, y: float) -> Html:
    return tag("path.wb-chased", d=f"M{x - 5} {y - 4}h10l-5 8z")


def _axis(values: Collection[float]) -> _Axis:
    """Round steps that hold the values, and zero."""
    low, high = min([0, *values]), max([0, *values])
    unit = 10.0 ** floor(log10((high - low or _TICKS) / _TICKS))
    steps = (unit * factor for factor in (1, 2, 2.5, 3, 4, 5, 6, 8, 10, 15, 20))
    step = next(s for s in steps if ceil(high / s - 1e-9) - floor(low / s) <= _TICKS)
    return _Axis(floor(low / step) * step, step)


def _line(kind: str, places: Mapping[int, _Place], axis: _Axis, values: Figures) -> Html:
    points = " ".join(f"{places[n].x},{axis.y(value)}" for n, value in values.items())
    return tag(f"polyline.wb-{kind}", points=points)


def _aimed(band: Band, measure: Measure) -> Figures:
    return {n: aim.value for n, aim in band.aims.items() if aim and aim.measure == measure.name}


def _first_line(
    places: Mapping[int, _Place], series: _Series, bands: Sequence[Band], pins: Collection[int]
) -> Iterator[Html]:
    measure, old, new = series
    curves = [{n: aim for n, aim in _aimed(b, measure).items() if n in places} for b in bands]
    axis = _axis([figure for each in (old, new, *curves) for figure in each.values()])
    yield tag("text.wb-axis", measure.title[:12] + "…" * (len(measure.title) > 12), y=84)
    yield tag("text", f"in {measure.unit}" if measure.unit else None, y=98)
    yield tag("text", "simulated" if measure.is_simulated else None, y=111)
    for tick in axis.ticks():
        yield tag("path.wb-grid", d=f"M{_LEFT} {axis.y(tick)}H{_WIDTH - _RIGHT}")
        yield tag("text.wb-tick", f"{tick:g}", x=_LEFT - 5, y=axis.y(tick) + 3.5)
    for band, wanted in zip(bands, curves, strict=True):
        yield tag("g", _line("curve", places, axis, wanted), color=band.colour)
    if old != new:
        yield _line("before", places, axis, old)
    yield _line("now", places, axis, new)
    for number, value in new.items():
        x, colour = places[number]
        yield tag("circle.wb-dot", cx=x, cy=axis.y(value), r=4, fill=colour)
        if number in pins:
            yield tag("circle.wb-ring", cx=x, cy=axis.y(value), r=6.5)


def _second_line(places: Mapping[int, _Place], series: _Series) -> Iterator[Html]:
    if series.new:
        axis = _axis(series.new.values())
        for tick in axis.ticks():
            yield tag("text.wb-beside", f"{tick:g}", x=_WIDTH - _RIGHT + 5, y=axis.y(tick) + 3.5)
        yield _line("beside", places, axis, series.new)
        for number, value in series.new.items():
            yield tag("circle.wb-beside", cx=places[number].x, cy=axis.y(value), r=2.5)


def _named(measure: Measure) -> str:
    return f"{measure.title}, {measure.unit}".removesuffix(", ")


def _legend(
    first: _Series, second: _Series, bands: Sequence[Band], has_flags: bool
) -> Iterator[Html]:
    side = "right axis" if second.new else "does not apply here"
    keys = {
        "now": first.measure.title,
        "curve": "Curve" * any(_aimed(band, first.measure) for band in bands),
        "before": "Before" * (first.old != first.new),
        "beside": f"{_named(second.measure)} ({side})",
        "chased": "Falls to one chase" * has_flags,
    }
    x = _LEFT + 4
    for kind, text in ((kind, text) for kind, text in keys.items() if text):
        yield _flag(x + 12, 10) if kind == "chased" else tag(f"path.wb-{kind}", d=f"M{x} 10h16")
        yield tag("text", text, x=x + 23, y=13.5)
        x += 42 + 6 * len(text)


def _bars(places: Mapping[int, _Place], series: _Series, base: int) -> Iterator[Html]:
    measure, old, new = series
    scale = _ROW / max([1, *old.values(), *new.values()])
    yield tag("text.wb-axis", _named(measure), y=base - 5)
    for number, value in new.items():
        (middle, colour), height = places[number], round(value * scale, 1)
        x = middle - _BAR / 2
        yield tag(
            "rect.wb-fill", x=x, y=base - height, width=_BAR, height=height, rx=2, fill=colour
        )
        if (was := old.get(number, value)) != value:
            yield tag("path.wb-was", d=f"M{x} {base - was * scale:.1f}h{_BAR}")
        yield tag("text.wb-value", f"{value:.0f}", x=middle, y=base - 5)
