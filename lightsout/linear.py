"""Gaussian elimination over GF(p), done once for each rule set.

Presses commute, and p presses of a cell undo each other, so a plan is a vector x of press counts
and its effect is A·x modulo p. Clearing the board b means solving A·x = −b.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from lightsout.rules import Rules

Matrix: TypeAlias = NDArray[np.uint8]  # entries are 0 to p − 1


@dataclass(frozen=True, eq=False)
class System:
    """All that elimination learns about a rule set. Every row has an entry for each cell."""

    clearing: Matrix  # clearing·b is one plan that clears b, if any plan does
    null_space: Matrix  # a basis of the plans that change nothing
    checks: Matrix  # b is solvable exactly when checks·b is all zero

    @property
    def nullity(self) -> int:
        return len(self.null_space)


def press_matrix(rules: Rules) -> Matrix:
    """The matrix A of the rules: column j marks the lights that pressing cell j changes."""
    matrix = np.zeros((rules.cell_count, rules.cell_count), np.uint8)
    for pressed, changed in enumerate(rules.effects):
        matrix[list(changed), pressed] = 1
    return matrix


@lru_cache(maxsize=64)
def system(rules: Rules, *ignored: int) -> System:
    """Reduce [A | I]; the right half then records the row operations, to replay on any board.

    The cells numbered in `ignored` may end in any state, so their equations become 0 = 0.
    """
    p, count = rules.states, rules.cell_count
    augmented = np.hstack([press_matrix(rules), np.eye(count, dtype=np.uint8)])
    augmented[list(ignored)] = 0
    pivots = row_reduce(augmented, p, columns=count)
    rank = len(pivots)
    reduced, operations = augmented[:rank, :count], augmented[:, count:]

    clearing = np.zeros((count, count), np.uint8)
    clearing[pivots] = (p - operations[:rank]) % p

    pressable = (n for n in range(count) if rules.can_press(divmod(n, rules.width)))
    free = sorted(set(pressable) - set(pivots))
    null_space = np.zeros((len(free), count), np.uint8)
    null_space[range(len(free)), free] = 1
    null_space[:, pivots] = (p - reduced[:, free].T) % p

    checks = operations[rank:].copy()
    for shared in (clearing, null_space, checks):
        shared.flags.writeable = False
    return System(clearing, null_space, checks)


def row_reduce(matrix: Matrix, p: int, columns: int) -> list[int]:
    """Bring the first `columns` columns to reduced echelon form, in place; return the pivots.

    Clearing below every pivot first, and above them afterwards from the last, keeps a press matrix
    banded, so each step touches about one grid row of equations instead of all of them.
    """
    pivots: list[int] = []
    for column in range(columns):
        top = len(pivots)
        candidates = top + np.flatnonzero(matrix[top:, column])
        if not len(candidates):
            continue
        matrix[[top, candidates[0]]] = matrix[[candidates[0], top]]
        matrix[top] = modulo(matrix[top] * pow(int(matrix[top, column]), -1, p), p)
        _eliminate(matrix, p, top, column, candidates[1:])
        pivots.append(column)
    for top, column in reversed(list(enumerate(pivots))):
        _eliminate(matrix, p, top, column, np.flatnonzero(matrix[:top, column]))
    return pivots


def _eliminate(matrix: Matrix, p: int, top: int, column: int, rows: NDArray[np.intp]) -> None:
    factors = p - matrix[rows, column]
    matrix[rows] = modulo(matrix[rows] + factors[:, None] * matrix[top], p)


def span(basis: Matrix, p: int) -> Matrix:
    """All p ** len(basis) combinations of the rows of `basis`, zero first."""
    combinations = np.zeros((1, basis.shape[1]), np.uint8)
    for vector in basis:
        combinations = np.vstack([modulo(combinations + k * vector, p) for k in range(p)])
    return combinations


def modulo(values: NDArray[np.integer], p: int) -> Matrix:
    """`values % p`, several times faster: numpy vectorises division by a scalar, but not `%`."""
    return np.asarray(values - values // p * p, np.uint8)
