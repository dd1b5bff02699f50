"""The rules and the weights as the arrays that the compiled runs read.

Adding, multiplying and dividing round alike on every machine, but a C library's `exp` and `log` do
not. So those come from `decimal`, which rounds correctly.
"""

from decimal import Context, Decimal
from functools import lru_cache
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from lightsout.board import symmetries
from lightsout.design.intervals import Floats
from lightsout.design.players.features import known_of, overlaps
from lightsout.play.sight import FEATURES, MAX_CELLS, Weights
from lightsout.rules import Rules

Ints: TypeAlias = NDArray[np.int32]
Shorts: TypeAlias = NDArray[np.uint16]

FLAGS = {name: 1 << bit for bit, name in enumerate(FEATURES[2:])}  # the first two need no flag
MAX_PLAYERS = 2**16 // (MAX_CELLS + 1)  # whose odds a lane of 16 bits can index

_DECIMAL = Context(prec=20)
_MOST_APPEAL = 150  # so that no product or ratio of odds leaves the range of a float


class Wiring(NamedTuple):
    """A rule set as arrays. Lists of cells are rows, filled up with a spare cell past the last."""

    states: int
    sizes: Ints  # how many lights each press changes
    changes: Shorts  # those lights
    changers: Shorts  # the presses that change each cell
    nears: Shorts  # the last presses to which each press is near
    pairs: Ints  # where each press's entries begin in the next two
    shapes: Shorts  # another press, whose shape it reaches into
    shared: Shorts  # the lights that the two share, in two columns at least
    chasers: Ints
    leaders: NDArray[np.bool_]
    images: Shorts


class Odds(NamedTuple):
    """A press's odds are the product of an entry of each table. The players' lie side by side."""

    by_dark: Floats  # [press, lights under it that are right already]; 0 where there is no button
    by_flags: Floats
    dark_step: int  # from one player's entries to the next's
    flags_step: int


def _shorts(array: NDArray[np.integer]) -> Shorts:
    # One memory order for every rule set, or numba would compile again for the other.
    return array.astype(np.uint16, order="C")


def _lists(matrix: NDArray[np.bool_]) -> Shorts:
    spare = len(matrix)
    cells = np.where(matrix, np.arange(spare), spare)
    return _shorts(np.sort(cells)[:, : max(1, matrix.sum(axis=1).max())])


@lru_cache(maxsize=64)
def wiring(rules: Rules) -> Wiring:
    known, (presses, shapes, shared) = known_of(rules), overlaps(rules)
    if len(shared) < 2:
        shared = np.vstack([shared, np.full_like(shared, rules.cell_count)])
    return Wiring(
        states=rules.states,
        sizes=known.sizes.astype(np.int32),
        changes=_lists(known.covers),
        changers=_lists(known.covers.T),
        nears=_lists(known.near.T),
        pairs=np.searchsorted(presses, np.arange(rules.cell_count + 1)).astype(np.int32),
        shapes=_shorts(shapes),
        shared=_shorts(shared.T),
        chasers=known.chasers.astype(np.int32),
        leaders=known.leaders,
        images=_shorts(np.array(symmetries(rules))),
    )


@lru_cache(maxsize=256)
def odds(rules: Rules, players: tuple[Weights, ...]) -> Odds:
    sizes = wiring(rules).sizes
    gains = sizes[:, None] - rules.states * np.arange(sizes.max() + 1)
    distinct, places = np.unique(gains, return_inverse=True)
    by_gain = np.array([[_exp(own.gain * gain) for gain in distinct.tolist()] for own in players])
    by_dark = by_gain[:, places.reshape(gains.shape)] * known_of(rules).buttons[:, None]
    by_dark[:, sizes > 0, 0] *= [[_exp(own.whole)] for own in players]
    by_flags = np.concatenate([_by_flags(own) for own in players])
    if rules.lit_only:
        by_flags *= np.arange(len(by_flags)) & FLAGS["lit"] > 0
    side_by_side = np.ascontiguousarray(np.hstack(list(by_dark)))
    return Odds(side_by_side, by_flags, gains.shape[1], 2 ** len(FLAGS))


@lru_cache(maxsize=1024)
def _by_flags(weights: Weights) -> Floats:
    by_flags = np.ones(1)
    for name in FLAGS:
        by_flags = np.concatenate([by_flags, by_flags * _exp(getattr(weights, name))])
    return by_flags.clip(_exp(-_MOST_APPEAL), _exp(_MOST_APPEAL))


@lru_cache(maxsize=2**14)
def _exp(appeal: float) -> float:
    return float(_DECIMAL.exp(Decimal(min(max(appeal, -_MOST_APPEAL), _MOST_APPEAL))))


_LN_2 = float(_DECIMAL.ln(2))


def log2(value: float) -> float:
    return float(_DECIMAL.ln(Decimal(value))) / _LN_2
