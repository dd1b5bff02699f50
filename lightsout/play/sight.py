"""The player model: what can be seen of a press, and how much each thing draws a player to it.

A press is chosen with a chance in proportion to exp(weights · features). No feature needs a
solution. The default weights are assumptions: the model has not been checked against people.

Boards come in rows of `Board.excess`, and a press is a cell's number, row by row.
"""

from dataclasses import dataclass, fields
from functools import lru_cache
from numbers import Real
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lightsout.board import Board
from lightsout.errors import InputError
from lightsout.linear import press_matrix
from lightsout.rules import Rules
from lightsout.solver import shortest_plans
from lightsout.symmetry import symmetries

NO_PRESS = -1  # the last press, before the first is made
MAX_WEIGHT = 50
MAX_CELLS = 2**10
MAX_FORESEEN = 24  # lights in a shape that a player can still picture after another press
SAMPLES = 256
_BATCH_ENTRIES = 2**20


@dataclass(frozen=True)
class Weights:
    """How much each feature of a press adds to the logarithm of its odds.

    A light is *wrong* while it differs from the goal. All features but `gain` are 0 or 1.

    >>> Weights(gain=1).scaled(2).gain
    2.0
    """

    gain: float = 0.9  # lights cleared less lights lit; with more states, steps saved less added
    whole: float = 1.5  # every light under the press is wrong: a complete shape
    lit: float = 0.3  # the pressed cell is wrong itself
    near: float = 0.3  # it is within one cell of the last press, and is no undo
    undo: float = -4.0  # it takes the last press back, as pressing again does with two states
    mirror: float = 2.0  # it mirrors the last press, and the board was symmetric before that
    opens: float = 1.5  # it completes another press's shape: one move of looking ahead
    finish: float = 8.0  # it solves the board
    chase: float = 0.0  # it is the next press of chasing the lights down, or starts a new chase

    def __post_init__(self) -> None:
        for name, weight in vars(self).items():
            if not isinstance(weight, Real) or not -MAX_WEIGHT <= float(weight) <= MAX_WEIGHT:
                raise InputError(f"{name} must be -{MAX_WEIGHT} to {MAX_WEIGHT}, not {weight!r}")
            object.__setattr__(self, name, float(weight))

    @property
    def vector(self) -> NDArray[np.float64]:
        """The weights in the order of FEATURES. `Weights(*vector)` is the way back."""
        return np.array([getattr(self, name) for name in FEATURES])

    def scaled(self, skill: float) -> "Weights":
        """The same tastes, followed more surely. At skill 0 every press is as likely."""
        return Weights(*np.clip(self.vector * skill, -MAX_WEIGHT, MAX_WEIGHT))


FEATURES = tuple(field.name for field in fields(Weights))
DEFAULT_WEIGHTS = Weights()


class Layout(NamedTuple):
    """What a player knows of a set of rules before seeing a board."""

    buttons: NDArray[np.bool_]  # the presses that change anything
    counted: NDArray[np.bool_]  # the cells that the goal asks a state of
    covers: NDArray[np.bool_]  # [press, cell]: the counted cells that a press changes
    counting: NDArray[np.float32]  # the same as [cell, press], to sum lights by a product
    sizes: NDArray[np.int16]  # how many counted cells each press changes
    near: NDArray[np.bool_]  # [last press, press]
    chasers: NDArray[np.intp]  # for each cell, a press that changes it and none before it, or -1
    leaders: NDArray[np.bool_]  # the presses that chasing never makes: the classic top row


@lru_cache(maxsize=64)
def layout(rules: Rules) -> Layout:
    if rules.cell_count > MAX_CELLS:
        raise InputError(f"simulated players take boards of up to {MAX_CELLS:,} cells")
    cells, changes = np.arange(rules.cell_count), press_matrix(rules).T.astype(bool)
    counted = np.array([state is not None for state in rules.goal or (0,) * len(cells)])
    buttons, covers = np.array([bool(changed) for changed in rules.effects]), changes & counted
    near = np.ones_like(covers)
    for places, side in zip(divmod(cells, rules.width), (rules.height, rules.width), strict=True):
        apart = np.abs(places[:, None] - places)
        near &= (np.minimum(apart, side - apart) if rules.wrap else apart) <= 1
    np.fill_diagonal(near, rules.states > 2)
    chasers = np.full(len(cells), NO_PRESS)
    for press in np.flatnonzero(covers.any(axis=1)):
        chasers[covers[press].argmax()] = press
    leaders = buttons.copy()
    leaders[chasers[chasers >= 0]] = False
    counting, sizes = covers.T.astype(np.float32), covers.sum(axis=1, dtype=np.int16)
    return Layout(buttons, counted, covers, counting, sizes, near, chasers, leaders)


def features(rules: Rules, boards: ArrayLike, last: ArrayLike = NO_PRESS) -> NDArray[np.int16]:
    """Describe every press of each board, indexed [board, press, feature].

    `last` is the press that led to each board. Only `layout(rules).buttons` can be chosen.

    >>> board = Board.parse("010/111/010")
    >>> centre = features(board.rules, [board.excess])[0, 4]
    >>> {name: int(value) for name, value in zip(FEATURES, centre) if value}
    {'gain': 5, 'whole': 1, 'lit': 1, 'finish': 1, 'chase': 1}
    """
    known, states = layout(rules), rules.states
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
    before = (cells - layout(rules).covers.take(last, axis=0)).T.astype(np.int8, order="C")
    before[before < 0] = rules.states - 1
    images, found = symmetries(rules)[1:], np.zeros(cells.shape, bool)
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
    covers = layout(rules).covers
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


def _chasing(known: Layout, wrong: NDArray[np.bool_]) -> NDArray[np.bool_]:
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
    appeals[:, ~layout(rules).buttons] = -np.inf
    relative: NDArray[np.float64] = appeals - appeals.max(axis=1, keepdims=True)
    return relative


def shared_out(plans: NDArray[np.uint8], samples: int) -> NDArray[np.uint8]:
    """About `samples` rows, shared evenly among the plans."""
    rows = samples // len(plans) * len(plans) or samples
    return plans.take(np.arange(rows, dtype=np.int64) * len(plans) // rows, axis=0)


def surprisal(board: Board, weights: Weights = DEFAULT_WEIGHTS, samples: int = SAMPLES) -> float:
    """Estimate −log2 of the chance that a player follows a shortest plan without a slip.

    Each sample makes only its plan's presses, as a player would choose among them, and multiplies
    the chances that a player picks any of them. The mean of that product is the plan's chance.
    Raises Unsolvable. This is the game's estimate: its last digits may differ between machines.

    >>> round(surprisal(Board.parse("010/111/010")), 2)
    0.0
    """
    if board.is_solved:
        return 0.0
    rules, dice = board.rules, Random(0)
    plans = shortest_plans(board)
    left = shared_out(plans, samples)
    cells, rows = np.tile(np.array(board.excess, np.int16), (len(left), 1)), np.arange(len(left))
    last, logs = np.full(len(left), NO_PRESS), np.zeros(len(left))
    for _ in range(int(left[0].sum())):
        appeals = _appeals(rules, cells, last, weights)
        right = np.where(left > 0, appeals, -np.inf)
        best = right.max(axis=1)
        running = np.exp(right - best[:, None]).cumsum(axis=1)
        logs += best + np.log(running[:, -1] / np.exp(appeals).sum(axis=1))
        lots = running[:, -1] * [dice.random() for _ in rows]
        last = (running <= lots[:, None]).sum(axis=1)
        left[rows, last] -= 1
        cells = (cells + layout(rules).covers[last]) % rules.states
    total = logs.max() + np.log(len(plans) * np.exp(logs - logs.max()).mean())
    return max(0.0, float(-total / np.log(2)))
