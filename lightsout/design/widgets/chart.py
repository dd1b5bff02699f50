"""The tuner's chart. It is SVG, since matplotlib alone would use up the time for a redraw."""

from collections.abc import Callable, Iterator, Sequence
from math import ceil

from lightsout.design.building.curves import SetCurves, numbers_of
from lightsout.design.building.tuning import measured
from lightsout.design.style import TIER_LOOKS
from lightsout.levels import LEVELS_PER_SET, TIERS, LevelSet, tier_of
from lightsout.ui.runtime.markup import Html, action, tag

_WIDTH, _HEIGHT, _LEFT, _RIGHT = 900, 226, 102, 2
_PITCH = (_WIDTH - _LEFT - _RIGHT) / LEVELS_PER_SET
_EFFORT_TOP, _EFFORT_BASE, _PAR_BASE, _SIGHT_BASE = 10, 128, 166, 206
_ROW, _BAR = 30, 23  # the height of a row of bars, and the width of a bar


def chart(
    before: LevelSet, after: LevelSet, curves: SetCurves, chosen: int, choose: Callable[[int], None]
) -> Html:
    both = [[measured(level.board) for level in side.levels] for side in (before, after)]
    columns = []
    for number, runs in enumerate(both[1], 1):
        x, does = _x(number), action(choose, number)
        figures = f"par {runs.optimal}, effort {runs.effort:.1f}, {runs.won_by_sight:.0%}"
        parts = (
            tag("title", f"Level {number}: {figures} won by sight"),
            tag("rect", x=x - _PITCH / 2, width=_PITCH, height=_HEIGHT, rx=5),
            tag("text", number, x=x, y=_HEIGHT - 5),
        )
        column = tag("g.wb-column", parts, data_action=does.key, data_chosen=number == chosen)
        columns.append(Html(column.text, {does.key: does}))
    return tag(
        "svg.wb-chart.wb-preview",
        columns,
        _effort(curves, *([runs.effort for runs in side] for side in both)),
        _bars("Par", _PAR_BASE, *([runs.optimal for runs in side] for side in both)),
        _bars("Won by sight, %", _SIGHT_BASE, *([100 * r.won_by_sight for r in s] for s in both)),
        viewBox=f"0 0 {_WIDTH} {_HEIGHT}",
        role="img",
        aria_label="Simulated effort, par and share won by sight, for each level",
    )


def _x(number: int) -> float:
    return round(_LEFT + (number - 0.5) * _PITCH, 1)


def _effort(curves: SetCurves, old: Sequence[float], new: Sequence[float]) -> Iterator[Html]:
    highest = max(*old, *new, *(curve.effort[1] for curve in curves.tiers.values()))
    step = next(step for step in (5, 10, 20, 25, 50) if highest <= 5 * step or step == 50)
    top = step * ceil(highest / step)

    def y(effort: float) -> float:
        return round(_EFFORT_BASE - (_EFFORT_BASE - _EFFORT_TOP) * effort / top, 1)

    def line(kind: str, efforts: Sequence[float], first: int = 1, colour: str = "") -> Html:
        points = " ".join(f"{_x(n)},{y(effort)}" for n, effort in enumerate(efforts, first))
        return tag(f"polyline.wb-{kind}", points=points, color=colour)

    yield tag("text.wb-axis", "Effort", y=64)
    yield tag("text", "simulated", y=78)
    for tick in range(0, top + 1, step):
        yield tag("path.wb-grid", d=f"M{_LEFT} {y(tick)}H{_WIDTH - _RIGHT}")
        yield tag("text.wb-tick", tick, x=_LEFT - 5, y=y(tick) + 3.5)
    for tier in TIERS:
        yield line(
            "curve", curves.tiers[tier].efforts, numbers_of(tier)[0], TIER_LOOKS[tier].colour
        )
    if old != new:
        yield line("before", old)
    yield line("now", new)
    for n, effort in enumerate(new, 1):
        yield tag("circle.wb-dot", cx=_x(n), cy=y(effort), r=4, fill=TIER_LOOKS[tier_of(n)].colour)
        if n in curves.pins:
            yield tag("circle.wb-ring", cx=_x(n), cy=y(effort), r=6.5)
    for n, kind in enumerate(("now", "curve", "before") if old != new else ("now", "curve")):
        yield tag(f"path.wb-{kind}", d=f"M{_LEFT + 14 + 72 * n} 22h18")
        yield tag("text", kind.capitalize(), x=_LEFT + 39 + 72 * n, y=25.5)


def _bars(name: str, base: int, old: Sequence[float], new: Sequence[float]) -> Iterator[Html]:
    scale = _ROW / max(1, *old, *new)
    yield tag("text.wb-axis", name, y=base - 5)
    for n, (was, value) in enumerate(zip(old, new, strict=True), 1):
        x, height, colour = _x(n) - _BAR / 2, value * scale, TIER_LOOKS[tier_of(n)].colour
        yield tag(
            "rect.wb-fill", x=x, y=base - height, width=_BAR, height=height, rx=2, fill=colour
        )
        if was != value:
            yield tag("path.wb-was", d=f"M{x} {base - was * scale:.1f}h{_BAR}")
        yield tag("text.wb-value", f"{value:.0f}", x=_x(n), y=base - 5)
