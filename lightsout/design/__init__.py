"""The designers' tools. Each name loads on first use, so no tool pays for another's imports."""

# ruff: noqa: F401  (each import is handed on by its name)

from typing import Any


def __getattr__(name: str) -> Any:
    match name:
        case "audit" | "verdict":
            from lightsout.design.analysis.audit import audit, verdict
        case "sweep":
            from lightsout.design.analysis.sweep import sweep
        case "climb_check" | "curve_summary":
            from lightsout.design.analysis.climbs import climb_check, curve_summary
        case "board_features" | "measure":
            from lightsout.design.building.measures import board_features, measure
        case "read_curves":
            from lightsout.design.building.source_files import read_curves
        case "find_boards":
            from lightsout.design.building.search import find_boards
        case "neighbours":
            from lightsout.design.building.nearby import neighbours
        case "Tuning" | "new_pack":
            from lightsout.design.building.tuning import Tuning, new_pack
        case "census" | "estimate_census":
            from lightsout.design.counting.distribution import census, estimate_census
        case "sample_boards" | "scramble_yields":
            from lightsout.design.counting.distribution import sample_boards, scramble_yields
        case "Player" | "population":
            from lightsout.design.players.population import Player, population
        case "difficulty" | "simulate" | "surprisal":
            from lightsout.design.players.trials import difficulty, simulate, surprisal
        case "read_weights" | "write_weights":
            from lightsout.design.players.weights_file import read_weights, write_weights
        case "calibrate":
            from lightsout.design.playtests.calibration import calibrate
        case "playtest_findings":
            from lightsout.design.playtests.findings import playtest_findings
        case "forecast_quits":
            from lightsout.design.playtests.forecast import forecast_quits
        case "rate_levels":
            from lightsout.design.playtests.ratings import rate_levels
        case "compare_versions" | "funnel":
            from lightsout.design.playtests.retention import compare_versions, funnel
        case "planted_difficulties" | "simulated_attempts":
            from lightsout.design.playtests.testers import planted_difficulties, simulated_attempts
        case "recorded_or_simulated" | "simulated_playtest":
            from lightsout.design.playtests.testers import recorded_or_simulated, simulated_playtest
        case "proposal_html":
            from lightsout.design.plots.proposal import proposal_html
        case "graph_board":
            from lightsout.formats.graphs import graph_board
        case "parse_boards":
            from lightsout.formats.boards import parse_boards
        case "read_classic" | "read_packs":
            from lightsout.formats.pack_file import read_classic, read_packs
        case "read_logs":
            from lightsout.formats.playlog import read_logs
        case "read_save" | "save_text":
            from lightsout.formats.save_file import read_save, save_text
        case "board_code" | "read_code":
            from lightsout.formats.short_code import board_code, read_code
        case "levels_folder":
            from lightsout.paths import levels_folder
        case "mending_table":
            from lightsout.play.method import mending_table
        case "Weights":
            from lightsout.play.sight import Weights
        case _:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return locals()[name]


__all__ = sorted(__getattr__.__code__.co_varnames[1:])  # the names that it imports


def __dir__() -> list[str]:
    return __all__
