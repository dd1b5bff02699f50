"""A set's difficulty, level by level. It is SVG, since matplotlib would use up a redraw's time."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import ceil, floor, isfinite, log10
from typing import NamedTuple, TypeAlias

from lightsout.design.building.measures import Measure, figures_of, measure_named
from lightsout.design.building.source import PackSource, Stretch
from lightsout.design.style import ACCENT, TIER_LOOKS
from lightsout.design.widgets.parts import held
from lightsout.packs import Level
from lightsout.play.sight import Weights
from lightsout.ui.runtime.markup import Html, action, tag

_ByLevel: TypeAlias = Mapping[int, float]  # by level number, where the measure applies

NOVICE, TAUGHT = "win_rate", "method_moves"  # the measures by which the two players are shown

_WIDTH, _HEIGHT, _LEFT, _RIGHT = 900, 246, 102, 30
_LINE_TOP, _LINE_BASE, _PAR_BASE, _OTHER_BASE = 30, 148, 186, 226
_ROW, _BAR = 30, 22  # the height of a row of bars, and the width of a bar
_TICKS = 4  # steps on each axis, so that the two share their grid
_BREATHER_COLOUR = "#009e73"


class _Series(NamedTuple):
    measure: Measure
    old: _ByLevel
    new: _ByLevel


class _Axis:
    """Round steps that hold the values, and zero."""

    def __init__(self, values: Collection[float]) -> None:
        low, high = min([0, *values]), max([0, *values])
        unit = 10.0 ** floor(log10((high - low or _TICKS) / _TICKS))
        steps = (unit * factor for factor in (1, 2, 2.5, 3, 4, 5, 6, 8, 10, 15, 20))
        self._step = next(s for s in steps if ceil(high / s - 1e-9) - floor(low / s) <= _TICKS)
        self.ticks = [(floor(low / self._step) + n) * self._step for n in range(_TICKS + 1)]

    def y(self, value: float) -> float:
        share = (value - self.ticks[0]) / (_TICKS * self._step)
        return round(_LINE_BASE - (_LINE_BASE - _LINE_TOP) * share, 1)


def colour_of(stretch: Stretch) -> str:
    return TIER_LOOKS[stretch.tier].colour if stretch.tier else ACCENT


@dataclass(frozen=True)
class SetChart:
    """The levels `after`, over those that were in their places `before`, which may be fewer."""

    source: PackSource
    before: Sequence[Level]
    after: Sequence[Level]
    weights: Weights
    chosen: int
    choose: Callable[[int], object]
    chased: Collection[int]  # the levels that fall to one chase
    cliffs: Collection[int] = ()
    stretches: Sequence[Stretch] = ()  # whose curves are drawn, and colour their levels

    def view(self, measure: str = NOVICE, beside: str = TAUGHT) -> Html:
        """`measure` is a line on the left axis and `beside` one on the right, over rows of bars."""
        other = "surprisal" if NOVICE in (measure, beside) else NOVICE
        drawn = [self._series(name) for name in (measure, beside, "par", other)]
        first, second, pars, others = drawn
        drawing = tag(
            "svg.wb-chart.wb-preview",
            (self._column(level.number, drawn) for level in self.after),
            (_cliff(self._x(number) - self._pitch / 2) for number in self.cliffs),
            self._second_line(second.new),
            self._first_line(first),
            (_flag(self._x(number), _LINE_BASE - 6) for number in self.chased),
            self._legend(first, second),
            self._bars(pars, _PAR_BASE),
            self._bars(others, _OTHER_BASE),
            viewBox=f"0 0 {_WIDTH} {_HEIGHT}",
            role="img",
            aria_label=f"{', '.join(each.measure.title for each in drawn)}, by level",
        )
        return tag("div.wb-scroller", drawing)

    def _series(self, name: str) -> _Series:
        def figures(levels: Sequence[Level]) -> _ByLevel:
            pairs = zip(self.after, figures_of(levels, name, self.weights), strict=False)
            return {level.number: figure for level, figure in pairs if isfinite(figure)}

        return _Series(measure_named(name), figures(self.before), figures(self.after))

    @property
    def _pitch(self) -> float:
        return (_WIDTH - _LEFT - _RIGHT) / len(self.after)

    def _x(self, number: int) -> float:
        return round(_LEFT + (number - self.after[0].number + 0.5) * self._pitch, 1)

    def _colour(self, number: int) -> str:
        if self.after[number - self.after[0].number].breather:
            return _BREATHER_COLOUR
        own = (each for each in self.stretches if number in self.source.numbers(each))
        return next(map(colour_of, own), ACCENT)

    def _aims(self, measure: Measure) -> _ByLevel:
        """What the curves ask of the levels that follow them."""
        aims = self.source.aims() if self.stretches else {}
        return {number: aim.value for number, aim in aims.items() if aim.measure == measure.name}

    def _column(self, number: int, drawn: Sequence[_Series]) -> Html:
        facts = [f"{m.title.lower()} {m.text(new[number])}" for m, _, new in drawn if number in new]
        facts += ["falls to one chase"] * (number in self.chased)
        x, does = self._x(number), action(self.choose, number)
        parts = (
            tag("title", f"Level {number}: {', '.join(dict.fromkeys(facts))}"),
            tag("rect", x=x - self._pitch / 2, y=20, width=self._pitch, height=_HEIGHT - 20, rx=5),
            tag("text", number, x=x, y=_HEIGHT - 5),
        )
        column = tag("g.wb-column", parts, data_action=does.key, data_chosen=number == self.chosen)
        return Html(column.text, {does.key: does})

    def _line(self, kind: str, axis: _Axis, values: _ByLevel) -> Html:
        points = " ".join(f"{self._x(n)},{axis.y(value)}" for n, value in values.items())
        return tag(f"polyline.wb-{kind}", points=points)

    def _first_line(self, series: _Series) -> Iterator[Html]:
        (measure, old, new), aims, pins = series, self._aims(series.measure), held(self.source)
        aims = {level.number: aims[level.number] for level in self.after if level.number in aims}
        axis = _Axis([*old.values(), *new.values(), *aims.values()])
        yield tag("text.wb-axis", measure.title[:12] + "…" * (len(measure.title) > 12), y=84)
        yield tag("text", f"in {measure.unit}" if measure.unit else None, y=98)
        yield tag("text", "simulated" if measure.is_simulated else None, y=111)
        for tick in axis.ticks:
            yield tag("path.wb-grid", d=f"M{_LEFT} {axis.y(tick)}H{_WIDTH - _RIGHT}")
            yield tag("text.wb-tick", f"{tick:g}", x=_LEFT - 5, y=axis.y(tick) + 3.5)
        for stretch in self.stretches:
            curve = {n: aim for n, aim in aims.items() if n in self.source.numbers(stretch)}
            yield tag("g", self._line("curve", axis, curve), color=colour_of(stretch))
        if old != new:
            yield self._line("before", axis, old)
        yield self._line("now", axis, new)
        for number, value in new.items():
            x, y = self._x(number), axis.y(value)
            yield tag("circle.wb-dot", cx=x, cy=y, r=4, fill=self._colour(number))
            if number in pins:
                yield tag("circle.wb-ring", cx=x, cy=y, r=6.5)

    def _second_line(self, values: _ByLevel) -> Iterator[Html]:
        if values:
            axis, x = _Axis(values.values()), _WIDTH - _RIGHT + 5
            for tick in axis.ticks:
                yield tag("text.wb-beside", f"{tick:g}", x=x, y=axis.y(tick) + 3.5)
            yield self._line("beside", axis, values)
            for number, value in values.items():
                yield tag("circle.wb-beside", cx=self._x(number), cy=axis.y(value), r=2.5)

    def _legend(self, first: _Series, second: _Series) -> Iterator[Html]:
        side = "right axis" if second.new else "does not apply here"
        keys = {
            "now": first.measure.title,
            "curve": "Curve" * bool(self._aims(first.measure)),
            "before": "Before" * (first.old != first.new),
            "beside": f"{_named(second.measure)} ({side})",
            "chased": "Falls to one chase" * bool(self.chased),
        }
        x = _LEFT + 4
        for kind, text in ((kind, text) for kind, text in keys.items() if text):
            yield _flag(x + 12, 10) if kind == "chased" else tag(f"path.wb-{kind}", d=f"M{x} 10h16")
            yield tag("text", text, x=x + 23, y=13.5)
            x += 42 + 6 * len(text)

    def _bars(self, series: _Series, base: int) -> Iterator[Html]:
        measure, old, new = series
        scale = _ROW / max([1, *old.values(), *new.values()])
        yield tag("text.wb-axis", _named(measure), y=base - 5)
        for number, value in new.items():
            x, height = self._x(number) - _BAR / 2, round(value * scale, 1)
            box = {"x": x, "y": base - height, "width": _BAR, "height": height}
            yield tag("rect.wb-fill", rx=2, fill=self._colour(number), **box)
            if (was := old.get(number, value)) != value:
                yield tag("path.wb-was", d=f"M{x} {base - was * scale:.1f}h{_BAR}")
            yield tag("text.wb-value", f"{value:.0f}", x=self._x(number), y=base - 5)


def _cliff(x: float) -> Html:
    flag = tag("rect", x=x - 15, y=20, width=30, height=14, rx=7), tag("text", "Cliff", x=x, y=30.5)
    return tag("g.wb-cliff", tag("path", d=f"M{x} 34V{_OTHER_BASE}"), flag)


def _flag(x: float, y: float) -> Html:
    return tag("path.wb-chased", d=f"M{x - 5} {y - 4}h10l-5 8z")


def _named(measure: Measure) -> str:
    return f"{measure.title}, {measure.unit}".removesuffix(", ")
