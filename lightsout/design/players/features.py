"""The features of `play.sight` for many boards at a time, to fit and simulate the player model.

Boards come in rows of `Board.excess`.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lightsout.batches import matrix_of
from lightsout.board import symmetries
from lightsout.play.sight import (
    DEFAULT_WEIGHTS,
    FEATURES,
    MAX_FORESEEN,
    NO_PRESS,
    Weights,
    knowledge,
    mask_of,
)
from lightsout.rules import Rules

_BATCH_ENTRIES = 2**20


class Known(NamedTuple):
    """`sight.Knowledge` as arrays."""

    buttons: NDArray[np.bool_]  # the presses that change anything
    counted: NDArray[np.bool_]  # the cells that the goal asks a state of
    covers: NDArray[np.bool_]  # [press, cell]: the counted cells that a press changes
    counting: NDArray[np.float32]  # the same as [cell, press], to sum lights by a product
    sizes: NDArray[np.int16]  # how many counted cells each press changes
    near: NDArray[np.bool_]  # [last press, press]
    chasers: NDArray[np.intp]  # for each cell, a press that changes it and none before it, or -1
    leaders: NDArray[np.bool_]  # the presses that chasing never makes: the classic top row


@lru_cache(maxsize=64)
def known_of(rules: Rules) -> Known:
    known, count = knowledge(rules), rules.cell_count

    def table(masks: list[int]) -> NDArray[np.bool_]:
        rows = [mask.to_bytes(count, "little") for mask in masks]
        return np.unpackbits(matrix_of(rows, count), axis=1, count=count, bitorder="little") > 0

    covers, near = table(known.covers), table(known.near)
    buttons, counted, leaders = table([mask_of(known.buttons), known.counted, known.leaders])
    counting, sizes = covers.T.astype(np.float32), covers.sum(axis=1, dtype=np.int16)
    chasers = np.array([known.chasers.get(1 << cell, NO_PRESS) for cell in range(count)])
    return Known(buttons, counted, covers, counting, sizes, near, chasers, leaders)


def features(rules: Rules, boards: ArrayLike, last: ArrayLike = NO_PRESS) -> NDArray[np.int16]:
    """Describe every press of each board, indexed [board, press, feature].

    `last` is the press that led to each board. Only `known_of(rules).buttons` can be chosen.

    >>> from lightsout import Board
    >>> board = Board.parse("010/111/010")
    >>> centre = features(board.rules, [board.excess])[0, 4]
    >>> {name: int(value) for name, value in zip(FEATURES, centre) if value}
    {'gain': 5, 'whole': 1, 'lit': 1, 'finish': 1, 'chase': 1}
    """
    known, states = known_of(rules), rules.states
    cells = np.asarray(boards, np.int16).reshape(-1, rules.cell_count) * known.counted
    previous = np.full(len(cells), last, np.intp)
    wrong, ready, sizes = cells > 0, cells == states - 1, known.sizes
    # Sums of small whole numbers are exact in floats, in whatever order they are added.
    dark = (~wrong @ known.counting).astype(np.int16)
    seen = {
        "gain": sizes - states * dark,
        "whole": (dark == 0) & (sizes > 0),
        "lit": wrong,
        "opens": _openers(rules, np.subtract(ready, ~wrong, dtype=np.int16), dark),
        "chase": _chasing(known, wrong),
    }
    # The other features are mostly 0, and for one board the time goes on numpy's calls.
    if (is_last_shape := wrong.sum(axis=1, keepdims=True) == sizes).any():
        seen["finish"] = is_last_shape & (ready @ known.counting == sizes) & (sizes > 0)
    if (has_last := (previous != NO_PRESS)[:, None]).any():
        seen["near"] = known.near.take(previous, axis=0) & has_last
        seen["mirror"] = _mirrors(rules, cells, previous) & has_last
        if states == 2:
            seen["undo"] = np.arange(rules.cell_count) == previous[:, None]
    table = np.zeros((*cells.shape, len(FEATURES)), np.int16)
    for name, values in seen.items():
        table[..., FEATURES.index(name)] = values
    if not known.buttons.all():
        table[:, ~known.buttons] = 0
    return table


def _mirrors(rules: Rules, cells: NDArray[np.int16], last: NDArray[np.intp]) -> NDArray[np.bool_]:
    before = (cells - known_of(rules).covers.take(last, axis=0)).T.astype(np.int8, order="C")
    before[before < 0] = rules.states - 1
    images, found = np.array(symmetries(rules))[1:], np.zeros(cells.shape, bool)
    kinds, rows = np.nonzero((before.take(images, axis=0) == before).all(axis=1))
    if len(rows):
        twins = images[kinds, last[rows]]
        found[rows, twins] = twins != last[rows]
    return found


class Overlaps(NamedTuple):
    """Every pair of a press and another's shape that share cells, in the order of the presses."""

    presses: NDArray[np.intp]
    shapes: NDArray[np.intp]
    cells: NDArray[np.intp]  # [nth shared cell, pair], filled up with a spare cell past the last


@lru_cache(maxsize=64)
def overlaps(rules: Rules) -> Overlaps:
    covers = known_of(rules).covers
    counts = covers.astype(np.float32) @ covers.T.astype(np.float32)
    counts[:, covers.sum(axis=1) > MAX_FORESEEN] = 0
    np.fill_diagonal(counts, 0)
    presses, shapes = np.nonzero(counts)
    cells = np.argsort(~covers, axis=1)[shapes, :MAX_FORESEEN]  # each shape's own come first
    is_shared = covers[presses[:, None], cells] & covers[shapes[:, None], cells]
    cells = np.sort(np.where(is_shared, cells, len(covers)), axis=1)
    return Overlaps(presses, shapes, cells[:, : max(int(counts.max()), 1)].T.copy())


def _openers(rules: Rules, darker: NDArray[np.int16], dark: NDArray[np.int16]) -> NDArray[np.bool_]:
    """`darker` is 1 for a light that a press would put right, and -1 for one it would spoil."""
    presses, shapes, shared = overlaps(rules)
    found, step = np.zeros(dark.shape, bool), _BATCH_ENTRIES // (len(presses) + 1) + 1
    darker = np.concatenate([darker, np.zeros((len(darker), 1), np.int16)], axis=1)
    for start in range(0, len(dark), step):
        # With boards in columns, a pair's entries for all of them are taken in one piece.
        now = dark[start : start + step].T.take(shapes, axis=0)
        change = darker[start : start + step].T.copy()
        after = sum((change.take(cells, axis=0) for cells in shared), now)
        pairs, rows = np.nonzero((after == 0) & (now > 0))
        found[start + rows, presses[pairs]] = True
    return found


def _chasing(known: Known, wrong: NDArray[np.bool_]) -> NDArray[np.bool_]:
    waiting = wrong & (known.chasers >= 0)
    chasers = known.chasers.take(waiting.argmax(axis=1))
    following: NDArray[np.bool_] = np.arange(wrong.shape[1]) == chasers[:, None]
    following[~waiting.any(axis=1)] = known.leaders
    return following


def press_chances(
    rules: Rules, boards: ArrayLike, last: ArrayLike = NO_PRESS, weights: Weights = DEFAULT_WEIGHTS
) -> NDArray[np.float64]:
    """The chance of every press of each board, indexed [board, press]."""
    odds = np.exp(_appeals(rules, boards, last, weights))
    chances: NDArray[np.float64] = odds / odds.sum(axis=1, keepdims=True)
    return chances


def _appeals(
    rules: Rules, boards: ArrayLike, last: ArrayLike, weights: Weights
) -> NDArray[np.float64]:
    """The logarithm of each press's odds against the most appealing one."""
    appeals = features(rules, boards, last) @ weights.vector
    appeals[:, ~known_of(rules).buttons] = -np.inf
    if rules.lit_only:
        appeals[np.reshape(boards, appeals.shape) == 0] = -np.inf
    relative: NDArray[np.float64] = appeals - appeals.max(axis=1, keepdims=True)
    return relative
