"""The workbench's plots and tables. Each shows as a notebook cell's value.

Each name loads on first use, so the tools' SVG charts do not wait for matplotlib.
"""

# ruff: noqa: F401  (each import is handed on by its name)

from typing import Any

__all__ = [
    "Notice",
    "Table",
    "comparison_table",
    "economy_table",
    "figure",
    "findings_table",
    "gallery",
    "level_table",
    "plot_before_after",
    "plot_boards",
    "plot_calibration",
    "plot_census",
    "plot_climb",
    "plot_coins",
    "plot_economy",
    "plot_effort_by",
    "plot_first_mistakes",
    "plot_forecast",
    "plot_funnel",
    "plot_outcomes",
    "plot_pars",
    "plot_ratings",
    "plot_solve_rates",
    "plot_spare_clicks",
    "plot_sticking_points",
    "plot_survival",
    "plot_two_players",
    "plot_yields",
    "retune_table",
    "tier_table",
]


def __getattr__(name: str) -> Any:
    match name:
        case "Notice" | "Table":
            from lightsout.design.display import Notice, Table
        case (
            "economy_table"
            | "findings_table"
            | "plot_economy"
            | "plot_pars"
            | "plot_spare_clicks"
            | "plot_two_players"
        ):
            from lightsout.design.plots.audit import (
                economy_table,
                findings_table,
                plot_economy,
                plot_pars,
                plot_spare_clicks,
                plot_two_players,
            )
        case "gallery":
            from lightsout.design.plots.boards import gallery
        case "plot_boards" | "plot_coins" | "plot_outcomes" | "plot_sticking_points":
            from lightsout.design.plots.campaign import (
                plot_boards,
                plot_coins,
                plot_outcomes,
                plot_sticking_points,
            )
        case (
            "level_table"
            | "plot_before_after"
            | "plot_climb"
            | "plot_effort_by"
            | "plot_solve_rates"
        ):
            from lightsout.design.plots.curves import (
                level_table,
                plot_before_after,
                plot_climb,
                plot_effort_by,
                plot_solve_rates,
            )
        case "plot_census" | "plot_yields" | "tier_table":
            from lightsout.design.plots.distribution import plot_census, plot_yields, tier_table
        case "figure":
            from lightsout.design.plots.panels import figure
        case (
            "comparison_table"
            | "plot_calibration"
            | "plot_first_mistakes"
            | "plot_forecast"
            | "plot_funnel"
            | "plot_ratings"
            | "plot_survival"
            | "retune_table"
        ):
            from lightsout.design.plots.playtests import (
                comparison_table,
                plot_calibration,
                plot_first_mistakes,
                plot_forecast,
                plot_funnel,
                plot_ratings,
                plot_survival,
                retune_table,
            )
        case _:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return locals()[name]


def __dir__() -> list[str]:
    return __all__
