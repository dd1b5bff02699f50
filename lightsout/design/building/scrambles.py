"""Candidate boards: click a dark board at random, solve the result, and keep or reject it."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from lightsout.design.random_streams import draws, mix
from lightsout.levels import TIERS, Tier, Variant
from lightsout.linear import modulo, press_matrix
from lightsout.solver import optimal_clicks
from lightsout.symmetry import symmetries

MAX_CANDIDATES = 48  # of each kind, free and symmetric
_BATCHES = (256, 1024, 8192)  # scrambles to try, while more candidates are wanted
_EASY_ONLY = 2  # boards of so few clicks are too scarce to share out


@dataclass(frozen=True, eq=False)
class Candidates:
    """Boards of one par, a row each, no two alike under rotation or reflection."""

    cells: NDArray[np.uint8]
    keys: list[int]


def class_keys(variant: Variant, cells: NDArray[np.uint8]) -> NDArray[np.int64]:
    """A number for each board, which it shares with its rotations and reflections alone."""
    places = variant.states ** np.arange(variant.size**2, dtype=np.int64)
    keys: NDArray[np.int64] = (cells @ places[symmetries(variant.rules)].T).min(axis=1)
    return keys


@lru_cache(maxsize=2048)
def candidates(
    variant: Variant, par: int, seed: int, share: Tier | None, symmetric: bool
) -> Candidates:
    """Boards whose optimum is `par`, from one tier's share of all boards, or from any.

    Every board belongs to one tier for good, by a hash of its class. Tiers that keep to their own
    shares cannot pick the same board, so none needs to know what the others picked.
    """
    size, states = variant
    effects = press_matrix(variant.rules).T.astype(np.float32)
    found: dict[int, NDArray[np.uint8]] = {}
    # Symmetric boards are a preference, and often scarce: they get no long search.
    for count in _BATCHES[:2] if symmetric else _BATCHES:
        orbits = _orbits(size) if symmetric else np.arange(size * size)[None]
        name = ("scrambles", seed, variant.name, par, str(share), int(symmetric), count)
        presses = _scrambles(orbits, states, par, count, name)
        cells = modulo((presses.astype(np.float32) @ effects).astype(np.uint8), states)
        cells = cells[optimal_clicks(cells.reshape(-1, size, size), states) == par]
        keys = class_keys(variant, cells)
        owners = mix(keys.astype(np.uint64)) % np.uint64(len(TIERS)) * (par > _EASY_ONLY)
        kept = np.flatnonzero(owners == TIERS.index(share)) if share else np.arange(len(keys))
        for index in kept[np.sort(np.unique(keys[kept], return_index=True)[1])]:
            if len(found) < MAX_CANDIDATES:
                found.setdefault(int(keys[index]), cells[index])
        if len(found) == MAX_CANDIDATES:
            break
    return Candidates(np.array([*found.values()], np.uint8).reshape(-1, size * size), [*found])


def _orbits(size: int) -> NDArray[np.int64]:
    """For each kind of symmetry, the first cell of each cell's orbit. Upright ones read best."""
    grid = np.arange(size * size).reshape(size, size)
    mirror, half_turn = np.minimum(grid, grid[:, ::-1]), np.minimum(grid, grid[::-1, ::-1])
    kinds = (mirror, mirror, np.minimum(mirror, mirror[::-1]), half_turn, np.minimum(grid, grid.T))
    return np.array(kinds).reshape(len(kinds), -1)


def _scrambles(
    orbits: NDArray[np.int64], states: int, par: int, count: int, name: tuple[int | str, ...]
) -> NDArray[np.uint8]:
    """Plans that clear in `par` clicks, each pressing all cells of an orbit equally often."""
    kinds = np.tile(orbits[np.arange(count) % len(orbits)], states - 1)
    cell_count, slots = orbits.shape[1], kinds.shape[1]
    if par > slots:
        return np.zeros((0, cell_count), np.uint8)
    # Each cell offers states − 1 clicks. Those of an orbit draw one lot, and the lowest are made.
    lots = draws(count * slots, *name).reshape(count, slots)
    lots = np.take_along_axis(lots, kinds + np.arange(slots) // cell_count * cell_count, axis=1)
    chosen = lots <= np.sort(lots, axis=1)[:, par - 1 : par]
    plans = chosen[chosen.sum(axis=1) == par].reshape(-1, states - 1, cell_count).sum(axis=1)
    # The scramble is the plan's opposite: with three states, two clicks are undone by one.
    return modulo(states - plans, states)
