"""Many runs of the compiled model at a time. Every machine plays them alike."""

from collections.abc import Sequence
from functools import lru_cache
from threading import get_ident

import numpy as np
from numpy.typing import NDArray

from lightsout.design.intervals import Floats
from lightsout.design.players.features import known_of
from lightsout.design.players.kernel.lanes import Ends, Luck, Runs, lanes_for, play_runs, resample
from lightsout.design.players.kernel.tables import MAX_PLAYERS, Ints, Odds, odds, wiring
from lightsout.design.players.population import Player
from lightsout.design.players.threads import halves, shared_map
from lightsout.design.random_streams import STEP, draws, mix
from lightsout.play.sight import Weights
from lightsout.rules import Rules

_WORTH_SHARING = 2000  # moves, at most, in a call
_STAGE = 4  # moves


def play(
    rules: Rules,
    boards: NDArray[np.uint8],
    runs: int,
    seed: int,
    *,
    weights: Weights,
    players: Sequence[Player],
) -> tuple[Ints, NDArray[np.bool_]]:
    """The moves made, and whether they won, indexed [board, player, run].

    A run's luck comes from the seed, its player's name and its own board, not from the batch.
    """
    groups = (tuple(players[n : n + MAX_PLAYERS]) for n in range(0, len(players), MAX_PLAYERS))
    moves, won = zip(*(_play(rules, boards, runs, seed, weights, g) for g in groups), strict=True)
    return np.concatenate(moves, axis=1), np.concatenate(won, axis=1)


def _play(
    rules: Rules,
    boards: NDArray[np.uint8],
    runs: int,
    seed: int,
    weights: Weights,
    players: tuple[Player, ...],
) -> tuple[Ints, NDArray[np.bool_]]:
    images, shape = wiring(rules).images, (len(boards), len(players), runs)
    tables, limits, sides = _traits(rules, weights, players)
    turned = _counted(rules, boards[:, images].reshape(-1, rules.cell_count))
    starts = np.arange(len(boards))[:, None, None] * len(images) + np.arange(runs) % sides[:, None]
    luck = _luck(boards, seed)[:, None, None] ^ [_dice(runs, player.name) for player in players]
    batch = Runs(
        turned,
        starts.astype(np.int32).ravel(),
        np.tile(np.arange(len(players), dtype=np.int32).repeat(runs), len(boards)),
        limits,
        luck.ravel(),
        pending=np.full(luck.size, rules.cell_count, np.int32),
        plans=turned[:0],
    )
    ends = _finish(rules, tables, batch)
    return ends.moves.reshape(shape), ends.won.reshape(shape)


@lru_cache(maxsize=256)
def _traits(rules: Rules, weights: Weights, players: tuple[Player, ...]) -> tuple[Odds, Ints, Ints]:
    """The players' odds, their move limits, and from how many sides each sees a board."""
    # A chaser starts from each side in turn, so that a turned board is as difficult.
    sides = [len(wiring(rules).images) if "chase" in dict(p.habits) else 1 for p in players]
    limits = [player.move_limit(rules) for player in players]
    tables = odds(rules, tuple(player.weights(weights) for player in players))
    return tables, np.array(limits, np.int32), np.array(sides, np.int32)


def plan_chances(
    rules: Rules,
    boards: NDArray[np.uint8],
    plans: Sequence[NDArray[np.uint8]],
    seed: int,
    weights: Weights,
) -> tuple[Floats, Ints]:
    """For boards of one par, the mean chance that a player follows a row of the board's `plans`.

    Each chance is a fraction and a power of two. A run is held to each row, and after every stage
    the likelier runs take the places of the less likely, as in a particle filter. That leaves the
    estimate unbiased, and far steadier than if a few lucky orders of a long plan decided it.
    """
    counts = [len(rows) for rows in plans]
    edges, owners = np.cumsum([0, *counts]), np.repeat(np.arange(len(boards)), counts)
    luck = _luck(boards, seed)[owners] ^ np.concatenate([_dice(n, "plans") for n in counts])
    cells, left = _counted(rules, boards)[owners], np.concatenate(plans)
    rows, heirs = np.arange(len(left), dtype=np.int32), np.zeros(len(left), np.int32)
    one_player, limits = np.zeros_like(rows), np.array([_STAGE], np.int32)
    tables, pending = odds(rules, (weights,)), np.full_like(rows, rules.cell_count)
    fraction, power = np.ones(len(boards)), np.zeros(len(boards), np.int32)
    for _ in range(0, int(left[0].sum()), _STAGE):
        ends = _finish(rules, tables, Runs(cells, rows, one_player, limits, luck, pending, left))
        luck = mix(luck + STEP)
        resample(ends, edges, luck, fraction, power, heirs)
        cells, left, pending = cells.take(heirs, 0), left.take(heirs, 0), pending.take(heirs)
    return fraction, power


def _counted(rules: Rules, boards: NDArray[np.uint8]) -> NDArray[np.uint8]:
    return np.ascontiguousarray(boards * known_of(rules).counted, np.uint8)


def _luck(boards: NDArray[np.uint8], seed: int) -> Luck:
    return mix((boards + np.uint64(1)) @ _dice(boards.shape[1], f"players/{seed}"))


@lru_cache(maxsize=256)
def _dice(count: int, name: str) -> Luck:
    return draws(count, name)


def _finish(rules: Rules, tables: Odds, runs: Runs) -> Ends:
    count = len(runs.starts)
    ends = Ends(
        np.zeros(count, np.int32), np.zeros(count, bool), np.ones(count), np.zeros(count, np.int32)
    )

    def play_part(part: slice) -> None:
        lanes = lanes_for(rules.cell_count, get_ident())
        play_runs(wiring(rules), tables, runs, ends, lanes, part.start, part.stop)

    is_long = count * int(runs.limits[0]) >= _WORTH_SHARING
    shared_map(play_part, halves(count) if is_long else [slice(0, count)])
    return ends
