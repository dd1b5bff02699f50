"""The tuner's chart. It is SVG, since matplotlib alone would use up the time for a redraw."""

from collections.abc import Callable, Sequence
from math import ceil
from typing import NamedTuple

from lightsout.design.building.curves import SetCurves, numbers_of
from lightsout.design.building.tuning import measured
from lightsout.design.style import TIER_LOOKS
from lightsout.levels import LEVELS_PER_SET, TIERS, Level, LevelSet

_WIDTH, _HEIGHT, _LEFT, _RIGHT = 900, 226, 102, 2
_PITCH = (_WIDTH - _LEFT - _RIGHT) / LEVELS_PER_SET
_EFFORT_TOP, _EFFORT_BASE = 10, 128
_ROW = 30  # the height of a row of bars


class _Bars(NamedTuple):
    name: str
    base: int
    value: Callable[[Level], float]
    text: str


_BAR_ROWS = (
    _Bars("Par", 166, lambda level: level.optimal, "{:.0f}"),
    _Bars("Won by sight, %", 206, lambda level: 100 * measured(level.board).won_by_sight, "{:.0f}"),
)


def chart(before: LevelSet, after: LevelSet, curves: SetCurves, selected: int) -> str:
    parts = [
        *(_column(level, level.number == selected) for level in after.levels),
        _effort(before.levels, after.levels, curves),
        *(_bars(row, before.levels, after.levels) for row in _BAR_ROWS),
    ]
    return (
        f'<svg class="wb-chart" viewBox="0 0 {_WIDTH} {_HEIGHT}" role="img" '
        'aria-label="Simulated effort, par and share won by sight, for each level">'
        f"{''.join(parts)}</svg>"
    )


def _x(number: int) -> float:
    return round(_LEFT + (number - 0.5) * _PITCH, 1)


def _column(level: Level, selected: bool) -> str:
    x, runs = _x(level.number), measured(level.board)
    return (
        f'<g class="wb-column{" wb-selected" * selected}" data-action="select" '
        f'data-value="{level.number}"><title>Level {level.number}: par {level.optimal}, '
        f"effort {runs.effort:.1f}, {runs.won_by_sight:.0%} won by sight</title>"
        f'<rect x="{x - _PITCH / 2:.1f}" width="{_PITCH:.1f}" height="{_HEIGHT}" rx="5"/>'
        f'<text x="{x}" y="{_HEIGHT - 5}">{level.number}</text></g>'
    )


def _effort(before: Sequence[Level], after: Sequence[Level], curves: SetCurves) -> str:
    old, new = ([measured(level.board).effort for level in levels] for levels in (before, after))
    highest = max(*old, *new, *(curve.effort[1] for curve in curves.tiers.values()))
    step = next(step for step in (5, 10, 20, 25, 50) if highest <= 5 * step or step == 50)
    top = step * ceil(highest / step)

    def y(effort: float) -> float:
        return round(_EFFORT_BASE - (_EFFORT_BASE - _EFFORT_TOP) * effort / top, 1)

    def line(kind: str, first: int, efforts: Sequence[float], colour: str = "") -> str:
        points = " ".join(f"{_x(n)},{y(effort)}" for n, effort in enumerate(efforts, first))
        return f'<polyline class="{kind}" points="{points}" color="{colour}"/>'

    parts = [
        '<text class="wb-axis" y="64">Effort</text><text class="wb-hint" y="78">simulated</text>'
    ]
    for tick in range(0, top + 1, step):
        parts.append(f'<path class="wb-grid" d="M{_LEFT} {y(tick)}H{_WIDTH - _RIGHT}"/>')
        parts.append(f'<text class="wb-tick" x="{_LEFT - 5}" y="{y(tick) + 3.5}">{tick}</text>')
    for tier in TIERS:
        aim = curves.tiers[tier].efforts
        parts.append(line("wb-aim", numbers_of(tier)[0], aim, TIER_LOOKS[tier].colour))
    parts += [line("wb-before", 1, old) * (old != new), line("wb-now", 1, new)]
    for level, effort in zip(after, new, strict=True):
        x, look = _x(level.number), TIER_LOOKS[level.tier]
        parts.append(
            f'<circle class="wb-dot" cx="{x}" cy="{y(effort)}" r="4" fill="{look.colour}"/>'
        )
        if level.number in curves.pins:
            parts.append(f'<circle class="wb-ring" cx="{x}" cy="{y(effort)}" r="6.5"/>')
    return "".join(parts) + _legend(changed=old != new)


def _legend(*, changed: bool) -> str:
    keys = [("wb-now", "Now"), ("wb-aim", "Curve"), *[("wb-before", "Before")] * changed]
    return "".join(
        f'<path class="{kind}" d="M{_LEFT + 14 + 72 * n} 22h18"/>'
        f'<text class="wb-hint" x="{_LEFT + 39 + 72 * n}" y="25.5">{name}</text>'
        for n, (kind, name) in enumerate(keys)
    )


def _bars(row: _Bars, before: Sequence[Level], after: Sequence[Level]) -> str:
    scale = _ROW / max(1, *map(row.value, [*before, *after]))
    parts = [f'<text class="wb-axis" y="{row.base - 5}">{row.name}</text>']
    for old, new in zip(before, after, strict=True):
        x, value, was = _x(new.number), row.value(new), row.value(old)
        parts.append(
            f'<rect class="wb-fill" x="{x - 11.5:.1f}" y="{row.base - value * scale:.1f}" '
            f'width="23" height="{value * scale:.1f}" rx="2" fill="{TIER_LOOKS[new.tier].colour}"/>'
        )
        if was != value:
            parts.append(
                f'<path class="wb-was" d="M{x - 11.5:.1f} {row.base - was * scale:.1f}h23"/>'
            )
        parts.append(
            f'<text class="wb-value" x="{x}" y="{row.base - 5}">{row.text.format(value)}</text>'
        )
    return "".join(parts)
