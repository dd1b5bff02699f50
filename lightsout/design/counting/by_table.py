"""An exact census from a table of every board's optimum, for rules with few solvable boards.

The pivot cells of the elimination reach each solvable board in exactly one way, so their press
counts number the boards, and the digit sum of that number is a first cost. Each further cell is
worth some combination of pivots, and one pass over the table lets every board use it.
"""

from random import Random

import numpy as np
from numpy.typing import NDArray

from lightsout.batches import lit_only_table, matrix_of, press_matrix, span
from lightsout.linear import row_reduce, system
from lightsout.rules import Rules

MAX_BOARDS = 2**26
MAX_UPDATES = 2**30


def table_fits(rules: Rules) -> bool:
    """The numbering of boards needs a prime number of states."""
    p, nullity = rules.states, system(rules).nullity
    boards: int = p ** (len(rules.buttons) - nullity)
    is_prime = all(p % factor for factor in range(2, p))
    return is_prime and boards <= MAX_BOARDS and boards * nullity * (p - 1) <= MAX_UPDATES


class TableCount:
    """`counts[n]` boards have the optimum n."""

    def __init__(self, rules: Rules) -> None:
        self.rules, p = rules, rules.states
        self.pivots, rows = row_reduce(list(map(bytes, press_matrix(rules))), p)
        reduced = matrix_of(rows, rules.cell_count)
        rank = len(self.pivots)
        # A board's number is split into a high and a low half, to keep the index arrays small.
        cut = rank // 2
        self.digits = high, low = [span(np.eye(n, dtype=np.uint8), p) for n in (cut, rank - cut)]
        self.optima = high.sum(axis=1, dtype=np.uint8)[:, None] + low.sum(axis=1, dtype=np.uint8)
        for worth in np.delete(reduced[:rank], self.pivots, axis=1).T:
            if not worth.any():
                continue
            across, down = _moved(high, worth[:cut], p), _moved(low, worth[cut:], p)
            for _ in range(p - 1):
                pressed = self.optima[across].take(down, axis=1)
                pressed += 1
                np.minimum(self.optima, pressed, out=self.optima)
        depth = int(self.optima.max()) + 1
        self.by_row = np.array([np.bincount(row, minlength=depth) for row in self.optima])
        self.counts: list[int] = self.by_row.sum(axis=0).tolist()

    def draw(self, optimal: int, count: int, rng: Random) -> NDArray[np.uint8]:
        """Plans in rows, whose boards are uniform among those with this optimum."""
        plans = np.zeros((count, self.rules.cell_count), np.uint8)
        high, low = self.digits
        rows = rng.choices(range(len(high)), self.by_row[:, optimal].tolist(), k=count)
        for plan, row in zip(plans, rows, strict=True):
            column = rng.choice(np.flatnonzero(self.optima[row] == optimal).tolist())
            plan[self.pivots] = np.concatenate([high[row], low[column]])
        return plans


def _moved(digits: NDArray[np.uint8], worth: NDArray[np.uint8], p: int) -> NDArray[np.int64]:
    """The number of each row of `digits`, once `worth` is taken from it."""
    return (digits + (p - worth)) % p @ p ** np.arange(len(worth))


class LitOnlyCount:
    """The same for lit-only play, from a search of every board."""

    def __init__(self, rules: Rules) -> None:
        self.rules, self.pars = rules, lit_only_table(rules)
        self.counts: list[int] = np.bincount(self.pars[self.pars >= 0]).tolist()

    def draw(self, optimal: int, count: int, rng: Random) -> NDArray[np.uint8]:
        cells, fitting = range(self.rules.cell_count), np.flatnonzero(self.pars == optimal)
        boards = (int(fitting[rng.randrange(len(fitting))]) for _ in range(count))
        plans = (system(self.rules).plan([board >> n & 1 for n in cells]) for board in boards)
        return matrix_of([plan for plan in plans if plan], len(cells))
