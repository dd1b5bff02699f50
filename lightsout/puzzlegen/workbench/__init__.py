"""For notebooks: plots of pools and bundles, and a canvas on which to play Grav-85."""

# ruff: noqa: F401, I001  (each import is handed on by its name)

from typing import TYPE_CHECKING

from lightsout.design.lazy import lazy_names

if TYPE_CHECKING:
    from lightsout.puzzlegen.workbench.player import GravityPlayer
    from lightsout.puzzlegen.workbench.plots import Strip, bundle_strip, solution_strip
    from lightsout.puzzlegen.workbench.plots import curves_plot, pool_plot
    from lightsout.puzzlegen.workbench.plots import weights_plot, weights_table

__all__, __getattr__, __dir__ = lazy_names(__name__)
