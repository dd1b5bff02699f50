"""The designers' tools. Each name loads on first use, so no tool pays for another's imports."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lightsout.design.analysis.audit import audit, verdict
    from lightsout.design.analysis.climbs import climb_check
    from lightsout.design.analysis.features import board_features
    from lightsout.design.analysis.findings import playtest_findings
    from lightsout.design.analysis.forecast import forecast_quits
    from lightsout.design.analysis.playtests import funnel, rate_levels
    from lightsout.design.analysis.simulated_logs import (
        planted_difficulties,
        recorded_or_simulated,
        simulated_attempts,
    )
    from lightsout.design.analysis.simulated_testers import simulated_playtest
    from lightsout.design.analysis.versions import compare_versions
    from lightsout.design.building.curves_file import read_curves
    from lightsout.design.building.nearby import neighbours
    from lightsout.design.building.new_packs import new_pack
    from lightsout.design.building.tuning import Tuning
    from lightsout.design.counting.distribution import (
        census,
        estimate_census,
        sample_boards,
        scramble_yields,
    )
    from lightsout.design.players.fit import calibrate
    from lightsout.design.players.plan_chances import surprisal
    from lightsout.design.players.population import Player, population
    from lightsout.design.players.trials import difficulty, simulate
    from lightsout.design.players.weights_file import read_weights, write_weights
    from lightsout.design.plots.proposal import proposal_html
    from lightsout.formats.boards import parse_boards
    from lightsout.formats.level_file import read_classic
    from lightsout.formats.pack_file import read_packs
    from lightsout.formats.playlog import read_logs
    from lightsout.formats.save_file import read_save, save_text
    from lightsout.play.sight import Weights

__all__ = [
    "Player",
    "Tuning",
    "Weights",
    "audit",
    "board_features",
    "calibrate",
    "census",
    "climb_check",
    "compare_versions",
    "difficulty",
    "estimate_census",
    "forecast_quits",
    "funnel",
    "neighbours",
    "new_pack",
    "parse_boards",
    "planted_difficulties",
    "playtest_findings",
    "population",
    "proposal_html",
    "rate_levels",
    "read_classic",
    "read_curves",
    "read_logs",
    "read_packs",
    "read_save",
    "read_weights",
    "recorded_or_simulated",
    "sample_boards",
    "save_text",
    "scramble_yields",
    "simulate",
    "simulated_attempts",
    "simulated_playtest",
    "surprisal",
    "verdict",
    "write_weights",
]

_HOMES = {
    "design.analysis.audit": ["audit", "verdict"],
    "design.analysis.climbs": ["climb_check"],
    "design.analysis.features": ["board_features"],
    "design.analysis.findings": ["playtest_findings"],
    "design.analysis.forecast": ["forecast_quits"],
    "design.analysis.playtests": ["funnel", "rate_levels"],
    "design.analysis.simulated_logs": [
        "planted_difficulties",
        "recorded_or_simulated",
        "simulated_attempts",
    ],
    "design.analysis.versions": ["compare_versions"],
    "design.analysis.simulated_testers": ["simulated_playtest"],
    "design.building.curves_file": ["read_curves"],
    "design.building.nearby": ["neighbours"],
    "design.building.new_packs": ["new_pack"],
    "design.building.tuning": ["Tuning"],
    "design.counting.distribution": [
        "census",
        "estimate_census",
        "sample_boards",
        "scramble_yields",
    ],
    "design.players.plan_chances": ["surprisal"],
    "design.players.population": ["Player", "population"],
    "design.players.fit": ["calibrate"],
    "design.players.trials": ["difficulty", "simulate"],
    "design.players.weights_file": ["read_weights", "write_weights"],
    "design.plots.proposal": ["proposal_html"],
    "formats.boards": ["parse_boards"],
    "formats.level_file": ["read_classic"],
    "formats.pack_file": ["read_packs"],
    "formats.playlog": ["read_logs"],
    "formats.save_file": ["read_save", "save_text"],
    "play.sight": ["Weights"],
}


def __getattr__(name: str) -> object:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"lightsout.{home}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
