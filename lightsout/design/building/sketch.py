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
    cells, number = list(board.cells), cell[0] * board.rules.width + cell[1]
    cells[number] = (cells[number] + 1) % board.rules.states
    return Board(board.rules, tuple(cells))


def pressed(board: Board, cell: Cell) -> Board:
    """A press played backwards, so that one click on `cell` takes it back, whatever the states."""
    if not board.rules.can_press(cell):
        raise InputError("that cell is locked, so it cannot be pressed")
    for _ in range(board.rules.states - 1):
        board = board.press(*cell)
    return board


def lock_toggled(board: Board, cell: Cell) -> Board:
    return Board(replace(board.rules, locked=board.rules.locked ^ {cell}), board.cells)


def with_rules(board: Board, **settings: Any) -> Board:
    """The same lights under other rules, as far as they fit. Custom wiring does not survive."""
    old = board.rules
    rules = replace(old, locked=frozenset(), wiring=None, **settings)
    rules = replace(rules, locked=frozenset(filter(rules.contains, old.locked)))
    lights, cells = board.rows, (divmod(n, rules.width) for n in range(rules.cell_count))
    kept = (lights[r][c] if old.contains((r, c)) else 0 for r, c in cells)
    return Board(rules, tuple(min(light, rules.states - 1) for light in kept))


def scrambled(board: Board, seed: int) -> Board:
    """A solvable board with the same rules, from presses on about a quarter of the cells."""
    rules, board = board.rules, Board.dark(board.rules)
    order = draws(rules.cell_count, "sketch", seed).argsort().tolist()
    cells = [cell for n in order if rules.can_press(cell := divmod(n, rules.width))]
    for cell in cells[: 1 + rules.cell_count // 4]:
        board = pressed(board, cell)
    return board
