"""Many runs of the compiled model at a time. Every machine plays them alike.

Adding, multiplying and dividing round alike everywhere, but a C library's `exp` and `log` do not.
So those come from `decimal`, which rounds correctly. Every run has its own luck, so it does not
matter which thread plays it.
"""

from collections.abc import Sequence
from decimal import Context, Decimal
from functools import lru_cache
from threading import get_ident

import numpy as np
from numpy.typing import NDArray

from lightsout import Rules, solve
from lightsout.batches import shortest_plans_of
from lightsout.board import Board, symmetries
from lightsout.compiling import halves, shared_map
from lightsout.design.intervals import Floats
from lightsout.design.players import kernel
from lightsout.design.players.kernel import FLAGS, Ends, Ints, Luck, Odds, RuleTables, Runs, Shorts
from lightsout.design.players.population import Player
from lightsout.design.random_streams import STEP, draws, mix
from lightsout.play import sight
from lightsout.play.sight import MAX_CELLS, MAX_FORESEEN, NO_PRESS, Weights, knowledge, shared_out

_MAX_PLAYERS = 2**16 // (MAX_CELLS + 1)  # whose odds a lane of 16 bits can index
_WORTH_SHARING = 2000  # moves, at most, in a call
_STAGE = 4  # moves
_DECIMAL = Context(prec=20)
_LN_2 = float(_DECIMAL.ln(2))
_MOST_APPEAL = 150  # so that no product or ratio of odds leaves the range of a float


def play(
    boards: Sequence[Board], runs: int, seed: int, weights: Weights, players: Sequence[Player]
) -> tuple[Ints, NDArray[np.bool_]]:
    """On boards of one set of rules: the moves made, and the wins, indexed [board, player, run].

    A run's luck comes from the seed, its player's name and its own board, not from the batch.
    """
    if len(players) > _MAX_PLAYERS:
        groups = (players[n : n + _MAX_PLAYERS] for n in range(0, len(players), _MAX_PLAYERS))
        parts = (play(boards, runs, seed, weights, group) for group in groups)
        moves, won = (np.concatenate(arrays, axis=1) for arrays in zip(*parts, strict=True))
        return moves, won
    rules, cells = boards[0].rules, _excess(boards)
    images, shape = _tables(rules).images, (len(boards), len(players), runs)
    odds, limits, sides = _traits(rules, weights, tuple(players))
    turned = _counted(rules, cells[:, images].reshape(-1, rules.cell_count))
    starts = np.arange(len(boards))[:, None, None] * len(images) + np.arange(runs) % sides[:, None]
    luck = _luck(cells, seed)[:, None, None] ^ [_dice(runs, player.name) for player in players]
    batch = Runs(
        turned,
        starts.astype(np.int32).ravel(),
        np.tile(np.arange(len(players), dtype=np.int32).repeat(runs), len(boards)),
        limits,
        luck.ravel(),
        pending=np.full(luck.size, rules.cell_count, np.int32),
        plans=turned[:0],
    )
    ends = _finish(rules, odds, batch)
    return ends.moves.reshape(shape), ends.won.reshape(shape)


@lru_cache(maxsize=256)
def _traits(rules: Rules, weights: Weights, players: tuple[Player, ...]) -> tuple[Odds, Ints, Ints]:
    """The players' odds, their move limits, and from how many sides each sees a board."""
    # A chaser starts from each side in turn, so that a turned board is as difficult.
    sides = [len(symmetries(rules)) if "chase" in dict(p.habits) else 1 for p in players]
    limits = [player.move_limit(rules) for player in players]
    odds = _odds(rules, tuple(player.weights(weights) for player in players))
    return odds, np.array(limits, np.int32), np.array(sides, np.int32)


def bits_of(boards: Sequence[Board], samples: int, seed: int, weights: Weights) -> list[float]:
    """`sight.surprisal`, alike on every machine, for boards of one par. Raises Unsolvable."""
    if boards[0].rules.lit_only:
        return [sight.surprisal(board, weights, samples) for board in boards]
    batches = [boards[half] for half in halves(len(boards))]
    found = shared_map(lambda batch: _plan_bits(batch, samples, seed, weights), batches)
    return [bits for batch in found for bits in batch]


def _plan_bits(boards: Sequence[Board], samples: int, seed: int, weights: Weights) -> list[float]:
    """For each board, −log2 of the chance that a player follows one of its shortest plans.

    About `samples` runs are each held to a plan, and after every stage the likelier runs take the
    places of the less likely, as in a particle filter. That leaves the estimate unbiased, and far
    steadier than if a few lucky orders of a long plan decided it.
    """
    rules, par, excess = boards[0].rules, solve(boards[0]).clicks, _excess(boards)
    plans = shortest_plans_of(rules, excess)
    followed = [own[shared_out(len(own), samples)] for own in plans]
    counts = [len(rows) for rows in followed]
    edges, owners = np.cumsum([0, *counts]), np.repeat(np.arange(len(boards)), counts)
    luck = _luck(excess, seed)[owners] ^ np.concatenate([_dice(n, "plans") for n in counts])
    cells, left = _counted(rules, excess)[owners], np.concatenate(followed)
    rows, heirs = np.arange(len(left), dtype=np.int32), np.zeros(len(left), np.int32)
    one_player, limits = np.zeros_like(rows), np.array([_STAGE], np.int32)
    odds, pending = _odds(rules, (weights,)), np.full_like(rows, rules.cell_count)
    fraction, power = np.ones(len(boards)), np.zeros(len(boards), np.int32)
    for _ in range(0, par, _STAGE):
        ends = _finish(rules, odds, Runs(cells, rows, one_player, limits, luck, pending, left))
        luck = mix(luck + STEP)
        kernel.resample(ends, edges, luck, fraction, power, heirs)
        cells, left, pending = cells.take(heirs, 0), left.take(heirs, 0), pending.take(heirs)
    shares = (float(_DECIMAL.ln(Decimal(share))) for share in fraction * list(map(len, plans)))
    return [max(0.0, -int(n) - share / _LN_2) for n, share in zip(power, shares, strict=True)]


def _excess(boards: Sequence[Board]) -> NDArray[np.uint8]:
    return np.array([board.excess for board in boards], np.uint8)


def _counted(rules: Rules, boards: NDArray[np.uint8]) -> NDArray[np.uint8]:
    return np.ascontiguousarray(boards * _marked(knowledge(rules).counted, rules), np.uint8)


@lru_cache(maxsize=64)
def _marked(mask: int, rules: Rules) -> NDArray[np.bool_]:
    return np.array([mask >> cell & 1 for cell in range(rules.cell_count)], bool)


def _luck(boards: NDArray[np.uint8], seed: int) -> Luck:
    return mix((boards + np.uint64(1)) @ _dice(boards.shape[1], f"players/{seed}"))


@lru_cache(maxsize=256)
def _dice(count: int, name: str) -> Luck:
    return draws(count, name)


def _finish(rules: Rules, odds: Odds, runs: Runs) -> Ends:
    count = len(runs.starts)
    ends = Ends(
        np.zeros(count, np.int32), np.zeros(count, bool), np.ones(count), np.zeros(count, np.int32)
    )

    def play_part(part: slice) -> None:
        lanes = kernel.lanes_for(rules.cell_count, get_ident())
        kernel.play_runs(_tables(rules), odds, runs, ends, lanes, part.start, part.stop)

    is_long = count * int(runs.limits[0]) >= _WORTH_SHARING
    shared_map(play_part, halves(count) if is_long else [slice(0, count)])
    return ends


@lru_cache(maxsize=64)
def _tables(rules: Rules) -> RuleTables:
    known = knowledge(rules)
    cells, covers = range(rules.cell_count), known.covers

    def filled_up(lists: list[list[int]]) -> Shorts:
        width = max([2, *map(len, lists)])
        rows = [own + [len(cells)] * (width - len(own)) for own in lists]
        return np.array(rows, np.uint16).reshape(-1, width)

    changes = [[cell for cell in lights if known.counted >> cell & 1] for lights in rules.effects]
    foreseen = [shape for shape in cells if len(changes[shape]) <= MAX_FORESEEN]
    pairs = [(p, s) for p in cells for s in foreseen if p != s and covers[p] & covers[s]]
    return RuleTables(
        states=rules.states,
        sizes=np.array(list(map(len, changes)), np.int32),
        changes=filled_up(changes),
        changers=filled_up(list(known.changers.values())),
        nears=filled_up([[last for last in cells if known.near[last] >> p & 1] for p in cells]),
        pairs=np.searchsorted([p for p, _ in pairs], range(len(cells) + 1)).astype(np.int32),
        shapes=np.array([s for _, s in pairs], np.uint16),
        shared=filled_up([[c for c in changes[s] if covers[p] >> c & 1] for p, s in pairs]),
        chasers=np.array([known.chasers.get(1 << cell, NO_PRESS) for cell in cells], np.int32),
        leaders=_marked(known.leaders, rules),
        images=np.array(symmetries(rules), np.uint16),
    )


@lru_cache(maxsize=256)
def _odds(rules: Rules, players: tuple[Weights, ...]) -> Odds:
    sizes = _tables(rules).sizes
    gains = sizes[:, None] - rules.states * np.arange(sizes.max() + 1)
    distinct, places = np.unique(gains, return_inverse=True)
    by_gain = np.array([[_exp(own.gain * gain) for gain in distinct.tolist()] for own in players])
    by_dark = by_gain[:, places.reshape(gains.shape)] * [[bool(e)] for e in rules.effects]
    by_dark[:, sizes > 0, 0] *= [[_exp(own.whole)] for own in players]
    by_flags = np.concatenate([_by_flags(own) for own in players])
    if rules.lit_only:
        by_flags *= np.arange(len(by_flags)) & FLAGS["lit"] > 0
    side_by_side = np.ascontiguousarray(np.hstack(list(by_dark)))
    return Odds(side_by_side, by_flags, gains.shape[1])


@lru_cache(maxsize=1024)
def _by_flags(weights: Weights) -> Floats:
    by_flags = np.ones(1)
    for name in FLAGS:
        by_flags = np.concatenate([by_flags, by_flags * _exp(getattr(weights, name))])
    return by_flags.clip(_exp(-_MOST_APPEAL), _exp(_MOST_APPEAL))


@lru_cache(maxsize=2**14)
def _exp(appeal: float) -> float:
    return float(_DECIMAL.exp(Decimal(min(max(appeal, -_MOST_APPEAL), _MOST_APPEAL))))
