"""A chart by level, in SVG that needs no script or style sheet, for the tuner and for proposals.

It is laid out in percentages, so it fills any width while its text keeps its size.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from math import ceil, floor, isfinite, log10
from typing import Literal, NamedTuple

from lightsout.design.style import GRID, INK, MUTED, WARNING
from lightsout.ui.runtime.markup import Html, action, tag

_HEIGHT, _MARGIN = 190, 40  # pixels


class Series(NamedTuple):
    label: str
    look: Literal["line", "dashes", "dots"]
    colour: str
    values: Mapping[int, float]  # by level number
    lows: Mapping[int, float] = {}  # with `highs`: a band, or for dots a whisker each
    highs: Mapping[int, float] = {}


class _Scale(NamedTuple):
    numbers: range
    bottom: float
    top: float

    def x(self, number: int) -> float:
        return round(100 * (number - self.numbers[0] + 0.5) / len(self.numbers), 2)

    def y(self, value: float) -> float:
        return round(_HEIGHT * (self.top - value) / (self.top - self.bottom), 1)


def level_chart(
    title: str,
    numbers: range,
    series: Sequence[Series],
    form: str = "g",
    *,
    marked: Mapping[int, str] = {},
    chosen: int = 0,
    choose: Callable[[int], object] | None = None,
) -> Html:
    """`form` is the figures' format. `marked` levels are shaded, each with a word that says why."""
    series = [_within(each, numbers) for each in series]
    figures = [v for s in series for line in (s.values, s.lows, s.highs) for v in line.values()]
    span = (0, 1) if form.endswith("%") else (min([0, *figures]), max([1, *figures]))
    ticks = _round_ticks(*span)
    scale = _Scale(numbers, ticks[0], ticks[-1])

    def column(number: int) -> Html:
        is_marked, is_chosen = bool(marked.get(number)), number == chosen
        exact = ".1f" if form == "g" else form
        named = (s for s in series if s.label and number in s.values)
        told = [f"{s.label}: {s.values[number]:{exact}}" for s in named]
        width, does = 100 / len(numbers), action(choose, number) if choose else None
        area = tag(
            "rect",
            tag("title", "\n".join([f"Level {number}", *told])),
            x=f"{scale.x(number) - width / 2:.2f}%",
            width=f"{width:.2f}%",
            height=_HEIGHT,
            fill=f"{WARNING}22" if is_marked else "#dcedf8" if is_chosen else "transparent",
            stroke=INK if is_chosen and is_marked else None,
            cursor=does and "pointer",
            data_action=does and does.key,
        )
        return Html(area.text, {does.key: does} if does else {})

    grid = (_gridline(scale.y(tick), format(tick + 0, form)) for tick in ticks)
    lines = (_dots(scale, each) if each.look == "dots" else _line(scale, each) for each in series)
    drawing = tag(
        "svg",
        map(column, numbers),
        tag("g", grid, _level_axis(scale), lines, pointer_events="none"),
        height=_HEIGHT + 34,
        fill=MUTED,
        font_size=11,
        role="img",
        aria_label=title,
        style=f"width:calc(100% - {_MARGIN}px);margin:14px 0 0 {_MARGIN}px;overflow:visible",
    )
    swatch = tag("rect", x=10, width=12, height=10, fill=f"{WARNING}33")
    keys = [_legend(_sign(each), each.label) for each in series if each.label]
    keys += [_legend(swatch, w) for w in dict.fromkeys(marked[n] for n in numbers if n in marked)]
    row = "display:flex;flex-wrap:wrap;align-items:baseline;gap:2px 16px"
    caption = tag("figcaption", tag("b", title, style="flex:auto"), keys, style=row)
    return tag("figure", caption, drawing, style="margin:14px 0 4px")


def _round_ticks(low: float, high: float) -> list[float]:
    """About five steps of 1, 2 or 5 times a power of ten, which cover `low` to `high`.

    >>> _round_ticks(-1, 17)
    [-5, 0, 5, 10, 15, 20]
    """
    unit = 10 ** floor(log10(rough := (high - low) / 5))
    step = next(unit * size for size in (1, 2, 5, 10) if unit * size >= rough)
    return [n * step for n in range(floor(low / step), ceil(high / step) + 1)]


def _within(series: Series, numbers: range) -> Series:
    values = {n: v for n, v in sorted(series.values.items()) if n in numbers and isfinite(v)}
    lows, highs = ({n: end[n] for n in values if n in end} for end in (series.lows, series.highs))
    return series._replace(values=values, lows=lows, highs=highs)


def _gridline(y: float, label: str) -> Iterator[Html]:
    yield tag("line", x2="100%", y1=y, y2=y, stroke=GRID)
    yield tag("text", label.replace("-", "−"), x=-6, y=y + 4, text_anchor="end")


def _level_axis(scale: _Scale) -> Iterator[Html]:
    step = 1 if len(scale.numbers) <= 12 else 5 * ceil(len(scale.numbers) / 50)
    for n in (n for n in scale.numbers if n % step == 0 or n == scale.numbers[0]):
        yield tag("text", n, x=f"{scale.x(n)}%", y=_HEIGHT + 16, text_anchor="middle")
    yield tag("text", "Level", x="50%", y=_HEIGHT + 31, text_anchor="middle")


def _stroke(series: Series) -> dict[str, object]:
    dashes = "5 4" if series.look == "dashes" else None
    return {"stroke": series.colour, "stroke_width": 2, "stroke_dasharray": dashes, "fill": "none"}


def _line(scale: _Scale, series: Series) -> Html:
    def points(figures: Iterable[tuple[int, float]]) -> str:
        return " ".join(f"{scale.x(n)},{scale.y(value)}" for n, value in figures)

    around = points([*series.lows.items(), *sorted(series.highs.items(), reverse=True)])
    outline = points(series.values.items())
    return tag(
        "svg",
        tag("polygon", points=around, fill=f"{series.colour}22") if around else None,
        tag("polyline", points=outline, vector_effect="non-scaling-stroke", **_stroke(series)),
        height=_HEIGHT,
        viewBox=f"0 0 100 {_HEIGHT}",
        preserveAspectRatio="none",
        overflow="visible",
    )


def _dots(scale: _Scale, series: Series) -> Iterator[Html]:
    for number, value in series.values.items():
        x = f"{scale.x(number)}%"
        if number in series.lows:
            low, high = scale.y(series.lows[number]), scale.y(series.highs[number])
            yield tag("line", x1=x, x2=x, y1=low, y2=high, stroke=series.colour, opacity=0.5)
        yield tag("circle", cx=x, cy=scale.y(value), r=3.5, fill=series.colour)


def _sign(series: Series) -> Html:
    dot = tag("circle", cx=14, cy=5, r=3.5, fill=series.colour)
    return dot if series.look == "dots" else tag("path", d="M0 5h22", **_stroke(series))


def _legend(sign: Html, label: str) -> Html:
    icon = tag("svg", sign, width=26, height=10, aria_hidden="true", style="display:inline")
    return tag("span", icon, label, style=f"color:{MUTED};font-size:12px;white-space:nowrap")
