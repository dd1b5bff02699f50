"""Elimination modulo the number of states, n, done once for each rule set.

Presses commute, and n presses of a cell undo each other, so a plan is a vector x of press counts
and its effect is A·x modulo n. Clearing the board b means solving A·x = −b.

Where n is prime, Gaussian elimination does it all. Otherwise some equations may be left that have
no invertible entry, such as 2x = b modulo 4. Row and column operations make those diagonal. Then
d·x = b, where d divides n, can be solved just when (n/d)·b = 0, and has d solutions, n/d apart.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from math import gcd, lcm, prod
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lightsout.errors import SearchTooLarge
from lightsout.rules import SHAPES, Rules

Matrix: TypeAlias = NDArray[np.uint8]

# Presses that reach far fill the matrix in, and the work then grows as the cube of the cells.
MAX_DENSE_CELLS = 2**10
_ROWS_AT_ONCE = 16  # of the largest grid, this many stay in the processor's cache


@dataclass(frozen=True, eq=False)
class System:
    """All that elimination learns about a rule set. Every row has an entry for each cell."""

    states: int
    clearing: Matrix  # clearing·b / scale is one plan that clears b, if any plan does
    scale: int  # 1 where the number of states is prime
    null_space: Matrix  # each quiet plan, which changes nothing, is a sum of these in one way
    orders: tuple[int, ...]  # how many different multiples each of those rows has
    checks: Matrix  # b is solvable exactly when checks·b is all zero

    @property
    def nullity(self) -> int:
        return len(self.null_space)

    @property
    def quiet_count(self) -> int:
        """How many plans change nothing, which is also how many clear each solvable board."""
        return prod(self.orders)

    def plans(self, boards: ArrayLike) -> Matrix:
        """For solvable boards in rows, a plan that turns each one dark, though not the shortest."""
        sums = np.asarray(boards, np.int32) @ self.clearing.T.astype(np.int32)
        return modulo(sums // self.scale, self.states)


def press_matrix(rules: Rules) -> Matrix:
    """Build the matrix A, whose column j marks the lights that pressing cell j changes."""
    matrix = np.zeros((rules.cell_count, rules.cell_count), np.uint8)
    for pressed, changed in enumerate(rules.effects):
        matrix[list(changed), pressed] = 1
    return matrix


@lru_cache(maxsize=64)
def system(rules: Rules) -> System:
    """Reduce [A | I]; the right half then records the row operations, to replay on any board."""
    goal = rules.goal or ()
    if any(goal):  # the elimination only depends on which cells the goal leaves open
        return system(replace(rules, goal=tuple(state and 0 for state in goal)))
    _check_size(rules)
    n, count = rules.states, rules.cell_count
    augmented = np.hstack([press_matrix(rules), np.eye(count, dtype=np.uint8)])
    augmented[[cell for cell, state in enumerate(goal) if state is None]] = 0
    pivots = row_reduce(augmented, n, columns=count)
    rank = len(pivots)
    free = sorted(set(rules.buttons) - set(pivots))

    # A press of each free cell, with the presses of pivots that cancel it in their equations.
    plans = np.zeros((len(free), count), np.uint8)
    plans[range(len(free)), free] = 1
    plans[:, pivots] = (n - augmented[:rank, free].T) % n
    checks = augmented[rank:, count:].copy()
    divisors = _diagonalise(augmented[rank:, free], checks, plans, n)

    scale = lcm(*divisors)
    clearing = np.zeros((count, count), np.uint8)
    clearing[pivots] = modulo(n - augmented[:rank, count:], n) * scale
    if divisors:
        shares = np.array([scale // d for d in divisors], np.float32)
        more = plans[: len(divisors)].T * shares @ ((n - checks[: len(divisors)]) % n)
        clearing = modulo(more.astype(np.int32) + clearing, n * scale)
    for index, divisor in enumerate(divisors):
        for rows in (plans, checks):
            rows[index] = rows[index] * (n // divisor) % n

    orders = (*divisors, *[n] * (len(free) - len(divisors)))
    null_space, checks = plans[plans.any(axis=1)], checks[checks.any(axis=1)]
    for shared in (clearing, null_space, checks):
        shared.flags.writeable = False
    return System(n, clearing, scale, null_space, tuple(o for o in orders if o > 1), checks)


def _check_size(rules: Rules) -> None:
    offsets = SHAPES.get(rules.shape) if isinstance(rules.shape, str) else rules.shape
    is_near = offsets and not rules.wiring and all(abs(down) <= 2 for down, _ in offsets)
    if rules.cell_count > MAX_DENSE_CELLS and not is_near:
        raise SearchTooLarge(
            f"a grid of more than {MAX_DENSE_CELLS:,} cells is solved only for a fixed shape "
            "that reaches two rows at most, so not for lines or a wiring"
        )


def _diagonalise(block: Matrix, equations: Matrix, plans: Matrix, n: int) -> list[int]:
    """Make `block` diagonal, in place, and return its non-zero entries, which all divide n.

    Each row operation is done to `equations` too, and each column operation to the rows of `plans`.
    As in Euclid's algorithm, the least entry leaves smaller remainders, until it leaves none.
    """
    divisors: list[int] = []
    while (rest := block[(top := len(divisors)) :, top:]).any():
        least = divmod(int(np.where(rest, rest, n).argmin()), rest.shape[1])
        sides = ((block, equations), (block.T, plans))
        for offset, side in zip(least, sides, strict=True):
            for matrix in side:
                matrix[[top, top + offset]] = matrix[[top + offset, top]]
        entry = int(block[top, top])
        divisor = gcd(entry, n)
        unit = next(u for u in range(1, n) if gcd(u, n) == 1 and u * entry % n == divisor)
        for matrix in sides[0]:
            matrix[top] = matrix[top] * unit % n
        for side in sides:
            rows = top + 1 + np.flatnonzero(side[0][top + 1 :, top])
            factors = n - side[0][rows, top] // divisor
            for matrix in side:
                matrix[rows] = modulo(matrix[rows] + factors[:, None] * matrix[top], n)
        if not (rest[0, 1:].any() or rest[1:, 0].any()):
            divisors.append(divisor)
    return divisors


def row_reduce(matrix: Matrix, n: int, columns: int) -> list[int]:
    """Bring the first `columns` columns to reduced echelon form, in place; return the pivots.

    A column with no invertible entry is passed over. Clearing below every pivot first, and above
    them afterwards from the last, keeps a press matrix banded, so each step touches about one grid
    row of equations instead of all of them.
    """
    inverses = np.array([pow(v, -1, n) if gcd(v, n) == 1 else 0 for v in range(n)], np.uint8)
    pivots: list[int] = []
    for column in range(columns):
        top = len(pivots)
        candidates = top + np.flatnonzero(inverses.take(matrix[top:, column]))
        if not len(candidates):
            continue
        matrix[[top, candidates[0]]] = matrix[[candidates[0], top]]
        matrix[top] = modulo(matrix[top] * inverses[matrix[top, column]], n)
        _eliminate(matrix, n, top, column, top + 1 + np.flatnonzero(matrix[top + 1 :, column]))
        pivots.append(column)
    for top, column in reversed(list(enumerate(pivots))):
        _eliminate(matrix, n, top, column, np.flatnonzero(matrix[:top, column]))
    return pivots


def _eliminate(matrix: Matrix, n: int, top: int, column: int, rows: NDArray[np.intp]) -> None:
    """Clear `column` in `rows` with multiples of the row `top`, which has 1 there."""
    if not len(rows):
        return
    used = np.flatnonzero(matrix[top])
    part = matrix[:, used[0] : used[-1] + 1]
    multiples = modulo(np.arange(n, 0, -1, dtype=np.uint8)[:, None] * part[top], n)
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        some = rows[start : start + _ROWS_AT_ONCE]
        sums = part[some] + multiples[matrix[some, column]]
        part[some] = np.minimum(sums, sums - n)  # below n, the difference wraps round to over 200


def span(basis: Matrix, n: int, orders: Sequence[int] = ()) -> Matrix:
    """Every sum of multiples of the rows, zero first. Each row has n multiples, or its order."""
    combinations = np.zeros((1, basis.shape[1]), np.uint8)
    for vector, order in zip(basis, orders or [n] * len(basis), strict=True):
        combinations = np.vstack([modulo(combinations + k * vector, n) for k in range(order)])
    return combinations


def modulo(values: NDArray[np.integer], n: int) -> Matrix:
    """`values % n`, several times faster: numpy vectorises division by a scalar, but not `%`."""
    return np.asarray(values - values // n * n, np.uint8)
