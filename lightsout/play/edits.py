"""The edits by which designers and players draw a board. Each takes one and gives a new one."""

from dataclasses import replace
from typing import Any

from lightsout.board import Board
from lightsout.errors import InputError
from lightsout.linear import system
from lightsout.rules import Cell


def painted(board: Board, cell: Cell) -> Board:
    """One light moved on to its next state."""
    if cell in board.rules.holes:
        raise InputError("that cell is a hole, so it has no light")
    cells, number = list(board.cells), cell[0] * board.rules.width + cell[1]
    cells[number] = (cells[number] + 1) % board.rules.states
    return Board(board.rules, tuple(cells))


def pressed(board: Board, cell: Cell) -> Board:
    """A press played backwards, so that one click on `cell` takes it back, whatever the states."""
    if not board.rules.can_press(cell):
        cause = "a hole" if cell in board.rules.holes else "locked"
        raise InputError(f"that cell is {cause}, so it cannot be pressed")
    for _ in range(board.rules.states - 1):
        board = board.press(*cell)
    return board


def lock_toggled(board: Board, cell: Cell) -> Board:
    return Board(replace(board.rules, locked=board.rules.locked ^ {cell}), board.cells)


def with_holes(board: Board, holes: frozenset[Cell]) -> Board:
    rules = replace(board.rules, holes=holes)
    if len(holes) == rules.cell_count:
        raise InputError("a board needs at least one light")
    lights = enumerate(board.cells)
    return Board(rules, tuple(0 if divmod(n, rules.width) in holes else v for n, v in lights))


def hole_toggled(board: Board, cell: Cell) -> Board:
    return with_holes(board, board.rules.holes ^ {cell})


def goal_painted(board: Board, cell: Cell) -> Board:
    """One light of the goal moved on to its next state."""
    goal, number = list(board.rules.goal or board.goal.cells), cell[0] * board.rules.width + cell[1]
    goal[number] = painted(board.goal, cell).cells[number]
    return Board(replace(board.rules, goal=tuple(goal)), board.cells)


def with_rules(board: Board, **settings: Any) -> Board:
    """The same lights under other rules, as far as they fit. Custom wiring does not survive."""
    old = board.rules
    grid = replace(old, locked=frozenset(), holes=frozenset(), wiring=None, goal=None, **settings)

    def fitted(source: Board) -> tuple[int, ...]:
        lights, cells = source.rows, (divmod(n, grid.width) for n in range(grid.cell_count))
        kept = (lights[r][c] if old.contains((r, c)) else 0 for r, c in cells)
        return tuple(min(light, grid.states - 1) for light in kept)

    locked, holes = (frozenset(filter(grid.contains, cells)) for cells in (old.locked, old.holes))
    return Board(replace(grid, locked=locked, holes=holes, goal=fitted(board.goal)), fitted(board))


def mending_cells(board: Board) -> list[Cell]:
    """The lights of an unsolvable board of which any one, painted once, makes it solvable."""
    rules, checks = board.rules, system(board.rules).checks.astype(int)
    remainders = checks @ board.excess
    mends = ~((remainders[:, None] + checks) % rules.states).any(axis=0)
    return [divmod(number, rules.width) for number in mends.nonzero()[0].tolist()]
