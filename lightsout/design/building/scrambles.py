"""Candidate boards: press a solved board at random, solve the result, and keep or reject it."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from lightsout.batches import modulo, optimal_clicks, press_matrix
from lightsout.board import Board, symmetries
from lightsout.design.random_streams import draws, mix
from lightsout.linear import system
from lightsout.packs import TIERS, Tier
from lightsout.rules import Rules

MAX_CANDIDATES = 48  # of each kind, free and symmetric
_BATCHES = (256, 1024, 8192)  # scrambles to try, while more candidates are wanted
_BATCH_WORK = 2**28  # cells that the solver may price for one batch
_SMALLEST_BATCH = 5  # one for each kind of symmetry
_LONGEST_ORBIT = 6
_EASY_ONLY = 2  # boards of so few clicks are too scarce to share out


@dataclass(frozen=True, eq=False)
class Candidates:
    """Boards of one par, counted from the goal, a row each; no two are alike when turned."""

    cells: NDArray[np.uint8]
    keys: list[int]


def class_keys(rules: Rules, cells: NDArray[np.uint8]) -> NDArray[np.uint64]:
    """A number for each board, which it shares with its rotations and reflections.

    It is the board read as digits where that fits 64 bits, and else a hash. Two boards that shared
    a hash would only pass for repeats, and one of them would go unused.
    """
    if rules.states**rules.cell_count <= 2**64:
        places = np.array([rules.states**n for n in range(rules.cell_count)], np.uint64)
    else:
        places = draws(rules.cell_count, "keys")
    keys: NDArray[np.uint64] = (cells @ places[symmetries(rules)].T).min(axis=1)
    return keys


@lru_cache(maxsize=2048)
def candidates(
    rules: Rules, par: int, seed: int, share: Tier | None, symmetric: bool, *, page: int = 0
) -> Candidates:
    """Boards whose optimum is `par`, from one tier's share of all boards, or from any.

    Every board belongs to one tier for good, by a hash of its class. Tiers that keep to their own
    shares cannot pick the same board, so none needs to know what the others picked.
    """
    states, grid = rules.states, f"{rules.width}x{rules.height}-{rules.states}"
    effects = press_matrix(rules).T.astype(np.float32)
    goal = np.array(Board.dark(rules).goal.cells, np.uint8)
    found: dict[int, NDArray[np.uint8]] = {}
    # Symmetric boards are a preference, and often scarce: they get no long search.
    for count in _BATCHES[:2] if symmetric else _BATCHES:
        orbits = _orbits(rules) if symmetric else np.arange(rules.cell_count)[None]
        name: tuple[int | str, ...]
        name = ("scrambles", seed, grid, par, str(share), int(symmetric), count)
        name += (page,) if page else ()
        presses = _scrambles(rules, orbits, par, count, name)
        if rules.lit_only and par > 2:  # where a board may need one light lit and pressed again
            presses[::2] = 0
            shorter = _scrambles(rules, orbits, par - 2, count, name)[: (len(presses) + 1) // 2]
            presses[::2][: len(shorter)] = shorter
        presses = presses[: _affordable(rules)]
        cells = modulo((presses.astype(np.float32) @ effects).astype(np.uint16), states)
        boards = modulo(cells + goal, states)
        cells = cells[optimal_clicks(boards, rules=rules) == par]
        keys = class_keys(rules, cells)
        owners = mix(keys) % np.uint64(len(TIERS)) * (par > _EASY_ONLY)
        kept = np.flatnonzero(owners == TIERS.index(share)) if share else np.arange(len(keys))
        for index in kept[np.sort(np.unique(keys[kept], return_index=True)[1])]:
            if len(found) < MAX_CANDIDATES:
                found.setdefault(int(keys[index]), cells[index])
        if len(found) == MAX_CANDIDATES or (found and len(presses) == _affordable(rules)):
            break
    rows = np.array([*found.values()], np.uint8).reshape(-1, rules.cell_count)
    return Candidates(rows, [*found])


def typical_par(rules: Rules) -> int:
    """The median par of the solvable boards, from a small sample, with every press allowed."""
    count = min(_BATCHES[0], _affordable(rules))
    lots = draws(count * rules.cell_count, "typical") % np.uint64(rules.states)
    sums = lots.astype(np.int64).reshape(count, -1) @ press_matrix(rules).T
    boards = (sums + Board.dark(rules).goal.cells) % rules.states
    pars = optimal_clicks(boards, rules=replace(rules, lit_only=False))
    return int(np.sort(pars)[count // 2])


def _affordable(rules: Rules) -> int:
    """How many boards to solve at a time: few, where each has a great many solutions."""
    if rules.lit_only:  # each takes a search
        return _BATCHES[0]
    work = system(rules).quiet_count * rules.cell_count * (rules.states - 1)
    return max(_SMALLEST_BATCH, _BATCH_WORK // work)


def _orbits(rules: Rules) -> NDArray[np.int64]:
    """For each kind of symmetry, the first cell of each cell's orbit. Upright ones read best."""
    kinds = []
    for moves in rules.layout.patterns:
        first = np.arange(rules.cell_count)
        for move in moves * _LONGEST_ORBIT:
            first = np.minimum(first, first[list(move)])
        kinds.append(first)
    return np.array(kinds)


def _scrambles(
    rules: Rules, orbits: NDArray[np.int64], par: int, count: int, name: tuple[int | str, ...]
) -> NDArray[np.uint8]:
    """Plans that clear in `par` clicks, each pressing all cells of an orbit equally often."""
    states, cell_count = rules.states, rules.cell_count
    buttons = np.tile([bool(changed) for changed in rules.effects], states - 1)
    if par > buttons.sum():
        return np.zeros((0, cell_count), np.uint8)
    kinds, slots = np.tile(orbits[np.arange(count) % len(orbits)], states - 1), len(buttons)
    # Each cell offers states − 1 clicks. Those of an orbit draw one lot, and the lowest are made.
    lots = draws(count * slots, *name).reshape(count, slots)
    lots = np.take_along_axis(lots, kinds + np.arange(slots) // cell_count * cell_count, axis=1)
    lots[:, ~buttons] = np.iinfo(np.uint64).max
    chosen = lots <= np.sort(lots, axis=1)[:, par - 1 : par]
    plans = chosen[chosen.sum(axis=1) == par].reshape(-1, states - 1, cell_count).sum(axis=1)
    # The scramble is the plan's opposite: with three states, two clicks are undone by one.
    return modulo(states - plans, states)
