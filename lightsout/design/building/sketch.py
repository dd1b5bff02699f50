"""The edits of the level editor. Each takes a board and gives a new one."""

from dataclasses import replace
from typing import Any

from lightsout.board import Board
from lightsout.design.random_streams import draws
from lightsout.errors import InputError
from lightsout.rules import Cell

MAX_SIDE = 12  # beyond this, simulated players cannot keep up with a designer's clicks


def editable(board: Board) -> Board:
    rules = board.rules
    if max(rules.width, rules.height) > MAX_SIDE:
        raise InputError(
            f"the editor takes boards up to {MAX_SIDE}×{MAX_SIDE}, not {rules.width}×{rules.height}"
        )
    return board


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


def scrambled(board: Board, seed: int) -> Board:
    """A solvable board with the same rules, from presses on about a quarter of the cells."""
    rules, board = board.rules, board.goal
    order = draws(rules.cell_count, "sketch", seed).argsort().tolist()
    cells = [cell for n in order if rules.can_press(cell := divmod(n, rules.width))]
    for cell in cells[: 1 + rules.cell_count // 4]:
        board = pressed(board, cell)
    return board
