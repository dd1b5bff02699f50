"""Simulated players. Their numbers are assumptions that rank levels, not measurements of people.

At each move a player either sees a way to finish and takes its next step, or makes a tempting
press: one that looks good for the lights it puts right at once. Seeing gets harder as more lights
are wrong, and easier with each attempt at the same level.
"""

from dataclasses import dataclass
from functools import lru_cache
from math import exp
from random import Random

import numpy as np

from lightsout.campaign import CampaignLevel, Move, Run, Tick
from lightsout.campaign.pieces import footprints
from lightsout.campaign.plans import best_finish, moves_for, steps_of
from lightsout.campaign.position import Position, distance, within_reach
from lightsout.campaign.search import Array, Plan, Step
from lightsout.design.campaign.finder import SECONDS_A_MOVE
from lightsout.rules import Rules

_EFFORT = 15_000
_PATIENCE = 60  # moves, where a level sets no limit
_PRACTICE = 0.25  # the share of extra sight that each earlier attempt brings


@dataclass(frozen=True)
class Player:
    name: str
    sight: float  # with this many lights wrong, a finish is seen about one time in three
    carelessness: float  # a press that is this many lights worse is about a third as tempting
    seconds: int  # a move


PLAYERS = (Player("weak", 5, 0.8, 4), Player("average", 10, 0.6, 3), Player("strong", 28, 0.4, 2))


class MoveChooser:
    """Chooses one player's moves through one run."""

    def __init__(self, player: Player, random: Random, practice: int = 0) -> None:
        self.player, self.random = player, random
        self.sight = player.sight * (1 + _PRACTICE * practice)
        self.plan: list[Step] = []

    def next_moves(self, run: Run) -> tuple[Move, ...]:
        """Nothing if the player would rather wait."""
        level = run.level
        if run.moves_left == 0 or (level.sparks and not run.position.lit):
            return ()
        wrong = distance(level, run.position.cells)
        if self.random.random() < exp(-wrong / self.sight):
            if level.sparks or not self.plan or not moves_for(run, self.plan[0]):
                self.plan = list(_plan(run))
            if self.plan and not level.sparks:
                return moves_for(run, self.plan.pop(0))
            if self.plan and level.moves_allowed is None:
                return moves_for(run, self.plan[0])
        step = self._tempting(run)
        if step in self.plan:
            self.plan.remove(step)
        else:
            self.plan = []
        return moves_for(run, step) if step else ()

    def _tempting(self, run: Run) -> Step | None:
        level, at = run.level, run.position
        states = level.rules.states
        gain = [
            0 if wanted is None else 1 if wanted != value else 1 - states
            for wanted, value in zip(level.aim, at.cells, strict=True)
        ]
        pieces = list(filter(level.allows, dict.fromkeys(within_reach(level, at))))
        if not pieces:
            return None
        covers = np.vstack([_covers(level.rules, piece) for piece in pieces])
        gains = np.where(covers.any(axis=1), covers @ gain, -np.inf)
        # A survivor may wait, and does so for a good press when presses are rationed.
        if level.sparks and gains.max() < (4 if level.moves_allowed else 0):
            return None
        weights = np.exp((gains - gains.max()) / self.player.carelessness).round(6)
        (choice,) = self.random.choices(range(len(gains)), weights.tolist())
        piece, cell = divmod(choice, level.rules.cell_count)
        return pieces[piece], cell


@lru_cache(maxsize=256)
def _covers(rules: Rules, piece: str) -> Array:
    cells = range(rules.cell_count)
    return np.array([[n in under for n in cells] for under in footprints(rules, piece)], int)


def _plan(run: Run) -> Plan:
    end = best_finish(run, _EFFORT)
    return steps_of(end, since=run.position.moves_used) if end else ()


def has_given_up(at: Position) -> bool:
    return at.moves_used >= _PATIENCE


def simulated_run(level: CampaignLevel, player: Player, random: Random) -> Run:
    """A first attempt, with no hint and no power-up."""
    run, chooser = Run.start(level), MoveChooser(player, random)
    while not (run.is_over or has_given_up(run.position)):
        if level.seconds_allowed and (run := run.play(Tick(player.seconds))).is_over:
            break
        run = run.play_all(chooser.next_moves(run))
    return run


def random_run(level: CampaignLevel, random: Random) -> Run:
    """Presses at random, at a human pace, for as long as three stars are still possible."""
    run = Run.start(level)
    cells = [number for number, under in enumerate(level.rules.effects) if under]
    budgets = [r for r in (*level.two_stars, *level.three_stars) if r.type == "movesRemaining"]
    while not (run.is_over or has_given_up(run.position)) and all(map(run.meets, budgets)):
        if level.seconds_allowed and (run := run.play(Tick(SECONDS_A_MOVE))).is_over:
            break
        pieces = list(filter(level.allows, within_reach(level, run.position)))
        if pieces and run.moves_left != 0:
            run = run.play_all(moves_for(run, (random.choice(pieces), random.choice(cells))))
    return run
