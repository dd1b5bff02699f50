"""How hard a campaign level is, for the novice who goes by sight and for the taught player."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from math import nan
from random import Random
from typing import NamedTuple

from lightsout.board import Board
from lightsout.campaign import CampaignLevel, Press, Run
from lightsout.campaign.level import DARKENING
from lightsout.campaign.plans import stored_run
from lightsout.design.campaign.finder import SECONDS_A_MOVE, after_thought
from lightsout.design.campaign.players import PLAYERS, simulated_run
from lightsout.design.intervals import wilson
from lightsout.design.players.taught import chasers, taught_run
from lightsout.play.sight import Weights
from lightsout.solver import Unsolvable

RUNS = 20 * len(PLAYERS)

_LEAST_WON = {"easy": 0.5, "medium": 0.1}  # by sight; a level that is surely under it is doubted
_JUMP = 2  # moves
_WHOLE_BOARD = {*DARKENING, "perfectClear", "createPattern"}


class Figures(NamedTuple):
    """A figure is NaN where it does not apply."""

    won_by_sight: float  # the share of first attempts, with no hint and no power-up
    par: float  # the moves of the stored run, if it wins
    method_moves: float
    falls_to_one_chase: bool


@lru_cache(maxsize=256)
def figures(level: CampaignLevel, weights: Weights) -> Figures:
    random, stored = Random(0), stored_run(level)
    players = PLAYERS * (RUNS // len(PLAYERS))
    wins = sum(simulated_run(level, player, random, weights).won for player in players)
    par = stored.position.moves_used if stored.won else nan
    return Figures(wins / RUNS, par, _method_moves(level), _chased(level).stars == 3)


def doubt(level: CampaignLevel, pack: Iterable[CampaignLevel], weights: Weights) -> str:
    """Why the level seems harder than its label, or nothing."""
    won, label = figures(level, weights).won_by_sight, f"labelled {level.difficulty}"
    if wilson(won * RUNS, RUNS)[1] < (least := _LEAST_WON.get(level.difficulty, 0)):
        return f"{label}, but sight wins only {won:.0%} of first attempts, under {least:.0%}"
    if level.difficulty == "easy":
        peers = (other for other in pack if other.difficulty == "easy" and other.id != level.id)
        most = max((moves for v in peers if (moves := _wave_par(v, weights)) > 0), default=nan)
        if (own := _wave_par(level, weights)) >= most + _JUMP:
            others = f"no other easy level of its pack takes more than {most:.0f}"
            return f"{label}, but a board takes {own:.0f} moves, and {others}"
    return ""


def _wave_par(level: CampaignLevel, weights: Weights) -> float:
    """A survivor's moves count time, and not the size of a puzzle."""
    return nan if level.sparks else figures(level, weights).par / (1 + len(level.waves))


def _can_be_chased(level: CampaignLevel) -> bool:
    return not (level.has_tray or level.sparks or None in level.aim)


def _aimed(level: CampaignLevel, cells: tuple[int, ...]) -> Board:
    return Board(replace(level.rules, goal=level.aim if any(level.aim) else None), cells)


def _method_moves(level: CampaignLevel) -> float:
    """Whatever the move limit is, so that the curve shows how far the method overruns it."""
    if _can_be_chased(level) and any(goal.type in _WHOLE_BOARD for goal in level.objectives):
        with suppress(Unsolvable):
            runs = [taught_run(_aimed(level, wave.cells)) for wave in (level.board, *level.waves)]
            return sum(run.moves if run else nan for run in runs)
    return nan


def _chased(level: CampaignLevel) -> Run:
    """One chase of each wave, under the level's own limits and scoring."""
    run, places = Run.start(level), level.rules.layout.places
    for wave in range(1 + len(level.waves) if _can_be_chased(level) else 0):
        for light, button in chasers(level.rules).items():
            while run.position.wave == wave and run.position.cells[light] != level.aim[light]:
                if (run := after_thought(run, SECONDS_A_MOVE)).is_over:
                    return run
                run = run.play(Press(places[button]))
    return run
