"""For notebooks: plots of pools and bundles, and a canvas on which to play Grav-85."""

from lightsout.puzzlegen.workbench.player import GravityPlayer
from lightsout.puzzlegen.workbench.plots import (
    Strip,
    bundle_strip,
    curves_plot,
    pool_plot,
    solution_strip,
    weights_plot,
    weights_table,
)

__all__ = [
    "GravityPlayer",
    "Strip",
    "bundle_strip",
    "curves_plot",
    "pool_plot",
    "solution_strip",
    "weights_plot",
    "weights_table",
]
