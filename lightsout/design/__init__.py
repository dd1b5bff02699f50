"""The designers' tools. Each name loads on first use, so no tool pays for another's imports."""

# ruff: noqa: F401, I001  (each import is handed on by its name)

from typing import TYPE_CHECKING

from lightsout.design.lazy import lazy_names

if TYPE_CHECKING:
    from lightsout.design.analysis.audit import audit, verdict
    from lightsout.design.analysis.climbs import climb_check, curve_summary
    from lightsout.design.analysis.sweep import sweep
    from lightsout.design.building.measures import board_features, measure
    from lightsout.design.building.nearby import neighbours
    from lightsout.design.building.search import find_boards
    from lightsout.design.building.source_files import read_curves
    from lightsout.design.building.tuning import Tuning, new_pack
    from lightsout.design.counting.distribution import census, estimate_census
    from lightsout.design.counting.distribution import sample_boards, scramble_yields
    from lightsout.design.players.population import Player, population
    from lightsout.design.players.trials import difficulty, simulate, surprisal
    from lightsout.design.players.weights_file import read_weights, write_weights
    from lightsout.design.playtests.calibration import calibrate
    from lightsout.design.playtests.findings import playtest_findings
    from lightsout.design.playtests.forecast import forecast_quits
    from lightsout.design.playtests.ratings import rate_levels
    from lightsout.design.playtests.retention import compare_versions, funnel
    from lightsout.design.playtests.testers import planted_difficulties, simulated_attempts
    from lightsout.design.playtests.testers import recorded_or_simulated, simulated_playtest
    from lightsout.design.plots.proposal import proposal_html
    from lightsout.formats.boards import parse_boards
    from lightsout.formats.graphs import graph_board
    from lightsout.formats.pack_file import read_classic, read_packs
    from lightsout.formats.playlog import read_logs
    from lightsout.formats.save_file import read_save, save_text
    from lightsout.formats.short_code import board_code, read_code
    from lightsout.paths import levels_folder
    from lightsout.play.method import mending_table
    from lightsout.play.sight import Weights

__all__, __getattr__, __dir__ = lazy_names(__name__)
