"""The workbench's plots and tables. Each shows as a notebook cell's value.

Each name loads on first use, so the tools' SVG charts do not wait for matplotlib.
"""

# ruff: noqa: F401, I001  (each import is handed on by its name)

from typing import TYPE_CHECKING

from lightsout.design.lazy import lazy_names

if TYPE_CHECKING:
    from lightsout.design.display import Notice, Table
    from lightsout.design.plots.audit import economy_table, plot_economy, plot_spare_clicks
    from lightsout.design.plots.audit import findings_table, plot_pars, plot_two_players
    from lightsout.design.plots.campaign import plot_boards, plot_outcomes
    from lightsout.design.plots.campaign import plot_coins, plot_sticking_points
    from lightsout.design.plots.curves import level_table, plot_before_after, plot_climb
    from lightsout.design.plots.curves import plot_census, plot_yields, tier_table
    from lightsout.design.plots.curves import plot_effort_by, plot_solve_rates
    from lightsout.design.plots.panels import figure, gallery
    from lightsout.design.plots.playtests import comparison_table
    from lightsout.design.plots.playtests import plot_calibration, plot_first_mistakes
    from lightsout.design.plots.playtests import plot_forecast, plot_funnel, plot_survival
    from lightsout.design.plots.playtests import plot_ratings, retune_table

__all__, __getattr__, __dir__ = lazy_names(__name__)
