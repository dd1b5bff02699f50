"""Counting and drawing plans of a given length, in whole numbers of any size."""

from bisect import bisect_right
from collections.abc import Iterable
from functools import lru_cache
from itertools import accumulate
from random import Random

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lightsout.batches import Matrix, modulo, press_matrix
from lightsout.board import Board
from lightsout.rules import Rules


def boards_cleared_by(plans: ArrayLike, rules: Rules) -> Matrix:
    """For plans in rows, the boards that they solve, in rows too."""
    p = rules.states
    effects: NDArray[np.float32] = np.asarray(plans, np.float32) @ press_matrix(rules).T
    goal = np.array(Board.dark(rules).goal.cells, np.uint8)
    return modulo(effects.astype(np.uint32) * (p - 1) + goal, p)


@lru_cache(maxsize=256)
def plan_counts(cells: int, states: int) -> tuple[int, ...]:
    """How many plans on `cells` cells have 0, 1, 2, ... clicks.

    These are the coefficients of (1 + x + ... + x^(states − 1))^cells, by Miller's recurrence.
    """
    counts = [1]
    for n in range(1, cells * (states - 1) + 1):
        terms = (((cells + 1) * k - n) * counts[n - k] for k in range(1, min(n + 1, states)))
        counts.append(sum(terms) // n)
    return tuple(counts)


def draw_plan(cells: int, states: int, clicks: int, rng: Random) -> list[int]:
    """Press counts for `cells` cells, uniform among those that add up to `clicks`."""
    if cells <= 1:
        return [clicks] * cells
    half = cells // 2
    first = draw_split(plan_counts(half, states), plan_counts(cells - half, states), clicks, rng)
    return draw_plan(half, states, first, rng) + draw_plan(
        cells - half, states, clicks - first, rng
    )


def draw_split(first: tuple[int, ...], second: tuple[int, ...], clicks: int, rng: Random) -> int:
    """How many of `clicks` go to the first of two parts, given each part's counts by clicks."""
    shares = range(max(0, clicks - len(second) + 1), min(clicks, len(first) - 1) + 1)
    return shares[draw_index((first[n] * second[clicks - n] for n in shares), rng)]


def draw_index(weights: Iterable[int], rng: Random) -> int:
    """An index in proportion to its weight. Floats would lose the tails, so none are used."""
    totals = list(accumulate(weights))
    return bisect_right(totals, rng.randrange(totals[-1]))
