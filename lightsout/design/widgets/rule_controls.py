"""The controls for a board's rules."""

from typing import Any

import ipywidgets

from lightsout.rules import SHAPE_NAMES, STATE_COUNTS


def rule_controls(sides: range) -> dict[str, Any]:
    """A control for each setting of Rules that is not painted, under the setting's name."""
    return {
        "width": ipywidgets.Dropdown(description="Width", options=sides),
        "height": ipywidgets.Dropdown(description="Height", options=sides),
        "states": ipywidgets.Dropdown(description="States", options=STATE_COUNTS),
        "shape": ipywidgets.Dropdown(description="Press shape", options=SHAPE_NAMES),
        "wrap": ipywidgets.Checkbox(description="Wrap around", indent=False),
    }
