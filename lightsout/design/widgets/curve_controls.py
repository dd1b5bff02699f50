"""The sliders of one curve."""

from typing import Any

import ipywidgets

from lightsout.design.building.curve import MAX_SEED, MAX_VARIATION, Curve
from lightsout.design.building.pack_source import PackSource
from lightsout.levels import LEVELS_PER_TIER, Variant

# Where the sliders end: a little past what scrambling finds. curves.toml may go further.
_MOST_CLICKS = {(4, 2): 8, (5, 2): 15, (6, 2): 26, (4, 3): 20, (5, 3): 28, (6, 3): 44}
_TOOLTIPS = {
    "clicks": "Fewest moves, for the first and the last level",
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
    return round(value, 2) + 0.0 if isinstance(value, float) else value


def show_tier_curve(controls: dict[str, Any], variant: Variant, curve: Curve) -> None:
    _show(controls, curve, _MOST_CLICKS[variant], variant.size**2)


def show_pack_curve(controls: dict[str, Any], source: PackSource, curve: Curve) -> None:
    lights = source.rules.cell_count - len(source.rules.holes)
    most = min(2 * lights * (source.rules.states - 1) // 3, Curve.MOST_CLICKS)
    controls["symmetric"].max = max(source.length, curve.symmetric)
    _show(controls, curve, most, lights)


def _show(controls: dict[str, Any], curve: Curve, most_clicks: int, lights: int) -> None:
    controls["clicks"].max = max(most_clicks, curve.clicks[1])
    controls["effort"].max = max(lights + 2 * most_clicks, curve.effort[1])
    for name, control in controls.items():
        # Sending a slider its own value, rounded, would pull the handle back in mid-drag.
        if setting(control.value) != getattr(curve, name):
            control.value = getattr(curve, name)
