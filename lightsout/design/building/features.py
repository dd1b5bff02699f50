"""What makes a board hard to see through, beyond its par."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from lightsout.batches import matrix_of, press_matrix
from lightsout.board import Board, canonical, symmetries
from lightsout.rules import Rules
from lightsout.solver import shortest_plans

_MAX_COMPARED = 16  # equally overlapping solutions among which the plainest is sought


@dataclass(frozen=True)
class Features:
    """Where several solutions are optimal, the figures are those of the one that overlaps least."""

    optimal: int
    lit: int
    overlap: int  # times that a press changes a cell that another pressed cell changes too
    dark_presses: int  # pressed cells that are off at the start
    forced_rises: int  # moments when every click left in the solution lights more than it clears
    decoys: int  # presses in no optimal solution that clear as much as the best right one
    clusters: int  # groups of presses that change no cell in common
    double_presses: int  # cells pressed more than once
    solutions: int  # optimal ones
    symmetry: int  # turns and flips that leave the board as it is: 1 (only itself) to 8


def board_features(board: Board) -> Features:
    """Measure what hides a board's solution. Raises what `solve` raises.

    >>> board_features(Board.parse("01010/11011/00000/11011/01010")).overlap
    4
    """
    # Ties break in reading order, so a board must be read one way up, however it is turned.
    board = canonical(board)
    rules, plans = board.rules, matrix_of(shortest_plans(board), len(board.cells))
    cells, matrix = np.array(board.cells), _matrix(rules)
    overlaps = np.maximum((plans > 0) @ matrix.T - 1, 0).sum(axis=1)
    plainest = plans[overlaps == overlaps.min()][:_MAX_COMPARED].tolist()
    dark, rises, clusters, doubles = min(_measures(board, plan) for plan in plainest)
    return Features(
        optimal=int(plans[0].sum()),
        lit=board.lit,
        overlap=int(overlaps.min()),
        dark_presses=dark,
        forced_rises=rises,
        decoys=_decoys(cells, rules, plans.max(axis=0) > 0),
        clusters=clusters,
        double_presses=doubles,
        solutions=len(plans),
        symmetry=int((cells[symmetries(rules)] == cells).all(axis=1).sum()),
    )


@lru_cache(maxsize=64)
def _matrix(rules: Rules) -> NDArray[np.int32]:
    return press_matrix(rules).astype(np.int32)


def _decoys(cells: NDArray[np.int64], rules: Rules, right: NDArray[np.bool_]) -> int:
    """A lit cell comes one press nearer to dark, and a dark one goes all the way round."""
    if not right.any():
        return 0
    matrix = _matrix(rules)
    cleared = np.where(cells > 0, 1, 1 - rules.states) @ matrix
    return int(((cleared >= cleared[right].max()) & ~right & matrix.any(axis=0)).sum())


def _measures(board: Board, plan: list[int]) -> tuple[int, int, int, int]:
    pressed = [number for number, count in enumerate(plan) if count]
    return (
        sum(board.cells[number] == 0 for number in pressed),
        _forced_rises(board, plan),
        _clusters(board.rules, pressed),
        sum(plan[number] > 1 for number in pressed),
    )


def _clusters(rules: Rules, pressed: list[int]) -> int:
    groups: list[set[int]] = []
    for number in pressed:
        changed = set(rules.effects[number])
        joined = changed.union(*(group for group in groups if group & changed))
        groups = [*(group for group in groups if not group & changed), joined]
    return len(groups)


def _forced_rises(board: Board, plan: list[int]) -> int:
    """Play the plan, always by the click that leaves the fewest cells lit; how often more are."""
    rules, cells, rises = board.rules, list(board.cells), 0
    left = [number for number, count in enumerate(plan) for _ in range(count)]
    lighting = [1, *[0] * (rules.states - 2), -1]  # by a cell's state: what a press does to it
    while left:
        change, number = min((sum(lighting[cells[c]] for c in rules.effects[n]), n) for n in left)
        rises += change > 0
        left.remove(number)
        for cell in rules.effects[number]:
            cells[cell] = (cells[cell] + 1) % rules.states
    return rises
