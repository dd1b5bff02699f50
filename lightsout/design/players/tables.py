"""The rules and the weights as the arrays that the compiled runs read.

Adding, multiplying and dividing round alike on every machine, but a C library's `exp` and `log` do
not. So those come from `decimal`, which rounds correctly.
"""

from decimal import Context, Decimal
from functools import lru_cache
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from lightsout.design.random_streams import draws
from lightsout.play.sight import FEATURES, MAX_FORESEEN, Weights, layout
from lightsout.rules import Rules
from lightsout.symmetry import symmetries

Ints: TypeAlias = NDArray[np.int32]
Floats: TypeAlias = NDArray[np.float64]

FLAGS = {name: 1 << bit for bit, name in enumerate(FEATURES[2:])}  # the first two need no flag

_DECIMAL = Context(prec=20)
_MOST_APPEAL = 150  # so that no product or ratio of odds leaves the range of a float


class Wiring(NamedTuple):
    """A rule set as arrays. Lists of cells are rows, filled up with a spare cell past the last.

    Loops of one length cost less than the branches that a processor mispredicts at the edges.
    A shape's *bits* stand for its cells, in the order of `changes`.
    """

    states: int
    sizes: Ints  # how many lights each press changes
    changes: Ints  # those lights
    changers: Ints  # the presses that change each cell
    places: NDArray[np.int64]  # beside each of those, the cell's bit in that press's shape
    shared: NDArray[np.int64]  # [shape, press]: the bits that another press changes too
    most_shared: int
    follows: Ints  # [last press, press]: the flags that depend on these alone
    chasers: Ints
    leaders: Ints
    images: Ints
    skews: NDArray[np.int64]  # [cell, light]: XORed over a board, byte k is 0 if it has symmetry k


class Odds(NamedTuple):
    """A press's odds are the product of an entry of each table."""

    by_dark: Floats  # [press, lights under it that are right already]; 0 where there is no button
    by_flags: Floats


def _lists(matrix: NDArray[np.bool_]) -> Ints:
    spare = len(matrix)
    cells = np.where(np.pad(matrix, ((0, 1), (0, 0))), np.arange(spare), spare)
    # One memory order for every rule set, or numba would compile again for the other.
    return np.sort(cells)[:, : max(1, matrix.sum(axis=1).max())].astype(np.int32, order="C")


@lru_cache(maxsize=64)
def wiring(rules: Rules) -> Wiring:
    known, count = layout(rules), rules.cell_count
    sizes, changers = known.covers.sum(axis=1, dtype=np.int32), _lists(known.covers.T)
    foreseen = np.pad(known.covers & (sizes <= MAX_FORESEEN)[:, None], (0, 1))
    bits = np.where(foreseen, 1 << (foreseen.cumsum(axis=1) - 1).clip(0), 0)
    covers = np.pad(known.covers, (0, 1)).T.astype(np.float64)
    shared = (bits @ covers).astype(np.int64)  # whole numbers below 2^24, so the sums are exact
    np.fill_diagonal(shared, 0)
    undoes = np.eye(count, dtype=bool) & (rules.states == 2)
    follows = np.pad(known.near * FLAGS["near"] + undoes * FLAGS["undo"], ((0, 1), (0, 0)))
    images = symmetries(rules)  # eight at most
    marks = draws(count * rules.states, "skews").astype(np.uint8).reshape(count, -1)
    skews = sum((marks ^ marks[image]).astype(np.int64) << 8 * k for k, image in enumerate(images))
    return Wiring(
        states=rules.states,
        sizes=sizes,
        changes=_lists(known.covers),
        changers=changers,
        places=bits[changers, np.arange(count + 1)[:, None]].astype(np.int64, order="C"),
        shared=shared,
        most_shared=int(np.bitwise_count(shared).max()),
        follows=follows.astype(np.int32, order="C"),
        chasers=known.chasers.astype(np.int32),
        leaders=np.flatnonzero(known.leaders).astype(np.int32),
        images=images.astype(np.int32, order="C"),
        skews=np.pad(skews, ((0, 1), (0, 0))),
    )


@lru_cache(maxsize=1024)
def odds(rules: Rules, weights: Weights) -> Odds:
    sizes = wiring(rules).sizes
    gains = sizes[:, None] - rules.states * np.arange(sizes.max() + 1)
    distinct, places = np.unique(gains, return_inverse=True)
    by_gain = np.array([_exp(weights.gain * gain) for gain in distinct.tolist()])
    by_dark = by_gain[places].reshape(gains.shape) * layout(rules).buttons[:, None]
    by_dark[sizes > 0, 0] *= _exp(weights.whole)
    by_flags = np.ones(1)
    for name in FLAGS:
        by_flags = np.concatenate([by_flags, by_flags * _exp(getattr(weights, name))])
    by_flags = by_flags.clip(_exp(-_MOST_APPEAL), _exp(_MOST_APPEAL))
    return Odds(by_dark, by_flags)


@lru_cache(maxsize=2**14)
def _exp(appeal: float) -> float:
    return float(_DECIMAL.exp(Decimal(min(max(appeal, -_MOST_APPEAL), _MOST_APPEAL))))


_LN_2 = float(_DECIMAL.ln(2))


def log2(value: float) -> float:
    return float(_DECIMAL.ln(Decimal(value))) / _LN_2
