"""The player model at a campaign level. It has not been checked against people.

A player weighs every press of every piece within reach, by `play.sight`, toward the level's aim.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import product
from math import inf
from random import Random

import numpy as np
from numpy.typing import NDArray

from lightsout.board import Board
from lightsout.campaign import Bomb, CampaignLevel, Move, Press, Run, Undo
from lightsout.campaign.beam import Placement
from lightsout.campaign.economy import PowerUp
from lightsout.campaign.pieces import piece_shape
from lightsout.campaign.plans import moves_for
from lightsout.campaign.position import bomb_changes, distance, press_changes, within_reach
from lightsout.design.campaign.finder import SECONDS_A_MOVE, after_thought
from lightsout.design.players import population
from lightsout.design.players.features import features
from lightsout.design.players.weights_file import read_weights
from lightsout.play.sight import FEATURES, NO_PRESS, Weights, knowledge
from lightsout.rules import Goal, Rules

_RANDOM_MOVES = 60  # where a level sets no limit
_PRACTICE = 0.1  # the share of extra skill that each earlier attempt at a level brings
_WORTH_A_RATIONED_PRESS = 4  # lights
_LARGEST_REACH = 9  # cells, of a bomb or a piece
_GAIN = FEATURES.index("gain")


@dataclass(frozen=True)
class Player(population.Player):
    seconds: int = 3  # a move


PLAYERS = (
    Player("weak", skill=0.8, seconds=4),
    Player("average", skill=1.2, seconds=3),
    Player("strong", skill=2.0, patience=1.5, seconds=2),
)


class MoveChooser:
    """Chooses one player's moves through one run. `weights` are the workspace's unless given."""

    def __init__(
        self, player: Player, random: Random, practice: int = 0, weights: Weights | None = None
    ) -> None:
        self.player, self.random = player, random
        self.weights = _practised(player, practice, weights or read_weights())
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
        was, now = (distance(run.level, each.position.cells) for each in (run, after))
        if not now or after.position.wave > run.position.wave:
            return after
        for kind, move in _finishing_moves(run, +self.kit):
            if not run.obstacle(move):
                self.kit[kind] -= 1
                return run.play(move)
        if now > was and self.kit["undo"] and not after.is_over:
            self.kit["undo"] -= 1
            return after.play(Undo())
        return after

    def next_moves(self, run: Run) -> tuple[Move, ...]:
        """Nothing if the player would rather wait."""
        level, at = run.level, run.position
        pieces = list(filter(level.allows, dict.fromkeys(within_reach(level, at))))
        if run.moves_left == 0 or not pieces or (level.sparks and not at.lit):
            return ()
        views = [_view(level.rules, level.aim, at.cells, p, self._last_of(p)) for p in pieces]
        seen = np.concatenate([table for table, _ in views])
        # A survivor may wait, and does so for a good press when presses are rationed.
        least = _WORTH_A_RATIONED_PRESS if level.moves_allowed else 0
        if level.sparks and seen[:, _GAIN].max() < least:
            return ()
        appeals = seen @ self.weights
        odds = np.exp(appeals - appeals.max()).round(6)  # hides how a machine rounds `exp`
        (self.last,) = self.random.choices([p for _, own in views for p in own], odds.tolist())
        return moves_for(run, self.last)

    def _last_of(self, piece: str) -> int:
        """Another piece can neither undo nor mirror the last press."""
        return self.last[1] if self.last and self.last[0] == piece else NO_PRESS


def _finishing_moves(run: Run, kit: Counter[PowerUp]) -> Iterator[tuple[PowerUp, Move]]:
    """The turned pieces and the bombs that would put every light right."""
    level, at = run.level, run.position
    wrong = {n for n, want in enumerate(level.aim) if want not in (None, at.cells[n])}

    def finishes(changes: dict[int, int]) -> bool:
        return wrong <= changes.keys() and all(level.aim[n] in (None, changes[n]) for n in changes)

    if not 0 < len(wrong) <= _LARGEST_REACH:
        return
    cells = list(enumerate(level.rules.layout.places))
    for (slot, piece), turns in product(enumerate(at.tray), (1, 2, 3)):
        if "rotation" in kit and piece_shape(piece, turns) != piece_shape(piece):
            for cell, place in cells:
                if finishes(press_changes(level, at, cell, slot, turns)):
                    yield "rotation", Press(place, slot, turns)
    if "bomb" in kit:
        yield from (("bomb", Bomb(place)) for n, place in cells if finishes(bomb_changes(level, n)))


@lru_cache(maxsize=256)
def _practised(player: Player, attempts: int, weights: Weights) -> NDArray[np.float64]:
    return np.array(player.weights(weights).scaled(1 + _PRACTICE * attempts).vector)


@lru_cache(maxsize=256)
def _rules_of(rules: Rules, aim: Goal, piece: str) -> Rules:
    return replace(rules, shape=piece_shape(piece), goal=aim)


@lru_cache(maxsize=2**14)
def _view(
    rules: Rules, aim: Goal, cells: tuple[int, ...], piece: str, last: int
) -> tuple[NDArray[np.int16], list[Placement]]:
    """The features of the presses that a piece can make, and those presses."""
    own = _rules_of(rules, aim, piece)
    return features(Board(own, cells), last), [(piece, cell) for cell in knowledge(own).buttons]


def simulated_run(
    level: CampaignLevel, player: Player, random: Random, weights: Weights | None = None
) -> Run:
    """A first attempt, with no hint and no power-up."""
    return MoveChooser(player, random, weights=weights).play_out(Run.start(level))


def random_run(level: CampaignLevel, random: Random) -> Run:
    """Presses at random, at a human pace, for as long as three stars are still possible."""
    run = Run.start(level)
    budgets = [r for r in (*level.two_stars, *level.three_stars) if r.type == "movesRemaining"]
    while run.position.moves_used < _RANDOM_MOVES and all(map(run.meets, budgets)):
        if (run := after_thought(run, SECONDS_A_MOVE)).is_over:
            break
        pieces = list(filter(level.allows, within_reach(level, run.position)))
        if pieces and run.moves_left != 0:
            placement = random.choice(pieces), random.choice(level.rules.buttons)
            run = run.play_all(moves_for(run, placement))
    return run
