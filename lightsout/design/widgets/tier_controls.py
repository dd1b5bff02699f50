"""The sliders of one tier."""

from typing import Any

import ipywidgets

from lightsout.design.building.curves import MAX_SEED, MAX_VARIATION, TierCurve
from lightsout.levels import LEVELS_PER_TIER, Variant

# Where the sliders end: a little past what scrambling finds. curves.toml may go further.
_MOST_CLICKS = {(4, 2): 8, (5, 2): 15, (6, 2): 26, (4, 3): 20, (5, 3): 28, (6, 3): 44}


def tier_controls() -> dict[str, Any]:
    """A control for each setting of TierCurve, under the setting's name."""
    return {
        "clicks": ipywidgets.IntRangeSlider(
            description="Par", min=1, tooltip="Fewest moves, for the first and the last level"
        ),
        "effort": ipywidgets.IntRangeSlider(
            description="Effort",
            min=1,
            tooltip="Moves that simulated players spend on the first and the last level",
        ),
        "bend": ipywidgets.FloatSlider(
            description="Bend",
            min=-1,
            max=1,
            step=0.1,
            readout_format=".1f",
            tooltip="The curve's shape: below 0 it climbs early, above 0 late",
        ),
        "variation": ipywidgets.FloatSlider(
            description="Variation",
            max=MAX_VARIATION,
            step=0.1,
            readout_format=".1f",
            tooltip="How many moves par may stray from the curve",
        ),
        "symmetric": ipywidgets.IntSlider(
            description="Symmetric",
            max=LEVELS_PER_TIER,
            tooltip="How many of the first levels prefer a symmetric board",
        ),
        "seed": ipywidgets.BoundedIntText(
            description="Seed", max=MAX_SEED, tooltip="Another seed, other boards"
        ),
    }


def setting(value: Any) -> Any:
    """A slider's tenths arrive as 0.30000000000000004, and its zero as -0.0."""
    return round(value, 2) + 0.0 if isinstance(value, float) else value


def show_curve(controls: dict[str, Any], variant: Variant, curve: TierCurve) -> None:
    most = _MOST_CLICKS[variant]
    controls["clicks"].max = max(most, curve.clicks[1])
    controls["effort"].max = max(variant.size**2 + 2 * most, curve.effort[1])
    for name, control in controls.items():
        # Sending a slider its own value, rounded, would pull the handle back in mid-drag.
        if setting(control.value) != getattr(curve, name):
            control.value = getattr(curve, name)
