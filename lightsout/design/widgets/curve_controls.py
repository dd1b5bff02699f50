"""The sliders of one curve."""

from collections.abc import Sequence
from math import ceil
from typing import Any

import ipywidgets

from lightsout.design.building.curve import MAX_BITS, MAX_SEED, MAX_VARIATION, Curve
from lightsout.design.building.curves import TierCurve
from lightsout.design.building.measures import SCALES, Measure, figure_of
from lightsout.design.building.pack_source import PackSource
from lightsout.design.players.population import CHASER
from lightsout.levels import LEVELS_PER_TIER, Level, Variant
from lightsout.play.sight import Weights
from lightsout.rules import Rules

# Where the sliders end: a little past what scrambling finds. curves.toml may go further.
_MOST_CLICKS = {(4, 2): 8, (5, 2): 15, (6, 2): 26, (4, 3): 20, (5, 3): 28, (6, 3): 44}
_AIMS = {"Surprisal": "surprisal", "Win rate": "win_rate", "Effort": "effort"}
_TOOLTIPS = {
    "clicks": "Fewest moves, for the first and the last level",
    "aim": "The measure by which boards of the right par are chosen",
    "surprisal": "Bits, for the first and the last level. Each halves the chance of a win in par",
    "win_rate": "The percentage won by sight, for the last and the first level",
    "effort": "Moves that simulated players spend on the first and the last level",
    "bend": "The curve's shape: below 0 it climbs early, above 0 late",
    "variation": "How many moves par may stray from the curve",
    "symmetric": "How many of the first levels prefer a symmetric board",
    "seed": "Another seed, other boards",
}


def curve_controls() -> dict[str, Any]:
    """A control for each setting of Curve, under the setting's name."""
    controls = {
        "clicks": ipywidgets.IntRangeSlider(description="Par", min=1),
        "aim": ipywidgets.Dropdown(description="Aim at", options=_AIMS),
        "surprisal": ipywidgets.FloatRangeSlider(step=0.1, readout_format=".1f"),
        "win_rate": ipywidgets.IntRangeSlider(description="Won, %"),
        "effort": ipywidgets.IntRangeSlider(min=1),
        "bend": ipywidgets.FloatSlider(min=-1, max=1, step=0.1, readout_format=".1f"),
        "variation": ipywidgets.FloatSlider(max=MAX_VARIATION, step=0.1, readout_format=".1f"),
        "symmetric": ipywidgets.IntSlider(max=LEVELS_PER_TIER),
        "seed": ipywidgets.BoundedIntText(max=MAX_SEED),
    }
    for name, control in controls.items():
        control.description = control.description or name.capitalize()
        control.tooltip = _TOOLTIPS[name]
    return controls


def setting(value: Any) -> Any:
    """A slider's tenths arrive as 0.30000000000000004, and its zero as -0.0."""
    if isinstance(value, tuple):
        return tuple(map(setting, value))
    return round(value, 2) + 0.0 if isinstance(value, float) else value


def settings_for(
    name: str, value: Any, levels: Sequence[Level], weights: Weights
) -> dict[str, Any]:
    """What a control's new value changes in the curve of `levels`."""
    if name == "aim":
        return {value: _span_of(levels, value, weights)}
    if name == "win_rate":
        return {name: value[::-1]}
    return {"seed" if name == "shuffle" else name: setting(value)}


def _span_of(levels: Sequence[Level], measure: Measure, weights: Weights) -> tuple[int, ...]:
    """A curve that takes up another measure starts from where its levels stand in that."""
    ends = (figure_of(level.board, measure, weights) for level in (levels[0], levels[-1]))
    most = MAX_BITS if measure == "surprisal" else TierCurve.MOST_EFFORT
    return tuple(
        sorted((min(round(end), most) for end in ends), reverse=SCALES[measure].harder < 0)
    )


def show_tier_curve(controls: dict[str, Any], variant: Variant, curve: Curve) -> None:
    _show(controls, curve, _MOST_CLICKS[variant], variant.rules)


def show_pack_curve(controls: dict[str, Any], source: PackSource, curve: Curve) -> None:
    lights = source.rules.cell_count - len(source.rules.holes)
    most = min(2 * lights * (source.rules.states - 1) // 3, Curve.MOST_CLICKS)
    controls["symmetric"].max = max(source.length, curve.symmetric)
    _show(controls, curve, most, source.rules)


def _show(controls: dict[str, Any], curve: Curve, most_clicks: int, rules: Rules) -> None:
    most_bits, most_effort = ceil(1.5 * most_clicks), CHASER.move_limit(rules)
    ends = {"clicks": most_clicks, "surprisal": min(most_bits, MAX_BITS), "effort": most_effort}
    values = curve.settings | {"aim": curve.aim, curve.aim: tuple(sorted(curve.span))}
    for name, control in controls.items():
        if name in SCALES:
            control.layout.display = None if name == curve.aim else "none"
        if name in ends:
            control.max = max([ends[name], *(values[name] or ())])
        # Sending a slider its own value, rounded, would pull the handle back in mid-drag.
        if values[name] is not None and setting(control.value) != values[name]:
            control.value = values[name]
