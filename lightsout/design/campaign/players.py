"""The player model at a campaign level, and how hard a level is for it.

A player weighs every press of every piece within reach, by `play.sight`, toward the level's aim.
The model has not been checked against people.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from math import inf, nan
from random import Random
from typing import NamedTuple

import numpy as np

from lightsout import Board, Unsolvable
from lightsout.campaign import Bomb, CampaignLevel, Move, Press, Run, Tick, Undo
from lightsout.campaign.beam import Placement
from lightsout.campaign.career import power_up_for
from lightsout.campaign.economy import PowerUp
from lightsout.campaign.hints import moves_for, stored_run
from lightsout.campaign.level import DARKENING
from lightsout.campaign.moves import piece_rules
from lightsout.design.intervals import wilson
from lightsout.design.players import population
from lightsout.design.players.taught import chasers, taught_run
from lightsout.play.sight import NO_PRESS, Weights, appeals, lights_of, sightings

SECONDS_A_MOVE = 2  # the fastest pace that a person can keep, for a press or a hold
RUNS = 60  # by which a level is judged

_PRACTICE = 0.1  # the share of extra skill that each earlier attempt at a level brings
_WORTH_A_RATIONED_PRESS = 4  # lights
_LARGEST_REACH = 9  # cells, of a bomb or a piece
_LEAST_WON = {"easy": 0.5, "medium": 0.1}  # by sight; a level that is surely under it is doubted
_JUMP = 2  # moves
_WHOLE_BOARD = {*DARKENING, "perfectClear", "createPattern"}


@dataclass(frozen=True)
class PacedPlayer(population.Player):
    seconds: int = 3  # a move


PLAYERS = (
    PacedPlayer("weak", skill=0.8, seconds=4),
    PacedPlayer("average", skill=1.2, seconds=3),
    PacedPlayer("strong", skill=2.0, patience=1.5, seconds=2),
)


def after_thought(run: Run, seconds: int = SECONDS_A_MOVE) -> Run:
    """Thinking takes time only on a level that has a clock."""
    return run.play(Tick(seconds)) if run.level.seconds_allowed and not run.is_over else run


class MoveChooser:
    """Chooses one player's moves through one run, after so many attempts for `practice`."""

    def __init__(
        self, player: PacedPlayer, random: Random, weights: Weights, practice: int = 0
    ) -> None:
        self.player, self.random = player, random
        self.weights = player.weights(weights).scaled(1 + _PRACTICE * practice)
        self.last: Placement | None = None
        self.kit = Counter[PowerUp]()  # what is left of the power-ups

    def play_out(self, run: Run, power_ups: Iterable[PowerUp] = ()) -> Run:
        """Only a level that sets no limit of its own is ever given up.

        Of the `power_ups`, an undo takes back a press that made the board look worse. A bomb or a
        rotation is used only to finish a board that the player's own press would not.
        """
        level, self.kit = run.level, Counter(power_ups)
        is_open_ended = not (level.moves_allowed or level.seconds_allowed)
        patience = self.player.move_limit(level.rules) if is_open_ended else inf
        while not (run := after_thought(run, self.player.seconds)).is_over:
            if run.position.moves_used >= patience:
                break
            after = run.play_all(self.next_moves(run))
            run = self._helped(run, after) if self.kit.total() and not after.won else after
        return run

    def _helped(self, run: Run, after: Run) -> Run:
        was, now = run.position, after.position
        if not now.distance or now.wave > was.wave:
            return after
        for move in self._finishing_moves(run):
            if (kind := power_up_for(was, move)) and not run.obstacle(move):
                self.kit[kind] -= 1
                return run.play(move)
        if now.distance > was.distance and self.kit["undo"] and not after.is_over:
            self.kit["undo"] -= 1
            return after.play(Undo())
        return after

    def _finishing_moves(self, run: Run) -> Iterator[Move]:
        """The turned pieces and the bombs that would put every light right."""
        at, aim, rules = run.position, run.level.aim, run.level.rules
        wrong = {cell for cell, want in enumerate(aim) if want not in (None, at.cells[cell])}
        if not 0 < len(wrong) <= _LARGEST_REACH:
            return
        places, moves = rules.layout.places, list[Press | Bomb]()  # those that cover every one
        for slot, turns in product(range(len(at.tray)), (1, 2, 3)) if self.kit["rotation"] else ():
            reaches = enumerate(piece_rules(rules, at.tray[slot], turns).effects)
            moves += (Press(places[n], slot, turns) for n, under in reaches if wrong <= {*under})
        if self.kit["bomb"]:
            reaches = enumerate(rules.layout.surroundings)
            moves += (Bomb(places[n]) for n, near in reaches if wrong <= {n, *near})
        for move in moves:
            if all(aim[cell] in (None, state) for cell, state in at.changes(move).items()):
                yield move

    def next_moves(self, run: Run) -> tuple[Move, ...]:
        """Nothing if the player would rather wait."""
        level, at = run.level, run.position
        pieces = filter(level.allows, at.within_reach)
        rules = {piece: piece_rules(level.aimed_rules, piece) for piece in pieces}
        if run.moves_left == 0 or not rules or (level.sparks and not at.lit):
            return ()
        lights = lights_of(Board(level.aimed_rules, at.cells))
        # A survivor may wait, and does so for a good press when presses are rationed.
        least = _WORTH_A_RATIONED_PRESS if level.moves_allowed else 0
        best_gains = (max(sightings(own, lights, NO_PRESS)[0].values()) for own in rules.values())
        if level.sparks and all(gain < least for gain in best_gains):
            return ()
        seen: dict[Placement, float] = {}
        for piece, own in rules.items():
            # Another piece can neither undo nor mirror the last press.
            last = self.last[1] if self.last and self.last[0] == piece else NO_PRESS
            seen |= {(piece, n): v for n, v in appeals(own, self.weights, lights, last).items()}
        logs = np.array(list(seen.values()))
        odds = np.exp(logs - logs.max()).round(6)  # hides how a machine rounds `exp`
        (self.last,) = self.random.choices(list(seen), odds.tolist())
        return moves_for(run, self.last)


class Hardness(NamedTuple):
    """A figure is NaN where it does not apply."""

    won_by_sight: float  # the share of first attempts, with no hint and no power-up
    par: float  # the moves of the stored run, if it wins
    method_moves: float
    falls_to_one_chase: bool


@lru_cache(maxsize=256)
def hardness(level: CampaignLevel, weights: Weights) -> Hardness:
    random, stored = Random(0), stored_run(level)
    players, start = PLAYERS * (RUNS // len(PLAYERS)), Run.start(level)
    wins = sum(MoveChooser(player, random, weights).play_out(start).won for player in players)
    par = stored.position.moves_used if stored.won else nan
    return Hardness(wins / RUNS, par, _method_moves(level), _chased(level).stars == 3)


def doubt(level: CampaignLevel, pack: Iterable[CampaignLevel], weights: Weights) -> str:
    """Why the level seems harder than its label, or nothing."""
    won, label = hardness(level, weights).won_by_sight, f"labelled {level.difficulty}"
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
    return nan if level.sparks else hardness(level, weights).par / (1 + len(level.waves))


def _can_be_chased(level: CampaignLevel) -> bool:
    return not (level.has_tray or level.sparks or None in level.aim)


def _method_moves(level: CampaignLevel) -> float:
    """Whatever the move limit is, so that the curve shows how far the method overruns it."""
    if _can_be_chased(level) and any(goal.type in _WHOLE_BOARD for goal in level.objectives):
        with suppress(Unsolvable):
            waves = level.board, *level.waves
            runs = [taught_run(Board(level.aimed_rules, wave.cells)) for wave in waves]
            return sum(run.moves if run else nan for run in runs)
    return nan


def _chased(level: CampaignLevel) -> Run:
    """One chase of each wave, under the level's own limits and scoring."""
    run, places = Run.start(level), level.rules.layout.places
    for wave in range(1 + len(level.waves) if _can_be_chased(level) else 0):
        for light, button in chasers(level.rules).items():
            while run.position.wave == wave and run.position.cells[light] != level.aim[light]:
                if (run := after_thought(run)).is_over:
                    return run
                run = run.play(Press(places[button]))
    return run
