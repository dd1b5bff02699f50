"""The boards that the level editor takes, and a random one to start from."""

from lightsout.board import Board
from lightsout.design.random_streams import draws
from lightsout.errors import InputError
from lightsout.play.edits import pressed

MAX_SIDE = 12  # beyond this, simulated players cannot keep up with a designer's clicks


def editable(board: Board) -> Board:
    rules = board.rules
    if max(rules.width, rules.height) > MAX_SIDE:
        raise InputError(
            f"the editor takes boards up to {MAX_SIDE}×{MAX_SIDE}, not {rules.width}×{rules.height}"
        )
    return board


def scrambled(board: Board, seed: int) -> Board:
    """A solvable board with the same rules, from presses on about a quarter of the cells."""
    rules, board = board.rules, board.goal
    order = draws(rules.cell_count, "sketch", seed).argsort().tolist()
    cells = [cell for n in order if rules.can_press(cell := divmod(n, rules.width))]
    for cell in cells[: 1 + rules.cell_count // 4]:
        board = pressed(board, cell)
    return board
